import {type Grid, powerOfTwoAbove} from '../../../clusters/grid.ts';
import type {Bounds, Rig} from '../../../device/index.ts';
import type {Allocator, Block} from '../../gpu/index.ts';

/** Floats hold every point of the grid, and no gap shows where a posed mesh meets another. */
const STEPS_PER_CELL = 2 ** 24;
const SMALLEST_EXTENT = 2 ** -80;

/** Each pose has a grid of its own. As in a build, its origin is 0 or a round point that seldom moves. */
export function gridAround(box: Bounds | null): Grid {
  if (!box) return {origin: [0, 0, 0], step: 1};
  const {min, max} = box;
  const extent = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]) || 1;
  const cell = powerOfTwoAbove(4 * Math.max(extent, SMALLEST_EXTENT));
  const [x, y, z] = min.map((low, axis) => Math.round((low + max[axis]) / 2 / cell) * cell + 0);
  return {origin: [x, y, z], step: cell / STEPS_PER_CELL};
}

/** A rig's vertices in one pose. They stay for as long as some frame measures motion from them. */
export class Pose {
  readonly rig: Rig;
  readonly grid: Grid;
  readonly vertices: Block;
  readonly #heap: Allocator;
  #users = 1;

  constructor(heap: Allocator, vertices: Block, rig: Rig, grid: Grid) {
    this.#heap = heap;
    this.vertices = vertices;
    this.rig = rig;
    this.grid = grid;
  }

  retain(): this {
    this.#users++;
    return this;
  }

  release(): void {
    if (--this.#users === 0) this.#heap.free(this.vertices);
  }
}
