import {buildClustersNow, builderReady} from '../clusters/build.ts';
import type {Chunk} from '../clusters/chunk.ts';
import {buildField, type FieldOrder} from '../clusters/fields/build-field.ts';
import type {ClusterMesh} from '../clusters/format.ts';
import {reduceChunk} from '../clusters/reduce-chunk.ts';
import type {EncodingOptions, SourceMesh} from '../clusters/source-mesh.ts';
import {buildPageTrees, type PageClusters} from '../clusters/trees/cluster-trees.ts';
import {encodePageBlock} from '../files/page-block.ts';

export interface MeshOrder {
  source: SourceMesh;
  options: EncodingOptions;
}

/**
 * The pure functions that workers run. Inputs are copied to them. The typed arrays in an output
 * are handed over, so a job must not keep or reuse them.
 */
export const JOBS = {
  async reduceChunk(chunk: Chunk) {
    await builderReady;
    return reduceChunk(chunk);
  },

  /** One bad mesh does not fail the others. */
  async buildMeshes(orders: MeshOrder[]) {
    await builderReady;
    return orders.map(({source, options}): {mesh: ClusterMesh} | {error: unknown} => {
      try {
        return {mesh: buildClustersNow(source, options)};
      } catch (error) {
        return {error};
      }
    });
  },

  buildPageTrees: (pages: PageClusters[]) => pages.map(buildPageTrees),

  buildFields: (orders: FieldOrder[]) => orders.map(buildField),

  encodePages: (pages: Parameters<typeof encodePageBlock>[0][]) => pages.map(encodePageBlock)
};

export type JobName = keyof typeof JOBS;

/** The jobs whose inputs are made for them alone, and so are handed over too. */
export const TAKES_INPUT: ReadonlySet<JobName> = new Set(['reduceChunk']);

export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export function callJob(name: string, input: unknown): unknown {
  return JOBS[name as JobName](input as never);
}
