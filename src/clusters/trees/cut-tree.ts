// A cut's tree (cluster BLAS) only gathers the trees of its clusters, so it is cheap to make anew.

import {EMPTY_LINK, LINK_KIND_SHIFT, LinkKind, nodeLink, RANK_SHIFT, TREE_NODE} from './format.ts';
import {NO_CHILD, TREE_WIDTH, type WideTree} from './wide-tree.ts';

/**
 * A tree over clusters as it lies on the GPU, but for its boxes.
 *
 * @param first Where it will start, in nodes.
 * @param targets For each item, a node's index or a borrowed link.
 */
export function layOutCutTree(tree: WideTree, first: number, targets: readonly number[]) {
  const linkTo = (node: number, target: number) =>
    target >>> LINK_KIND_SHIFT === LinkKind.node ? nodeLink(first + node, target) : target;
  const ranks = new Uint8Array(tree.length / TREE_WIDTH);
  const words = new Uint32Array(ranks.length * TREE_NODE.words);
  for (let node = ranks.length - 1; node >= 0; node--) {
    const at = node * TREE_NODE.words;
    for (let place = 0; place < TREE_WIDTH; place++) {
      const child = tree[node * TREE_WIDTH + place];
      const link = child < 0 ? linkTo(node, targets[~child]) : nodeLink(node, child);
      words[at + TREE_NODE.offsets.links + place] = child === NO_CHILD ? EMPTY_LINK : link;
      if (child > 0) ranks[node] = Math.max(ranks[node], ranks[child] + 1);
    }
    words[at + TREE_NODE.offsets.rank] = ranks[node] << RANK_SHIFT;
  }
  return {words, nodeCount: ranks.length, rankCount: ranks[0] + 1};
}
