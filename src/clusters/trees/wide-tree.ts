// Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide
// BVHs", 2017, section 3.1: of all ways to collapse a binary tree, that with the least area.

import {type BinaryTree, buildBinaryTree} from './binary-tree.ts';

export const TREE_WIDTH = 4;

/** The root is no node's child, so its index can stand for none. */
export const NO_CHILD = 0;

/**
 * `TREE_WIDTH` children a node, each node before its children. A child is a node's index, the
 * complement of an item's, or `NO_CHILD`.
 */
export type WideTree = number[];

/** At `node * TREE_WIDTH + n - 1`: the least area of a subtree that takes up to n of a parent's places. */
function planCollapse({children, areas}: BinaryTree) {
  const costs = new Float32Array(areas.length * TREE_WIDTH);
  /** How many of those places go to its left side, if it is dissolved. */
  const leftPlaces = new Uint8Array(costs.length);
  const costOf = (child: number, places: number) =>
    child < 0 ? 0 : costs[child * TREE_WIDTH + places - 1];
  for (let node = areas.length - 1; node >= 0; node--) {
    const first = node * TREE_WIDTH;
    for (let places = 2; places <= TREE_WIDTH; places++) {
      let best = Infinity;
      for (let left = 1; left < places; left++) {
        const cost =
          costOf(children[2 * node], left) + costOf(children[2 * node + 1], places - left);
        if (cost > best || (cost === best && 2 * left > places)) continue;
        best = cost;
        leftPlaces[first + places - 1] = left;
      }
      costs[first + places - 1] = best;
    }
    costs[first] = areas[node] + costs[first + TREE_WIDTH - 1];
    for (let at = first + 1; at < first + TREE_WIDTH - 1; at++) {
      if (costs[at] <= costs[first]) continue;
      costs[at] = costs[first];
      leftPlaces[at] = 0;
    }
  }
  return leftPlaces;
}

/** A tree over one or more boxes, by the surface area heuristic. */
export function buildWideTree(boxes: Float32Array, count: number): WideTree {
  if (count === 1) return [~0, ...Array(TREE_WIDTH - 1).fill(NO_CHILD)];
  const binary = buildBinaryTree(boxes, count);
  const leftPlaces = planCollapse(binary);
  const tree: WideTree = [];
  const kept = [0];
  const place = (child: number, places: number) => {
    const left = child < 0 ? 0 : leftPlaces[child * TREE_WIDTH + places - 1];
    if (left === 0) {
      tree.push(child < 0 ? child : kept.push(child) - 1);
      return;
    }
    place(binary.children[2 * child], left);
    place(binary.children[2 * child + 1], places - left);
  };
  for (const node of kept) {
    place(node, TREE_WIDTH);
    while (tree.length % TREE_WIDTH !== 0) tree.push(NO_CHILD);
  }
  return tree;
}
