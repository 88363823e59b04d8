// A cluster's tree (CLAS) is built once, with all those of its page.

import {type DecodedCluster, decodeCluster} from '../decode.ts';
import {type ClusterMesh, INDEX_BITS, RECORD} from '../format.ts';
import {roundUp, Words} from '../layout.ts';
import {BOX_FLOATS} from './binary-tree.ts';
import {CLUSTER_HEAD, EMPTY_LINK, nodeLink, RANK_SHIFT, TREE_NODE} from './format.ts';
import type {ClusterTree} from './open-clusters.ts';
import {pairTriangles, writePairBox} from './triangle-pairs.ts';
import {buildWideTree, NO_CHILD, TREE_WIDTH} from './wide-tree.ts';

export interface PageClusters {
  words: Uint32Array;
  /** Where the clusters' records are. */
  records: readonly number[];
}

/** The trees of a page's clusters, without what the GPU fills in. */
export interface PageTrees {
  /** Where each cluster's tree starts once they are laid out, in nodes, and then where all end. */
  roots: number[];
  nodeCounts: number[];
  /** For each node, its links and then its triangles. */
  topology: Uint32Array;
}

const TOPOLOGY_WORDS = TREE_WIDTH + 2;
const VERTEX_WORDS = 4;

/** The positions and indices of the cluster whose record is at `offset`. */
export function trianglesOnGrid(page: Words, offset: number): DecodedCluster {
  const onGrid = {origin: [0, 0, 0], step: 1, pages: [page.u32]} as unknown as ClusterMesh;
  const record = Object.assign(RECORD.read(page, offset), {streams: 0, home: {page: 0, offset}});
  return decodeCluster(onGrid, record);
}

/** Appends to `topology`, and returns the number of vertices. */
function buildClusterTree(page: Words, offset: number, topology: number[]): number {
  const {positions, indices} = trianglesOnGrid(page, offset);
  const pairs = pairTriangles(positions, indices);
  const boxes = new Float32Array(pairs.length * BOX_FLOATS);
  for (const [index, {vertices}] of pairs.entries()) {
    writePairBox(positions, vertices, boxes, index * BOX_FLOATS);
  }

  const tree = buildWideTree(boxes, pairs.length);
  for (let node = 0; node * TREE_WIDTH < tree.length; node++) {
    let firstTriangles = 0;
    let secondTriangles = 0;
    for (let place = 0; place < TREE_WIDTH; place++) {
      const child = tree[node * TREE_WIDTH + place];
      if (child >= 0) {
        topology.push(child === NO_CHILD ? EMPTY_LINK : nodeLink(node, child));
        continue;
      }
      const {vertices, triangles} = pairs[~child];
      topology.push(
        vertices.reduceRight((link, vertex) => (link << INDEX_BITS) | vertex) | EMPTY_LINK
      );
      firstTriangles |= triangles[0] << (8 * place);
      secondTriangles |= triangles[1] << (8 * place);
    }
    topology.push(firstTriangles, secondTriangles);
  }
  return positions.length / 3;
}

export function buildPageTrees({words, records}: PageClusters): PageTrees {
  const page = new Words(words);
  const topology: number[] = [];
  const roots = [0];
  const nodeCounts = records.map((offset, index) => {
    const start = topology.length;
    const vertexCount = buildClusterTree(page, offset, topology);
    const nodeCount = (topology.length - start) / TOPOLOGY_WORDS;
    const tailWords = roundUp(CLUSTER_HEAD.words + vertexCount * VERTEX_WORDS, TREE_NODE.words);
    roots.push(roots[index] + nodeCount + tailWords / TREE_NODE.words);
    return nodeCount;
  });
  return {roots, nodeCounts, topology: new Uint32Array(topology)};
}

/** One of a page's trees, for the host to look into. */
export function clusterTreeOf(
  {words, records}: PageClusters,
  {nodeCounts, topology}: PageTrees,
  cluster: number
): ClusterTree {
  const first = nodeCounts.slice(0, cluster).reduce((sum, count) => sum + count, 0);
  return {
    positions: trianglesOnGrid(new Words(words), records[cluster]).positions,
    linkAt: (node, child) => topology[(first + node) * TOPOLOGY_WORDS + child]
  };
}

/** The trees as they lie on the GPU, but for their boxes and vertices. */
export function layOutPageTrees(
  {roots, nodeCounts, topology}: PageTrees,
  records: readonly number[],
  page: number
): Uint32Array {
  const target = new Words(roots[records.length] * TREE_NODE.words);
  const {u32} = target;
  const {rank, links, firstTriangles, secondTriangles} = TREE_NODE.offsets;
  let from = 0;
  for (const [index, record] of records.entries()) {
    let at = roots[index] * TREE_NODE.words;
    for (let left = nodeCounts[index]; left > 0; left--, at += TREE_NODE.words) {
      u32[at + rank] = left << RANK_SHIFT;
      for (let place = 0; place < TREE_WIDTH; place++) u32[at + links + place] = topology[from++];
      u32[at + firstTriangles] = topology[from++];
      u32[at + secondTriangles] = topology[from++];
    }
    CLUSTER_HEAD.write(target, at, {page, record});
  }
  return u32;
}
