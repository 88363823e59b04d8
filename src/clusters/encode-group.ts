import type {Cluster, Group} from './cluster.ts';
import {encodeCluster, largestClusterWords} from './encode-cluster.ts';
import {PAGE_WORDS, RECORD, ROOT_PAGE} from './format.ts';
import {roundUp, Words} from './layout.ts';
import type {Encoding} from './survey.ts';
import type {VertexTable} from './vertex-table.ts';
import {type Box, sphereOfBox, unionOfBoxes} from './volumes.ts';

/** A group as it will stand in a page, but for the `page` in each of its records. */
export interface EncodedGroup extends Omit<Group, 'clusters' | 'parents'> {
  words: Uint32Array;
  box: Box;
  /** For each cluster, the id of the group that it came from, or `NO_GROUP`. */
  sources: number[];
}

export const NO_GROUP = -1;

/** The root page has the hierarchy's top record after the root's own. */
const ROOT_RECORDS = 2;

const MAX_GROUP_CLUSTERS = 24;

const scratch = new Words(2 * PAGE_WORDS);

/** The most clusters of these vertices that a group may have, and be sure to fit in a page. */
export function maxGroupSizeOf(table: VertexTable): number {
  return Math.min(MAX_GROUP_CLUSTERS, Math.floor(PAGE_WORDS / largestClusterWords(table)));
}

function detailOf({source, box}: Cluster): Pick<Group, 'sphere' | 'error' | 'level'> {
  return source ?? {sphere: sphereOfBox(box), error: 0, level: 0};
}

function encodeBlock(
  clusters: Cluster[],
  recordCount: number,
  table: VertexTable,
  {grid, withPrimitiveIds}: Encoding
): Pick<EncodedGroup, 'words' | 'box' | 'sources'> {
  let end = recordCount * RECORD.words;
  scratch.u32.fill(0, 0, end);
  for (const [index, cluster] of clusters.entries()) {
    const at = index * RECORD.words;
    const encoded = encodeCluster(cluster, table, withPrimitiveIds, scratch, end);
    const {sphere, error, level} = detailOf(cluster);
    RECORD.write(scratch, at, {
      boxMin: cluster.box,
      page: ROOT_PAGE,
      boxMax: cluster.box.slice(3),
      offset: end - at,
      lodSphere: sphere,
      error,
      step: grid.step,
      count: cluster.primitives.length,
      vertexCount: cluster.vertices.length,
      level,
      positionWidths: encoded.positionWidths,
      streams: encoded.streams
    });
    end = encoded.end;
  }
  // Shaders load records in rows of four words.
  const length = roundUp(end, 4);
  return {
    words: scratch.u32.fill(0, end, length).slice(0, length),
    box: unionOfBoxes(clusters.map(({box}) => box)),
    sources: clusters.map(({source}) => source?.id ?? NO_GROUP)
  };
}

export function encodeGroup(group: Group, table: VertexTable, encoding: Encoding): EncodedGroup {
  const {id, sphere, error, level, clusters} = group;
  return {id, sphere, error, level, ...encodeBlock(clusters, clusters.length, table, encoding)};
}

/** The root page, as a group of one cluster that no other refers to. */
export function encodeRoot(root: Cluster, table: VertexTable, encoding: Encoding): EncodedGroup {
  const {sphere, error, level} = detailOf(root);
  return {
    id: NO_GROUP,
    sphere,
    error,
    level,
    ...encodeBlock([root], ROOT_RECORDS, table, encoding)
  };
}
