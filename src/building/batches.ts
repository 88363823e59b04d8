// Small meshes go to workers whole and many at a time, since a message costs about as much as they do.

import {CHUNK_TRIANGLES, chunkCountOf} from '../clusters/chunk.ts';
import type {ClusterMesh} from '../clusters/format.ts';
import {ATTRIBUTES, type SourceMesh} from '../clusters/source-mesh.ts';
import type {JobOutput, MeshOrder} from './jobs.ts';
import {type PoolOptions, reportFallback, runJob, workerCountOf} from './pool.ts';

/** What a mesh costs beyond its triangles, in triangles. */
const MESH_OVERHEAD = 256;
const BATCH_COST = CHUNK_TRIANGLES / 2;

interface Entry extends MeshOrder {
  pool: PoolOptions;
  resolve(mesh: ClusterMesh): void;
  reject(reason: unknown): void;
}

interface Batch {
  entries: Entry[];
  cost: number;
}

/** By number of workers, the batch that still takes entries. */
const openBatches = new Map<number, Batch>();

/** About what building a mesh costs, in triangles. */
export function costOf({indices, positions}: SourceMesh): number {
  return Math.max(indices.length / 3, positions.length / 9) + MESH_OVERHEAD;
}

export function isSmall(source: SourceMesh): boolean {
  return chunkCountOf(costOf(source), CHUNK_TRIANGLES) === 1;
}

/** A message copies all of the buffer that an array is in, which may be a whole model. */
function compacted(source: SourceMesh): SourceMesh {
  const names = [
    'positions',
    'indices',
    'primitiveIds',
    ...ATTRIBUTES.map(([name]) => name)
  ] as const;
  const entries = names.map(name => {
    const array = source[name];
    return [name, array && array.byteLength < array.buffer.byteLength ? array.slice() : array];
  });
  return Object.fromEntries(entries);
}

function settle(entries: Entry[], outcomes: JobOutput<'buildMeshes'>): void {
  for (const [index, outcome] of outcomes.entries()) {
    if ('mesh' in outcome) entries[index].resolve(outcome.mesh);
    else entries[index].reject(outcome.error);
  }
}

function openBatch(workers: number): Batch {
  const batch: Batch = {entries: [], cost: 0};
  const close = () => {
    if (openBatches.get(workers) === batch) openBatches.delete(workers);
  };
  const prepare = () => {
    close();
    batch.entries = batch.entries.filter(({pool}) => !pool.signal?.aborted);
    return batch.entries.map(({source, options}) => ({source: compacted(source), options}));
  };
  const onFallback = (message: string) => {
    for (const {pool} of batch.entries) reportFallback(pool, message);
  };
  openBatches.set(workers, batch);
  runJob('buildMeshes', prepare, {workers, onFallback}).then(
    outcomes => settle(batch.entries, outcomes),
    error => {
      close();
      for (const {reject} of batch.entries) reject(error);
    }
  );
  return batch;
}

/** Never settles if its signal aborts before the batch has left. */
export function buildInBatch(order: MeshOrder, pool: PoolOptions): Promise<ClusterMesh> {
  const workers = workerCountOf(pool);
  const cost = costOf(order.source);
  const open = openBatches.get(workers);
  const batch = open && open.cost + cost <= BATCH_COST ? open : openBatch(workers);
  batch.cost += cost;
  return new Promise((resolve, reject) => batch.entries.push({...order, pool, resolve, reject}));
}
