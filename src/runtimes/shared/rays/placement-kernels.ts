import {agglomerateWgsl} from '../../../wgsl/rays/agglomerate.ts';
import {placeInstancesWgsl} from '../../../wgsl/rays/instances.ts';
import {
  sortAcrossWgsl,
  sortStagesWgsl,
  sortWithinWgsl,
  writeKeysWgsl
} from '../../../wgsl/rays/sort.ts';
import {bind, combine, constantsWgsl, type Gpu, kernel, type Resources} from '../../gpu/index.ts';
import {TREELET, type TreeletList} from './fitting.ts';
import {jobBinding} from './job-list.ts';
import {itemBindings, topTreeBindings, treeBuildBindings, treeBuildSource} from './layouts.ts';

/** A workgroup's share of a build, and the subtrees that it leaves of them. */
export const CHUNK_ITEMS = 256;
export const CHUNK_SURVIVORS = 32;
export const KEY_BYTES = 8;

/** A workgroup sorts two keys a thread. */
const BLOCK_LOG = Math.log2(2 * CHUNK_ITEMS);
const SORT_STAGE_BASE = 32;

const constants = constantsWgsl('', {CHUNK_ITEMS, CHUNK_SURVIVORS, SORT_STAGE_BASE});
const placeBindings = {...treeBuildBindings, ...topTreeBindings, ...itemBindings};
const buildBindings = {...placeBindings, keys: bind.write('array<vec2u>')};

type BuildResources = Resources<typeof buildBindings>;

/** The dispatches that make a tree over placements. */
export class PlacementKernels {
  readonly #gpu: Gpu;
  readonly #place;
  readonly #writeKeys;
  readonly #sortAcross;
  readonly #sortWithin;
  readonly #agglomerate;

  constructor(gpu: Gpu) {
    const source = [constants, treeBuildSource];
    const sortBindings = {...buildBindings, stage: bind.uniform('u32')};
    this.#gpu = gpu;
    this.#place = kernel(gpu, 'place instances', {
      bindings: placeBindings,
      source: [source, placeInstancesWgsl]
    });
    this.#writeKeys = kernel(gpu, 'write keys', {
      bindings: buildBindings,
      source: [source, writeKeysWgsl]
    });
    this.#sortAcross = kernel(gpu, 'sort across', {
      bindings: sortBindings,
      source: [source, sortStagesWgsl, sortAcrossWgsl]
    });
    this.#sortWithin = kernel(gpu, 'sort within', {
      bindings: sortBindings,
      source: [source, sortStagesWgsl, sortWithinWgsl]
    });
    this.#agglomerate = kernel(gpu, 'agglomerate', {
      bindings: {...buildBindings, tier: bind.uniform('u32'), jobs: jobBinding(TREELET, 'write')},
      source: [source, agglomerateWgsl]
    });
  }

  placeInstances(
    pass: GPUComputePassEncoder,
    resources: Resources<typeof placeBindings>,
    count: number
  ): void {
    this.#place.dispatch(pass, resources, Math.ceil(count / CHUNK_ITEMS));
  }

  /** Orders the placements along a space-filling curve. */
  sort(pass: GPUComputePassEncoder, resources: BuildResources, count: number): void {
    const blockCount = Math.ceil(count / 2 ** BLOCK_LOG);
    const staged = (runLog: number, strideLog = 0) => ({
      ...resources,
      stage: this.#gpu.constant(runLog * SORT_STAGE_BASE + strideLog)
    });
    this.#writeKeys.dispatch(pass, resources, Math.ceil(count / CHUNK_ITEMS));
    this.#sortWithin.dispatch(pass, staged(1), blockCount);
    for (let runLog = BLOCK_LOG + 1; 2 ** (runLog - 1) < count; runLog++) {
      for (let strideLog = runLog - 1; strideLog >= BLOCK_LOG; strideLog--) {
        // The lower keys of all pairs: half of the runs that there are keys in.
        const workgroups = (Math.ceil(count / 2 ** runLog) * 2 ** runLog) / 2 ** BLOCK_LOG;
        this.#sortAcross.dispatch(pass, staged(runLog, strideLog), workgroups);
      }
      this.#sortWithin.dispatch(pass, staged(runLog), blockCount);
    }
  }

  agglomerate(
    pass: GPUComputePassEncoder,
    resources: BuildResources,
    tier: number,
    chunks: TreeletList
  ): void {
    const own = {tier: this.#gpu.constant(tier), jobs: chunks.buffer};
    this.#agglomerate.dispatch(pass, combine(resources, own), chunks.count);
  }
}
