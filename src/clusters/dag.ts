// Karis, Stubbe and Wihlidal, "A Deep Dive into Nanite Virtualized Geometry", 2021: group, simplify
// with the group's border locked, split, and repeat with fresh groups.

import {type Cluster, type Group, triangleCountOf} from './cluster.ts';
import {packSpatially, partition} from './partition.ts';
import {PatchCutter} from './patch.ts';
import type {QuantizedMesh} from './quantize.ts';
import {simplify, VERTEX_LOCKED, VERTEX_PROTECTED} from './simplify.ts';
import {splitMesh, splitPatch} from './split.ts';
import {enclosingSphere, ROUNDING_MARGIN, sphereOfBox} from './volumes.ts';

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

/** Marks the sites where texture coordinates are discontinuous. */
function findSeams({vertices: {data, stride, streams}, sites}: QuantizedMesh): Uint8Array {
  const flags = new Uint8Array(sites.length);
  for (const {name, column} of streams) {
    if (name !== 'uv0' && name !== 'uv1') continue;
    for (let vertex = 0; vertex < sites.length; vertex++) {
      const own = vertex * stride + column;
      const other = sites[vertex] * stride + column;
      if (data[own] === data[other] && data[own + 1] === data[other + 1]) continue;
      flags[sites[vertex]] = VERTEX_PROTECTED;
    }
  }
  return flags;
}

class DagBuilder {
  readonly groups: Group[] = [];
  readonly cutter: PatchCutter;
  readonly #mesh: QuantizedMesh;
  readonly #maxGroupSize: number;
  readonly #seams: Uint8Array;
  readonly #scratch: Int32Array;

  constructor(mesh: QuantizedMesh, maxGroupSize: number) {
    this.#mesh = mesh;
    this.#maxGroupSize = maxGroupSize;
    this.cutter = new PatchCutter(mesh.vertices);
    this.#seams = findSeams(mesh);
    this.#scratch = new Int32Array(mesh.sites.length);
  }

  /** One round. Clusters whose group cannot be reduced yet come back, to be grouped afresh. */
  coarsen(clusters: Cluster[]): Cluster[] {
    const before = this.groups.length;
    const sets = partition(clusters, this.#mesh.sites, this.#maxGroupSize, this.#scratch);
    const flags = this.#lockBorders(sets);
    // A cluster halved alone would soon have a far larger error than the rest, and pass it on.
    const isStray = (set: Cluster[]) => set.length === 1 && sets.length > 1;
    const coarser = sets.flatMap(set => (isStray(set) ? set : this.#reduce(set, flags)));
    if (this.groups.length > before) return coarser;

    // Every vertex is on a border. This is a soup, with no surface that could crack.
    const singles = clusters.map(cluster => [cluster]);
    return packSpatially(singles, this.#maxGroupSize).flatMap(set =>
      this.#reduce(set, this.#seams)
    );
  }

  #lockBorders(sets: Cluster[][]): Uint8Array {
    const {sites} = this.#mesh;
    const flags = this.#seams.slice();
    const owners = this.#scratch.fill(-1);
    for (const [index, set] of sets.entries()) {
      for (const {vertices} of set) {
        for (let at = 0; at < vertices.length; at++) {
          const site = sites[vertices[at]];
          if (owners[site] >= 0 && owners[site] !== index) flags[site] |= VERTEX_LOCKED;
          owners[site] = index;
        }
      }
    }
    return flags;
  }

  #reduce(clusters: Cluster[], siteFlags: Uint8Array): Cluster[] {
    const {sites, vertices} = this.#mesh;
    const patch = this.cutter.ofClusters(clusters);
    const flags = new Uint8Array(patch.vertices.length);
    for (let at = 0; at < flags.length; at++) flags[at] = siteFlags[sites[patch.vertices[at]]];
    const target = Math.max(patch.primitives.length >> 1, FEWEST_TRIANGLES);
    const simplified = simplify(patch, vertices, flags, target);
    if (!simplified) return clusters;

    const inherited = Math.max(...clusters.map(({source}) => source?.error ?? LEAST_ERROR));
    const group: Group = {
      clusters,
      parents: splitPatch(patch, simplified.indices, vertices),
      level: 1 + Math.max(...clusters.map(({source}) => source?.level ?? 0)),
      // Each step's error is measured from the step before, and they seldom point the same way.
      error: Math.hypot(inherited * ROUNDING_MARGIN, simplified.error),
      sphere: enclosingSphere(clusters.map(({source, box}) => source?.sphere ?? sphereOfBox(box)))
    };
    for (const parent of group.parents) parent.source = group;
    this.groups.push(group);
    return group.parents;
  }
}

/** Builds the levels of a mesh that has at least one triangle. */
export function buildDag(mesh: QuantizedMesh, maxGroupSize: number): Dag {
  const builder = new DagBuilder(mesh, maxGroupSize);
  let clusters = splitMesh(mesh, builder.cutter);
  while (clusters.length > 1 || triangleCountOf(clusters) > ROOT_TRIANGLES) {
    clusters = builder.coarsen(clusters);
  }
  return {groups: builder.groups, root: clusters[0]};
}
