import {StagedBuild} from '../clusters/build.ts';
import {CHUNK_TRIANGLES, chunkCountOf} from '../clusters/chunk.ts';
import type {ClusterMesh} from '../clusters/format.ts';
import {checkShape, type EncodingOptions, type SourceMesh} from '../clusters/source-mesh.ts';
import {buildInBatch, isSmall} from './batches.ts';
import type {MeshOrder} from './jobs.ts';
import {type PoolOptions, reportFallback, runJob, startWorkers, workerCountOf} from './pool.ts';
import {untilAborted} from './signals.ts';
import {inSlices} from './slices.ts';

export interface BuildOptions extends EncodingOptions, PoolOptions {
  /** Gets the share of the work that is done, which never falls and ends at 1. */
  onProgress?: (fraction: number) => void;
}

/** About how much of the work that remains each stage leaves to the next. */
const LEFT_BY_STAGE = 0.125;

async function buildInStages({source, options}: MeshOrder, control: BuildOptions) {
  const {signal, onProgress} = control;
  // They load while this thread divides the mesh.
  startWorkers(control, chunkCountOf(source.indices.length / 3, CHUNK_TRIANGLES));
  const build = await inSlices(StagedBuild.begin(source, options), signal);
  while (!build.mesh) {
    const {stage, chunkCount} = build;
    let doneCount = 0;
    const reduce = async (chunk: number) => {
      const result = await runJob(
        'reduceChunk',
        () => inSlices(build.gather(chunk), signal),
        control
      );
      signal?.throwIfAborted();
      const done = ++doneCount / chunkCount;
      onProgress?.(1 - LEFT_BY_STAGE ** stage * (1 - done * (1 - LEFT_BY_STAGE)));
      return result;
    };
    const results = await Promise.all(
      Array.from({length: chunkCount}, (_, chunk) => reduce(chunk))
    );
    await inSlices(build.advance(results), signal);
  }
  return build.mesh;
}

/** Drops the other chunks as soon as one fails. */
async function buildLarge(order: MeshOrder, control: BuildOptions): Promise<ClusterMesh> {
  const failure = new AbortController();
  try {
    return await untilAborted(
      buildInStages(order, {...control, signal: failure.signal}),
      control.signal
    );
  } catch (error) {
    failure.abort(error);
    throw error;
  }
}

/**
 * Builds a mesh's cluster DAG in workers and packs it into pages. The same input gives the same
 * bytes, whatever the number of workers. Leave the source's arrays as they are until it settles.
 * A device does this by itself for the geometry that it draws.
 *
 * @example
 * const mesh = await buildClusters({positions, indices}, {onProgress: console.log});
 * const coarse = selectCut(mesh, record => record.error * record.step > 0.01);
 * const {positions, indices} = decodeCluster(mesh, coarse[0]);
 */
export async function buildClusters(
  source: SourceMesh,
  options: BuildOptions = {}
): Promise<ClusterMesh> {
  const {workers, signal, onProgress, onFallback} = options;
  const {positionPrecision, primitiveIds, vertexIds, keepCoverage} = options;
  let hasFallenBack = false;
  const reportOnce = (message: string) => {
    if (!hasFallenBack) reportFallback({onFallback}, message);
    hasFallenBack = true;
  };
  const control = {workers: workerCountOf({workers}), signal, onProgress, onFallback: reportOnce};
  checkShape(source, options);
  signal?.throwIfAborted();
  const order = {source, options: {positionPrecision, primitiveIds, vertexIds, keepCoverage}};
  const mesh = await (isSmall(source)
    ? untilAborted(buildInBatch(order, control), signal)
    : buildLarge(order, control));
  onProgress?.(1);
  return mesh;
}
