import {fitClustersWgsl, fitNodeWgsl, fitTreeletsWgsl} from '../../../wgsl/rays/fit.ts';
import {
  bind,
  combine,
  constantsWgsl,
  type FieldValues,
  type Gpu,
  kernel,
  Layout,
  type Resources
} from '../../gpu/index.ts';
import {type JobList, jobBinding} from './job-list.ts';
import {itemBindings, treeBuildBindings, treeBuildSource} from './layouts.ts';

const CLUSTER_FIT_THREADS = 32;
const TREELET_FIT_THREADS = 128;
/** The kernels stride over their jobs with at most this many. */
const MAX_WORKGROUPS = 16384;

/** A cluster's tree, and the address of its mesh in the pool. */
export const CLUSTER_FIT = new Layout('ClusterFit', {root: 'u32', mesh: 'u32'});

/** Consecutive nodes whose children are among them, or are fitted already. */
export const TREELET = new Layout('Treelet', {
  firstNode: 'u32',
  nodeCount: 'u32',
  rankCount: 'u32',
  /** Where its cost goes, in the square of a unit; `NO_ID` for nowhere. */
  costSlot: 'u32',
  perUnit: 'f32',
  /** Of the placement tree alone: the items that it is built of, and those that it leaves. */
  firstItem: 'u32',
  itemCount: 'u32',
  firstSurvivor: 'u32'
});

export type ClusterFit = FieldValues<typeof CLUSTER_FIT.declared>;
export type Treelet = FieldValues<typeof TREELET.declared>;
export type TreeletList = JobList<typeof TREELET.declared>;

const treeletBindings = {...treeBuildBindings, ...itemBindings, costs: bind.write('array<f32>')};

/** The kernels that give linked nodes their boxes. */
export class TreeFitter {
  readonly #clusters;
  readonly #treelets;

  constructor(gpu: Gpu) {
    const source = [
      constantsWgsl('', {CLUSTER_FIT_THREADS, TREELET_FIT_THREADS}),
      treeBuildSource,
      fitNodeWgsl
    ];
    this.#clusters = kernel(gpu, 'fit clusters', {
      bindings: {...treeBuildBindings, jobs: jobBinding(CLUSTER_FIT, 'read')},
      source: [source, fitClustersWgsl]
    });
    this.#treelets = kernel(gpu, 'fit treelets', {
      bindings: {...treeletBindings, jobs: jobBinding(TREELET, 'read')},
      source: [source, fitTreeletsWgsl]
    });
  }

  fitClusters(
    pass: GPUComputePassEncoder,
    resources: Resources<typeof treeBuildBindings>,
    {buffer, count}: JobList<typeof CLUSTER_FIT.declared>
  ): void {
    const workgroups = Math.min(Math.ceil(count / CLUSTER_FIT_THREADS), MAX_WORKGROUPS);
    this.#clusters.dispatch(pass, combine(resources, {jobs: buffer}), workgroups);
  }

  fitTreelets(
    pass: GPUComputePassEncoder,
    resources: Resources<typeof treeletBindings>,
    {buffer, count}: TreeletList
  ): void {
    this.#treelets.dispatch(
      pass,
      combine(resources, {jobs: buffer}),
      Math.min(count, MAX_WORKGROUPS)
    );
  }
}
