// Finds the meshes that meet: where one has an open edge, and another has its reverse.

import {groupBy} from '../group-by.ts';
import {hashPosition} from '../meshes/weld.ts';
import type {ModelMesh} from '../model.ts';

/** Within what a Map holds. Meshes that meet share many edges, so the rest can be done without. */
const MOST_OPEN_EDGES = 1 << 22;

/** Exact in a double. */
function keyOfEdge(from: number, to: number): number {
  return from * 2 ** 21 + ((to ^ (to >>> 21)) & (2 ** 21 - 1));
}

function forEachEdge(
  indices: Uint32Array,
  hashes: Int32Array,
  visit: (from: number, to: number) => void
): void {
  for (let corner = 0; corner < indices.length; corner++) {
    const from = hashes[indices[corner]];
    const to = hashes[indices[corner % 3 === 2 ? corner - 2 : corner + 1]];
    if (from !== to) visit(from, to);
  }
}

/**
 * From the key of each edge whose reverse the mesh lacks, to the key of that reverse. An edge and
 * its reverse cancel in a sum at each end, so only the few edges with sums left need a look-up.
 */
function openEdgesOf({positions, indices}: ModelMesh): Map<number, number> {
  const hashes = new Int32Array(positions.length / 3);
  for (let at = 0; at < positions.length; at += 3) {
    hashes[at / 3] = hashPosition(positions[at], positions[at + 1], positions[at + 2]);
  }
  const sums = new Int32Array(2 ** Math.ceil(Math.log2(2 * hashes.length + 1)));
  const mask = sums.length - 1;
  forEachEdge(indices, hashes, (from, to) => {
    sums[from & mask] += to;
    sums[to & mask] -= from;
  });
  const open = new Map<number, number>();
  forEachEdge(indices, hashes, (from, to) => {
    if (sums[from & mask] === 0 || sums[to & mask] === 0) return;
    const reverse = keyOfEdge(to, from);
    if (!open.delete(reverse) && open.size < MOST_OPEN_EDGES)
      open.set(keyOfEdge(from, to), reverse);
  });
  return open;
}

/** The sets of two or more items that are linked by shared borders, each in the given order. */
export function setsThatMeet<Item extends {mesh: ModelMesh}>(
  items: readonly Item[],
  mayLink: (a: Item, b: Item) => boolean
): Item[][] {
  const leaders = [...items.keys()];
  const leaderOf = (item: number) => {
    let leader = item;
    while (leaders[leader] !== leader) {
      leaders[leader] = leaders[leaders[leader]];
      leader = leaders[leader];
    }
    return leader;
  };
  const owners = new Map<number, number>();
  for (const [index, item] of items.entries()) {
    for (const [edge, reverse] of openEdgesOf(item.mesh)) {
      const other = owners.get(reverse);
      if (other !== undefined && mayLink(items[other], item)) {
        leaders[leaderOf(index)] = leaderOf(other);
        owners.delete(reverse);
      } else if (owners.size < 2 * MOST_OPEN_EDGES) owners.set(edge, index);
    }
  }
  return groupBy(items, (_, index) => leaderOf(index)).filter(({length}) => length > 1);
}
