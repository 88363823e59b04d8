// Graph partitioning by agglomeration: the smallest part always joins the neighbour that it shares
// the most border with. Short borders matter because border vertices cannot be simplified.

import type {Cluster} from './cluster.ts';
import {splitItems} from './spatial-split.ts';
import {sphereOfBox, unionOfBoxes} from './volumes.ts';

/** All that grouping needs to know of a cluster. */
export type Outline = Pick<Cluster, 'vertices' | 'box'>;

interface Part<Item = Outline> {
  /** Empty once the part has joined another. */
  clusters: Item[];
  /** Vertices shared with each neighbour. */
  borders: Map<Part, number>;
}

function addBorder(a: Part, b: Part, length: number): void {
  const total = (a.borders.get(b) ?? 0) + length;
  a.borders.set(b, total);
  b.borders.set(a, total);
}

/** Counts in `shared` a cluster's sites that earlier ones used last, and returns those clusters. */
function meetNeighbours(
  vertices: Uint32Array,
  index: number,
  sites: Uint32Array,
  lastUser: Int32Array,
  shared: Uint8Array
): number[] {
  const neighbours: number[] = [];
  for (let at = 0; at < vertices.length; at++) {
    const other = lastUser[sites[vertices[at]]];
    lastUser[sites[vertices[at]]] = index;
    if (other >= 0 && other !== index && shared[other]++ === 0) neighbours.push(other);
  }
  return neighbours;
}

function connect<Item extends Outline>(
  clusters: readonly Item[],
  sites: Uint32Array,
  lastUser: Int32Array
): Part<Item>[] {
  const parts = clusters.map((cluster): Part<Item> => ({clusters: [cluster], borders: new Map()}));
  const shared = new Uint8Array(clusters.length);
  lastUser.fill(-1);
  for (let index = 0; index < clusters.length; index++) {
    for (const other of meetNeighbours(clusters[index].vertices, index, sites, lastUser, shared)) {
      addBorder(parts[index], parts[other], shared[other]);
      shared[other] = 0;
    }
  }
  return parts;
}

function bestNeighbour(part: Part, maxSize: number): Part | undefined {
  let best: Part | undefined;
  let bestScore = 0;
  for (const [other, length] of part.borders) {
    // A part's whole border grows with the root of its size.
    const score = length / Math.sqrt(other.clusters.length);
    if (score <= bestScore || part.clusters.length + other.clusters.length > maxSize) continue;
    best = other;
    bestScore = score;
  }
  return best;
}

function absorb(part: Part, other: Part): void {
  part.clusters.push(...other.clusters.splice(0));
  for (const [neighbour, length] of other.borders) {
    neighbour.borders.delete(other);
    if (neighbour !== part) addBorder(part, neighbour, length);
  }
}

/** Packs sets of clusters with their nearest neighbours in space, whether they touch or not. */
export function packSpatially<Item extends Outline>(sets: Item[][], maxSize: number): Item[][] {
  const centerOf = (set: Item[]) => sphereOfBox(unionOfBoxes(set.map(({box}) => box)));
  const total = sets.reduce((sum, set) => sum + set.length, 0);
  if (total <= maxSize) return total > 0 ? [sets.flat()] : [];
  const halves = splitItems(sets, centerOf, Math.ceil(sets.length / 2));
  return halves.flatMap(half => packSpatially(half, maxSize));
}

/**
 * Groups neighbouring clusters, aiming at two thirds of `maxSize` a group.
 *
 * @param scratch One number a vertex.
 */
export function partition<Item extends Outline>(
  clusters: Item[],
  sites: Uint32Array,
  maxSize: number,
  scratch: Int32Array
): Item[][] {
  if (clusters.length <= maxSize) return [clusters];
  const targetSize = Math.ceil((maxSize * 2) / 3);
  const parts = connect(clusters, sites, scratch);
  const partsBySize = Array.from({length: maxSize + 1}, (_, size) => (size === 1 ? parts : []));
  for (let size = 1; size < targetSize; size++) {
    for (const part of partsBySize[size]) {
      const neighbour = part.clusters.length === size && bestNeighbour(part, maxSize);
      if (!neighbour) continue;
      absorb(part, neighbour);
      partsBySize[part.clusters.length].push(part);
    }
  }

  const groups: Item[][] = [];
  const islands: Item[][] = [];
  for (const {clusters, borders} of parts) {
    if (clusters.length === 0) continue;
    (borders.size === 0 && clusters.length < targetSize ? islands : groups).push(clusters);
  }
  return groups.concat(packSpatially(islands, maxSize));
}
