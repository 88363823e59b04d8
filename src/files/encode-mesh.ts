import {pMapIterable} from 'p-map';
import {type PoolOptions, runJob, workerCountOf} from '../building/pool.ts';
import {type ClusterMesh, RECORD, ROOT_PAGE} from '../clusters/format.ts';
import {getField} from '../clusters/page-codec/records.ts';
import {type Box, emptyBox} from '../clusters/volumes.ts';
import type {Asset} from './container/arrange.ts';
import {type Block, blockOf} from './container/block.ts';
import type {RootedMesh} from './manifest/chunk.ts';

export interface EncodedMesh extends Asset, RootedMesh {
  blocks: Block[];
}

/** Pages for one job. They may be of many small meshes, or a few of a large one's. */
interface Batch {
  pages: {mesh: ClusterMesh; index: number; page: number}[];
  /** A file of one batch is not worth starting a worker for. */
  isAll: boolean;
}

const WORDS_A_JOB = 2 ** 17;
/** What a page costs beyond its words, in words. */
const PAGE_OVERHEAD = 512;

/** On the grid. Coarse levels may reach further. */
function fullDetailBox({pages}: ClusterMesh): Box {
  const box = emptyBox();
  const {boxMin, boxMax, page, offset} = RECORD.offsets;
  const visit = (words: Uint32Array, first: number, count: number) => {
    for (let record = first; record < first + count * RECORD.words; record += RECORD.words) {
      if (getField(words, record, 'vertexCount') === 0) {
        visit(
          pages[words[record + page]],
          words[record + offset],
          getField(words, record, 'count')
        );
      } else if (getField(words, record, 'level') === 0) {
        for (let axis = 0; axis < 3; axis++) {
          box[axis] = Math.min(box[axis], words[record + boxMin + axis] | 0);
          box[axis + 3] = Math.max(box[axis + 3], words[record + boxMax + axis] | 0);
        }
      }
    }
  };
  visit(pages[ROOT_PAGE], 0, 2);
  return box;
}

function describeMesh(mesh: ClusterMesh): EncodedMesh {
  const {pages, origin, step, depth, clusterCount, levelCount} = mesh;
  const {triangleCount, sourceTriangleCount} = mesh;
  const pageCount = pages.length;
  const counts = {pageCount, depth, clusterCount, levelCount, triangleCount, sourceTriangleCount};
  return {
    entry: {origin: [...origin], step, box: fullDetailBox(mesh), ...counts},
    root: pages[ROOT_PAGE],
    blocks: []
  };
}

/**
 * Compresses all pages but the roots. A mesh is taken only when a worker will soon be free for it.
 *
 * @returns For each mesh, its encoding, unless it has no triangle.
 */
export async function encodeMeshes(
  meshes: Iterable<ClusterMesh> | AsyncIterable<ClusterMesh>,
  pool: PoolOptions,
  onProgress: (index: number, done: number, total: number) => void
): Promise<(EncodedMesh | undefined)[]> {
  const encoded: (EncodedMesh | undefined)[] = [];
  async function* batches(): AsyncGenerator<Batch> {
    let [batch, cost]: [Batch, number] = [{pages: [], isAll: true}, 0];
    for await (const mesh of meshes) {
      pool.signal?.throwIfAborted();
      const index = encoded.push(mesh.pages.length > 0 ? describeMesh(mesh) : undefined) - 1;
      for (const [page, words] of mesh.pages.entries()) {
        if (cost >= WORDS_A_JOB) {
          yield {...batch, isAll: false};
          [batch, cost] = [{pages: [], isAll: false}, 0];
        }
        batch.pages.push({mesh, index, page});
        cost += words.length + PAGE_OVERHEAD;
      }
    }
    yield batch;
  }

  const encode = async ({pages, isAll}: Batch) => {
    const inputs = pages
      .filter(({page}) => page !== ROOT_PAGE)
      .map(({mesh, page}) => ({
        words: mesh.pages[page],
        dependencies: mesh.dependencies[page],
        page,
        pageCount: mesh.pages.length
      }));
    const options = isAll || inputs.length === 0 ? {...pool, workers: 0} : pool;
    return {pages, payloads: await runJob('encodePages', () => inputs, options)};
  };

  const concurrency = 2 * workerCountOf(pool) + 1;
  for await (const {pages, payloads} of pMapIterable(batches(), encode, {concurrency})) {
    let taken = 0;
    for (const {mesh, index, page} of pages) {
      if (page !== ROOT_PAGE) encoded[index]?.blocks.push(blockOf(payloads[taken++]));
      onProgress(index, page + 1, mesh.pages.length);
      pool.signal?.throwIfAborted();
    }
  }
  return encoded;
}
