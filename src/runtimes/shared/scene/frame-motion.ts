import {movesOf, type WorldWatch} from '../../../device/index.ts';
import {type Heap, merge, Words} from '../../gpu/index.ts';
import {MOVED, PLACEMENT} from './layouts.ts';
import {packTransforms} from './pack-placements.ts';
import {PreviousPoses} from './previous-poses.ts';
import type {SceneTables} from './scene-tables.ts';
import {Table} from './table.ts';

/** Where things were when one frame last rendered its world. Only what has moved takes room. */
export class FrameMotion {
  /** Part of the `Scene`. */
  addresses = {
    movedPlacements: 0,
    movedPlacementCount: 0,
    reposedSurfaces: 0,
    reposedSurfaceCount: 0
  };
  readonly scene: SceneTables;
  readonly #watch: WorldWatch;
  readonly #poses: PreviousPoses;
  readonly #spans: Table;
  readonly #transforms: Table;

  constructor(heap: Heap, scene: SceneTables) {
    this.scene = scene;
    this.#watch = scene.world.watch();
    this.#poses = new PreviousPoses(heap, scene);
    this.#spans = new Table(heap, MOVED);
    this.#transforms = new Table(heap, PLACEMENT);
  }

  /** Call it once for each render, when the scene is up to date. */
  advance(): void {
    const changes = this.#watch.take();
    this.#poses.advance(changes);
    const all = movesOf(changes);
    const countOf = (list: typeof all) => list.reduce((sum, {count}) => sum + count, 0);
    // Without room for where they were, placements count as still.
    const fits = this.#spans.tryReserve(all.length) && this.#transforms.tryReserve(countOf(all));
    const moves = fits ? all : [];
    moves.sort((a, b) => a.range.first - b.range.first || a.first - b.first);

    if (moves.length > 0) this.#write(moves, countOf(moves));
    this.addresses = merge(this.#poses.addresses, {
      movedPlacements: this.#spans.address,
      movedPlacementCount: moves.length
    });
  }

  free(): void {
    this.#watch.close();
    this.#poses.free();
    this.#spans.free();
    this.#transforms.free();
  }

  #write(moves: ReturnType<typeof movesOf>, placementCount: number): void {
    const {offsets} = MOVED;
    const spans = new Uint32Array(moves.length * MOVED.words);
    const transforms = new Words(placementCount * PLACEMENT.words);
    for (let index = 0, at = 0; index < moves.length; index++) {
      const move = moves[index];
      const {range, before, first, count} = move;
      const row = index * MOVED.words;
      spans[row + offsets.first] = range.first + first;
      spans[row + offsets.count] = count;
      spans[row + offsets.address] = this.#transforms.address + at;
      packTransforms(transforms, at, move, before, this.scene.surfaces.originOf(range.surface));
      at += count * PLACEMENT.words;
    }
    this.#spans.write(0, spans);
    this.#transforms.write(0, transforms.u32);
  }
}
