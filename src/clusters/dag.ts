// Karis, Stubbe and Wihlidal, "A Deep Dive into Nanite Virtualized Geometry", 2021: group, simplify
// with the group's border locked, split, and repeat with fresh groups.

import {Aggregate} from './aggregates.ts';
import type {Chunk} from './chunk.ts';
import {type Cluster, type Group, triangleCountOf} from './cluster.ts';
import {errorWithLostTips} from './lost-tips.ts';
import {packSpatially, partition} from './partition.ts';
import {type Patch, PatchCutter} from './patch.ts';
import {simplify, VERTEX_LOCKED} from './simplify.ts';
import {splitPatch} from './split.ts';
import {claimSites, type Topology, topologyOf} from './topology.ts';
import {enclosingSphere, ROUNDING_MARGIN, sphereOfBox} from './volumes.ts';

/** The levels that the last chunk has made. */
export interface Dag {
  /** Each comes after the groups that its clusters were made from. */
  groups: Group[];
  root: Cluster;
}

/** Halving aims no lower than this. */
const FEWEST_TRIANGLES = 8;
/** A cluster this small is the root, which leaves a box whole. */
const ROOT_TRIANGLES = 12;
/** In grid units. Even a lossless step has an error, so that a tolerance of 0 means full detail. */
const LEAST_ERROR = 0.25;
/** After this many, a chunk's locked border is so much finer than the rest that it costs quality. */
const LEVELS_PER_CHUNK = 3;
/** Fewer clusters than this are mostly border, and are better left to a larger chunk. */
const FEWEST_CHUNK_CLUSTERS = 40;
/**
 * In vertices a triangle. Halving a group with more of its chunk's border would ruin what is left
 * of it, and every later level would inherit the error.
 */
const LONGEST_CHUNK_BORDER = 0.2;

// Loops over vertices have small functions of their own. One inside a method that calls much else
// has V8 compile all of that again, in every worker, which takes longer than building a chunk.

function flagsOf({vertices}: Patch, sites: Uint32Array, siteFlags: Uint8Array): Uint8Array {
  const flags = new Uint8Array(vertices.length);
  for (let at = 0; at < flags.length; at++) flags[at] = siteFlags[sites[vertices[at]]];
  return flags;
}

/** Builds levels over the vertices of one chunk. */
export class DagBuilder {
  readonly groups: Group[] = [];
  #topology: Topology;
  readonly #maxGroupSize: number;
  readonly #firstGroupId: number;
  readonly #keepsTips: boolean;
  #cutter: PatchCutter;
  #scratch: Int32Array;

  constructor(
    topology: Topology,
    maxGroupSize: number,
    {firstGroupId, keepsTips}: Pick<Chunk, 'firstGroupId' | 'keepsTips'>
  ) {
    this.#topology = topology;
    this.#maxGroupSize = maxGroupSize;
    this.#firstGroupId = firstGroupId;
    this.#keepsTips = keepsTips;
    this.#cutter = new PatchCutter(topology.vertices);
    this.#scratch = new Int32Array(topology.sites.length);
  }

  /** Adds as many levels as a chunk's border allows, and returns the coarsest. */
  addLevels(finest: Cluster[]): Cluster[] {
    let clusters = finest;
    for (let round = 0; round < LEVELS_PER_CHUNK; round++) {
      const coarser = clusters.length >= FEWEST_CHUNK_CLUSTERS && this.#coarsen(clusters);
      if (!coarser) break;
      clusters = coarser;
    }
    return clusters;
  }

  /** Adds one level to some of a mesh's groups, of which the chunk's border cuts none. */
  addLevel(sets: Cluster[][]): Cluster[] {
    const flags = this.#lockBorders(sets);
    return sets.flatMap(set => (set.length === 1 ? set : this.#reduce(set, flags, Infinity)));
  }

  /** Adds all further levels to clusters, at least one, that make up a whole mesh. */
  complete(finest: Cluster[]): Dag {
    let clusters = finest;
    while (clusters.length > 1 || triangleCountOf(clusters) > ROOT_TRIANGLES) {
      clusters = this.#coarsen(clusters) ?? this.#coarsenSoup(clusters);
    }
    return {groups: this.groups, root: clusters[0]};
  }

  /**
   * One round. Clusters whose group cannot be reduced yet come back, to be grouped afresh.
   * Returns nothing if that is all of them.
   */
  #coarsen(clusters: Cluster[]): Cluster[] | undefined {
    const before = this.groups.length;
    this.#takeInMovedVertices();
    const sets = partition(clusters, this.#topology.sites, this.#maxGroupSize, this.#scratch);
    const flags = sets.length > 1 ? this.#lockBorders(sets) : this.#topology.flags;
    // A cluster halved alone would soon have a far larger error than the rest, and pass it on.
    const isStray = (set: Cluster[]) => set.length === 1 && sets.length > 1;
    const coarser = sets.flatMap(set => (isStray(set) ? set : this.#reduce(set, flags)));
    return this.groups.length > before ? coarser : undefined;
  }

  /** Where every vertex is on a border, there is no surface that could crack. */
  #coarsenSoup(clusters: Cluster[]): Cluster[] {
    const singles = clusters.map(cluster => [cluster]);
    return packSpatially(singles, this.#maxGroupSize).flatMap(set =>
      this.#reduce(set, this.#topology.flags)
    );
  }

  #takeInMovedVertices(): void {
    const {vertices, sites, border} = this.#topology;
    if (vertices.count === sites.length) return;
    this.#topology = topologyOf(vertices, border);
    this.#cutter = new PatchCutter(vertices);
    this.#scratch = new Int32Array(vertices.count);
  }

  /** For each of a patch's vertices, its first at the same position. */
  #localSites({vertices}: Patch): Uint32Array {
    const {sites} = this.#topology;
    const firstAt = this.#scratch;
    for (let local = vertices.length - 1; local >= 0; local--)
      firstAt[sites[vertices[local]]] = local;
    const localSites = new Uint32Array(vertices.length);
    for (let local = 0; local < vertices.length; local++)
      localSites[local] = firstAt[sites[vertices[local]]];
    return localSites;
  }

  #lockBorders(sets: Cluster[][]): Uint8Array {
    const {sites} = this.#topology;
    const flags = this.#topology.flags.slice();
    const owners = this.#scratch.fill(-1);
    for (const [index, set] of sets.entries()) {
      for (const cluster of set) claimSites(cluster, index, sites, owners, flags);
    }
    return flags;
  }

  /** In sites, since only they have flags. */
  #chunkBorderLength({vertices}: Patch): number {
    const {flags} = this.#topology;
    let length = 0;
    for (let at = 0; at < vertices.length; at++) length += flags[vertices[at]] & VERTEX_LOCKED;
    return length;
  }

  #reduce(
    clusters: Cluster[],
    siteFlags: Uint8Array,
    longestBorder = LONGEST_CHUNK_BORDER
  ): Cluster[] {
    const {sites, vertices} = this.#topology;
    const patch = this.#cutter.ofClusters(clusters);
    if (this.#chunkBorderLength(patch) > longestBorder * patch.primitives.length) return clusters;
    const flags = flagsOf(patch, sites, siteFlags);
    const target = Math.max(patch.primitives.length >> 1, FEWEST_TRIANGLES);
    const collapsed = simplify(patch, vertices, flags, target);
    if (!collapsed) return clusters;
    const localSites = this.#localSites(patch);
    const aggregate = Aggregate.of(patch, localSites, flags);
    const simplified = aggregate?.thinEvenly(collapsed) ?? collapsed;
    // A thicket loses whole leaves on purpose.
    const keepsTips = this.#keepsTips && !aggregate?.isThicket;
    const error = keepsTips ? errorWithLostTips(patch, localSites, simplified) : simplified.error;
    const margin = aggregate?.restoreArea(simplified, vertices) ?? 0;

    const inherited = Math.max(...clusters.map(({source}) => source?.error ?? LEAST_ERROR));
    const group: Group = {
      id: this.#firstGroupId + this.groups.length,
      clusters,
      parents: splitPatch(patch, simplified.indices, vertices),
      level: 1 + Math.max(...clusters.map(({source}) => source?.level ?? 0)),
      // Each step's error is measured from the step before, and they seldom point the same way.
      error: Math.hypot(inherited * ROUNDING_MARGIN, error, margin),
      sphere: enclosingSphere(clusters.map(({source, box}) => source?.sphere ?? sphereOfBox(box)))
    };
    for (const parent of group.parents) parent.source = group;
    this.groups.push(group);
    return group.parents;
  }
}
