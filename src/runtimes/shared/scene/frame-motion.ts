import {copiesOf, countOf, type RangeChange, type WorldWatch} from '../../../device/index.ts';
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
    const movedPlacementCount = this.#writeMoves(changes);
    this.addresses = merge(this.#poses.addresses, {
      movedPlacements: this.#spans.address,
      movedPlacementCount
    });
  }

  free(): void {
    this.#watch.close();
    this.#poses.free();
    this.#spans.free();
    this.#transforms.free();
  }

  /** Returns the number of spans. */
  #writeMoves(changes: readonly RangeChange[]): number {
    const {surfaces} = this.scene;
    let spanCount = 0;
    let placementCount = 0;
    for (const {moved, before} of changes) {
      spanCount += moved.length;
      placementCount += before ? countOf(moved) * copiesOf(before.geometry) : 0;
    }
    // Without room for where they were, placements count as still.
    const fits = this.#spans.tryReserve(spanCount) && this.#transforms.tryReserve(placementCount);
    if (!fits || spanCount === 0) return 0;

    const {offsets} = MOVED;
    const {address} = this.#transforms;
    const spans = new Uint32Array(spanCount * MOVED.words);
    const transforms = new Words(placementCount * PLACEMENT.words);
    let row = 0;
    let at = 0;
    for (const {first: rangeStart, surface, before, moved} of changes) {
      if (!before) continue;
      const {geometry, placements} = before;
      const copies = copiesOf(geometry);
      const origin = surfaces.originOf(surface);
      for (const span of moved) {
        const first = span.first * copies;
        const count = span.count * copies;
        spans[row + offsets.first] = rangeStart + first;
        spans[row + offsets.count] = count;
        spans[row + offsets.address] = address + at;
        packTransforms(transforms, at, first, count, geometry, placements, origin);
        row += MOVED.words;
        at += count * PLACEMENT.words;
      }
    }
    this.#spans.write(0, spans);
    this.#transforms.write(0, transforms.u32);
    return spanCount;
  }
}
