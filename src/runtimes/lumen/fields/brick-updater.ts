import {enlistQueuedWgsl, enlistWgsl, findBricksWgsl} from '../../../wgsl/lumen/fields/enlist.ts';
import {mergeFieldsWgsl} from '../../../wgsl/lumen/fields/merge.ts';
import {overlapWgsl} from '../../../wgsl/lumen/fields/overlap.ts';
import {
  emptyBricksWgsl,
  fieldUpdateWgsl,
  measureDistancesWgsl
} from '../../../wgsl/lumen/fields/update.ts';
import {
  bind,
  combine,
  constantsWgsl,
  type Gpu,
  kernel,
  Layout,
  type Passes,
  type Resources,
  SizedBuffer,
  type Source,
  Uniform,
  WORD_BYTES
} from '../../gpu/index.ts';
import {illuminationBindings} from '../job.ts';
import {clipmapUnpacker, DISTANCE_BRICKS, fieldSource, meshFieldBindings} from './layouts.ts';

const PLACEMENT_GROUP = 256;
/** Pairs of a placement and a brick. Past this, the thread that finds one does the work itself. */
const QUEUE_CAPACITY = 1 << 18;
const QUEUE_GROUPS = 4096;
/** In a world of few placements, each is shared among threads, up to this many in all for a level. */
const FINDING_THREADS = 1 << 16;
const MOST_THREADS_PER_PLACEMENT = 16;

const UPDATE = new Layout('FieldUpdate', {
  /** Tells the bricks that this update has emptied. */
  stamp: 'u32',
  listedCount: 'u32',
  queueCapacity: 'u32',
  threadsPerPlacement: 'u32'
});

const givenBindings = {
  ...illuminationBindings,
  ...meshFieldBindings,
  globalField: bind.write('array<atomic<u32>>')
};

export type UpdateResources = Resources<typeof givenBindings>;

export interface BrickWork {
  /** The names of the bricks to make anew, and of those that only need their distances. */
  stale: number[];
  nearStale: number[];
  placementCount: number;
  levelCount: number;
}

/** Makes bricks of the global field from the mesh fields, in one pass. */
export class BrickUpdater {
  bytes = 0;
  readonly #gpu: Gpu;
  readonly #kernels;
  readonly #settings;
  readonly #work: SizedBuffer;
  #stamp = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#settings = new Uniform(gpu, UPDATE);
    this.#work = new SizedBuffer(gpu, 'global field work');
    const bindings = {
      ...givenBindings,
      update: bind.uniform(UPDATE),
      work: bind.write('array<atomic<u32>>')
    };
    const constants = constantsWgsl('', {PLACEMENT_GROUP, DISTANCE_BRICKS});
    const kernelOf = (name: string, ...own: Source[]) =>
      kernel(gpu, name, {
        bindings,
        source: [fieldSource, clipmapUnpacker, constants, fieldUpdateWgsl, own]
      });
    this.#kernels = {
      empty: kernelOf('empty bricks', emptyBricksWgsl),
      find: kernelOf('find bricks', overlapWgsl, enlistWgsl, findBricksWgsl),
      enlist: kernelOf('enlist placements', overlapWgsl, enlistWgsl, enlistQueuedWgsl),
      merge: kernelOf('merge fields', overlapWgsl, mergeFieldsWgsl),
      measure: kernelOf('measure distances', measureDistancesWgsl)
    };
  }

  update(passes: Passes, given: UpdateResources, work: BrickWork): void {
    const {stale, nearStale, placementCount, levelCount} = work;
    const listedCount = stale.length + nearStale.length;
    const queueCapacity = Math.min(stale.length * placementCount, QUEUE_CAPACITY);
    const threadsPerPlacement = Math.min(
      Math.ceil(FINDING_THREADS / placementCount),
      MOST_THREADS_PER_PLACEMENT
    );
    this.#settings.write({stamp: ++this.#stamp, listedCount, queueCapacity, threadsPerPlacement});
    const buffer = this.#work.reserve((1 + listedCount + 2 * queueCapacity) * WORD_BYTES);
    this.bytes = buffer.byteLength;
    this.#gpu.uploads.write(buffer, 0, new Uint32Array([0].concat(stale, nearStale)));

    const resources = combine(given, {update: this.#settings.buffer, work: buffer});
    const {empty, find, enlist, merge, measure} = this.#kernels;
    passes.compute('globalField', pass => {
      empty.dispatch(pass, resources, stale.length);
      const placementGroups = Math.ceil(placementCount / PLACEMENT_GROUP);
      find.dispatch(pass, resources, placementGroups, levelCount * threadsPerPlacement);
      enlist.dispatch(pass, resources, Math.min(queueCapacity, QUEUE_GROUPS));
      merge.dispatch(pass, resources, stale.length);
      measure.dispatch(pass, resources, listedCount);
    });
  }

  destroy(): void {
    this.#settings.destroy();
    this.#work.destroy();
  }
}
