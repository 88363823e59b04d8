// Benthin et al., "Improved Two-Level BVHs using Partial Re-Braiding", 2017. A cluster that holds
// one wall among many small things spans the room, and every ray would walk its tree. So a cut's
// tree takes the parts of such clusters one by one.

import {INDEX_BITS} from '../format.ts';
import {unionOfBoxes} from '../volumes.ts';
import {BOX_FLOATS, surfaceArea} from './binary-tree.ts';
import {borrowedLink, EMPTY_LINK, LINK_KIND_SHIFT, LinkKind} from './format.ts';
import {type TrianglePair, writePairBox} from './triangle-pairs.ts';
import {TREE_WIDTH} from './wide-tree.ts';

/** A part is opened if its area is over this share of the mesh's, and so many times the median cluster's. */
const LEAST_SHARE = 1 / 256;
const LEAST_MEDIANS = 4;
/** Each must be decoded whenever its cut changes. */
const MOST_OPENED = 256;

/** What a cut's tree is built over. */
export interface CutItems {
  boxes: Float32Array;
  /** For each box, a node's index or a borrowed link. */
  targets: number[];
}

export interface ClusterTree {
  positions: ArrayLike<number>;
  /** Counts nodes from the root. */
  linkAt(node: number, child: number): number;
}

interface Part {
  box: ArrayLike<number>;
  target: number;
  children: Part[];
}

const boxAt = (boxes: Float32Array, index: number) =>
  boxes.subarray(index * BOX_FLOATS, (index + 1) * BOX_FLOATS);

const areaOf = (box: ArrayLike<number>) =>
  surfaceArea(box[3] - box[0], box[4] - box[1], box[5] - box[2]);

function partOf(tree: ClusterTree, root: number, node: number): Part {
  const children: Part[] = [];
  for (let child = 0; child < TREE_WIDTH; child++) {
    const link = tree.linkAt(node, child);
    if (link >>> LINK_KIND_SHIFT === LinkKind.node) {
      children.push(partOf(tree, root, node + link));
    } else if (link !== EMPTY_LINK) {
      const vertices = [0, 1, 2, 3].map(at => (link >> (at * INDEX_BITS)) % 2 ** INDEX_BITS);
      const box = new Float32Array(BOX_FLOATS);
      writePairBox(tree.positions, vertices as TrianglePair['vertices'], box, 0);
      children.push({box, target: borrowedLink(root + node, child), children: []});
    }
  }
  return {box: unionOfBoxes(children.map(({box}) => box)), target: root + node, children};
}

/** Puts the parts of the clusters that are far larger than the rest in their place. */
export function openLargeClusters(
  clusters: CutItems,
  treeOf: (cluster: number) => ClusterTree
): CutItems {
  const boxes = clusters.targets.map((_, index) => boxAt(clusters.boxes, index));
  const areas = Float64Array.from(boxes, areaOf).sort();
  const largestPart = Math.max(
    LEAST_SHARE * areaOf(unionOfBoxes(boxes)),
    LEAST_MEDIANS * areas[(areas.length - 1) >> 1]
  );
  const largestCluster = Math.max(largestPart, areas.at(-MOST_OPENED - 1) ?? 0);
  if (areas[areas.length - 1] <= largestCluster) return clusters;

  const open = (part: Part): Part[] =>
    part.children.length > 0 && areaOf(part.box) > largestPart
      ? part.children.flatMap(open)
      : [part];
  const parts = boxes.flatMap((box, index) => {
    const target = clusters.targets[index];
    if (areaOf(box) <= largestCluster) return {box, target, children: []};
    return open(partOf(treeOf(index), target, 0));
  });
  const partBoxes = new Float32Array(parts.length * BOX_FLOATS);
  for (const [index, {box}] of parts.entries()) partBoxes.set(box, index * BOX_FLOATS);
  return {boxes: partBoxes, targets: parts.map(({target}) => target)};
}
