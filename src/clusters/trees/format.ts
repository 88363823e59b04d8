// One node serves the trees over triangles, clusters and placements, so that one loop walks all
// three. The host writes only how nodes are linked; the GPU fits their boxes.

import {Layout} from '../layout.ts';

export const TREE_NODE = new Layout('TreeNode', {
  /** Children's boxes count steps from here. */
  origin: 'vec3f',
  /** A step's size along each axis, as a float's exponent. */
  exponentX: 8,
  exponentY: 8,
  exponentZ: 8,
  /**
   * In a cluster's tree, how many nodes on its `CLUSTER_HEAD` lies. In the others, a number above
   * those of the children that are fitted with it.
   */
  rank: 8,
  /** A byte a child, as are the three below. */
  low: 'vec3u',
  /** Of a pair, the triangles' numbers in their cluster. */
  firstTriangles: 'u32',
  high: 'vec3u',
  secondTriangles: 'u32',
  links: 'vec4u'
});

export const RANK_SHIFT = 24;

/** Follows a cluster's nodes, and is followed by a row for each of its vertices. */
export const CLUSTER_HEAD = new Layout('ClusterHead', {
  page: 'u32',
  /** Where its record is in that page. */
  record: 'u32'
});

/**
 * A link's top two bits. Below them are the distance to a node, in nodes and modulo 2³⁰; a pair's
 * four vertex numbers; a placement's index; or the node and child of a pair in another tree.
 */
export const LinkKind = {node: 0, pair: 1, placement: 2, borrowed: 3} as const;
export const LINK_KIND_SHIFT = 30;

/** A pair with no triangle. */
export const EMPTY_LINK = LinkKind.pair << LINK_KIND_SHIFT;

export function borrowedLink(node: number, child: number): number {
  return ((LinkKind.borrowed << LINK_KIND_SHIFT) | (node << 2) | child) >>> 0;
}

export function nodeLink(from: number, to: number): number {
  return (to - from) & (2 ** LINK_KIND_SHIFT - 1);
}
