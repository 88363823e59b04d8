import pMap from 'p-map';
import {type PoolOptions, runJob, workerCountOf} from '../building/pool.ts';
import {type ClusterMesh, RECORD, ROOT_PAGE} from '../clusters/format.ts';
import {getField} from '../clusters/page-codec/records.ts';
import {type Box, emptyBox} from '../clusters/volumes.ts';
import type {Asset} from './container/arrange.ts';
import {blockOf} from './container/block.ts';
import type {RootedMesh} from './manifest/chunk.ts';

export interface EncodedMesh extends Asset, RootedMesh {}

const PAGES_A_JOB = 16;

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

/** Compresses all pages but the root, in workers if there are enough to be worth the messages. */
export async function encodeMesh(
  mesh: ClusterMesh,
  pool: PoolOptions,
  onProgress: (done: number, total: number) => void
): Promise<EncodedMesh> {
  const {pages, dependencies, origin, step, depth, clusterCount, levelCount} = mesh;
  const pageCount = pages.length;
  const jobCount = Math.ceil((pageCount - 1) / PAGES_A_JOB);
  const workers = jobCount > 1 ? workerCountOf(pool) : 0;
  let done = 1;
  const encode = async (_: unknown, job: number) => {
    const first = 1 + job * PAGES_A_JOB;
    const prepare = () =>
      pages.slice(first, first + PAGES_A_JOB).map((words, index) => {
        const page = first + index;
        return {words, dependencies: dependencies[page], page, pageCount};
      });
    const payloads = await runJob('encodePages', prepare, {...pool, workers});
    pool.signal?.throwIfAborted();
    done += payloads.length;
    onProgress(done, pageCount);
    return payloads.map(blockOf);
  };
  const concurrency = 2 * workers + 1;
  const blocks = await pMap(Array.from({length: jobCount}), encode, {concurrency});
  if (jobCount === 0) onProgress(done, pageCount);
  const {triangleCount, sourceTriangleCount} = mesh;
  const counts = {pageCount, depth, clusterCount, levelCount, triangleCount, sourceTriangleCount};
  return {
    entry: {origin: [...origin], step, box: fullDetailBox(mesh), ...counts},
    root: pages[ROOT_PAGE],
    blocks: blocks.flat()
  };
}
