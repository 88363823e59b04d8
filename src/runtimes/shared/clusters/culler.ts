import {MAX_CLUSTER_TRIANGLES, NODE_WIDTH} from '../../../clusters/format.ts';
import {boxCullingWgsl} from '../../../wgsl/clusters/box-culling.ts';
import {controlWgsl} from '../../../wgsl/clusters/control.ts';
import {countersWgsl, phaseRangeWgsl} from '../../../wgsl/clusters/counters.ts';
import {cullStepWgsl, cullWgsl, errorOctaveWgsl} from '../../../wgsl/clusters/cull.ts';
import {cullManyViewsWgsl} from '../../../wgsl/clusters/cull-many-views.ts';
import {patchWgsl} from '../../../wgsl/clusters/patches.ts';
import {worldBoxWgsl} from '../../../wgsl/clusters/world-box.ts';
import {detailWgsl} from '../../../wgsl/common/detail.ts';
import {orderedBitsWgsl} from '../../../wgsl/common/ordered-bits.ts';
import {
  bind,
  combine,
  constantsWgsl,
  type Gpu,
  kernel,
  type Resources,
  type Source
} from '../../gpu/index.ts';
import type {Plan} from './capacity.ts';
import {
  Command,
  CULL_THREADS,
  constantsSource,
  MAX_LEVELS,
  SETTINGS,
  Traversal,
  visibleClusterBindings,
  visibleClusterSource
} from './layouts.ts';

/** Enough threads to hide a large GPU's memory latency; few enough that an empty level is cheap. */
const MAX_LEVEL_WORKGROUPS = 512;
const MAX_PLACEMENT_WORKGROUPS = 2048;
/** Views that a kernel has made are shared out among at most this many rows of workgroups. */
const MAX_VIEW_ROWS = 32;

const counters = bind.write('array<atomic<u32>>');

const cullBindings = {
  ...visibleClusterBindings,
  counters,
  visible: bind.write('array<vec4u>'),
  queue: bind.write('array<vec4u>'),
  deferred: bind.write('array<vec4u>'),
  pyramid: bind.texture('u32')
};

const controlBindings = {
  settings: bind.uniform(SETTINGS),
  counters,
  draws: bind.write('array<vec4u>')
};

/** One frame's selection: its buffers, and how much there may be to do. */
export interface CullJob {
  resources: Resources<typeof cullBindings & typeof controlBindings>;
  placementCount: number;
  viewCount: number;
  /** Of the deepest hierarchy. */
  depth: number;
  plan: Plan;
}

/**
 * The host writes the first kind. A kernel makes the others, and counts them in `COUNTER_VIEWS`; a
 * patch shows only the placement that it names.
 */
type ViewKind = 'views' | 'many views' | 'patches';

/** Selects the clusters that views need. */
export class ClusterCuller {
  readonly #gpu: Gpu;
  readonly #step;
  readonly #placements;
  readonly #kind: ViewKind;
  readonly #control;

  constructor(gpu: Gpu, kind: ViewKind = 'views') {
    const shared = [constantsSource, countersWgsl, phaseRangeWgsl];
    const cullKernel = (name: string, entry: Source) =>
      kernel(gpu, `cull ${name}`, {
        bindings: {...cullBindings, dispatch: bind.uniform('u32')},
        source: [
          shared,
          visibleClusterSource,
          detailWgsl,
          boxCullingWgsl,
          errorOctaveWgsl,
          cullWgsl,
          entry
        ]
      });
    this.#gpu = gpu;
    this.#kind = kind;
    this.#step = cullKernel('records', [patchWgsl, cullStepWgsl]);
    this.#placements =
      kind === 'many views'
        ? cullKernel(kind, [orderedBitsWgsl, worldBoxWgsl, cullManyViewsWgsl])
        : this.#step;
    this.#control = kernel(gpu, 'cluster control', {
      bindings: {...controlBindings, command: bind.uniform('u32')},
      source: [shared, constantsWgsl('', {MAX_CLUSTER_TRIANGLES}), controlWgsl]
    });
  }

  /** What last frame's depth does not hide; the rest is deferred. */
  selectMain(pass: GPUComputePassEncoder, job: CullJob): void {
    this.#cullPlacements(pass, job, Traversal.main);
    this.#cullLevels(pass, job, Traversal.main);
  }

  /** Of what was deferred, what the main phase's depth does not hide. */
  selectPost(pass: GPUComputePassEncoder, job: CullJob): void {
    const workgroups = Math.min(
      Math.ceil(job.plan.queueCapacity / CULL_THREADS),
      MAX_PLACEMENT_WORKGROUPS
    );
    this.#step.dispatch(pass, this.#resourcesAt(job, Traversal.post, 0), workgroups);
    this.#cullLevels(pass, job, Traversal.post);
  }

  /** Does nothing on the GPU unless a list overflowed. Then it selects again, coarser, until all fits. */
  recover(pass: GPUComputePassEncoder, job: CullJob): void {
    this.control(pass, job, Command.retryCoarser);
    this.#cullPlacements(pass, job, Traversal.coarser);
    this.#cullLevels(pass, job, Traversal.coarser);
    this.control(pass, job, Command.retryRoots);
    this.#cullPlacements(pass, job, Traversal.roots);
  }

  control(pass: GPUComputePassEncoder, {resources}: CullJob, command: number): void {
    this.#control.dispatch(pass, combine(resources, {command: this.#gpu.constant(command)}));
  }

  #cullPlacements(pass: GPUComputePassEncoder, job: CullJob, traversal: number): void {
    const {placementCount, viewCount} = job;
    const resources = this.#resourcesAt(job, traversal, 0);
    const columns = Math.ceil(placementCount / CULL_THREADS);
    if (this.#kind === 'patches') {
      this.#placements.dispatch(pass, resources, Math.ceil(viewCount / CULL_THREADS));
    } else if (this.#kind === 'many views') {
      const rows = Math.min(Math.ceil(MAX_PLACEMENT_WORKGROUPS / columns), MAX_VIEW_ROWS);
      // Its workgroups do not stride, and may be more than one dimension allows.
      const layers = Math.max(Math.ceil(columns / MAX_PLACEMENT_WORKGROUPS), 1);
      this.#placements.dispatch(pass, resources, Math.ceil(columns / layers), rows, layers);
    } else {
      const mostColumns = Math.ceil(MAX_PLACEMENT_WORKGROUPS / viewCount);
      this.#placements.dispatch(pass, resources, Math.min(columns, mostColumns), viewCount);
    }
  }

  #cullLevels(pass: GPUComputePassEncoder, job: CullJob, traversal: number): void {
    const threads = job.plan.queueCapacity * NODE_WIDTH;
    const workgroups = Math.min(Math.ceil(threads / CULL_THREADS), MAX_LEVEL_WORKGROUPS);
    for (let level = 1; level <= job.depth; level++) {
      this.#step.dispatch(pass, this.#resourcesAt(job, traversal, level), workgroups);
    }
  }

  #resourcesAt({resources}: CullJob, traversal: number, level: number) {
    return combine(resources, {dispatch: this.#gpu.constant(traversal * MAX_LEVELS + level)});
  }
}
