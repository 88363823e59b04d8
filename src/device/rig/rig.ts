// A rig is a built mesh that has been tied back to its source, so that poses and attributes can
// change under it.

import {decodeCluster} from '../../clusters/decode.ts';
import {ALWAYS_REFINED, type ClusterMesh} from '../../clusters/format.ts';
import {mapInSteps, type Steps} from '../../clusters/steps.ts';
import {ROUNDING_MARGIN} from '../../clusters/volumes.ts';
import {gather} from '../../objects/geometry/attributes.ts';
import type {Shape, TriangleMesh} from '../../objects/geometry/mesh.ts';
import type {Topology} from '../../objects/geometry/primitive-list.ts';
import {branchesByHeight, isCluster, type OutlineEntry, outlineOf} from './outline.ts';
import {addProbes} from './probes.ts';
import {VertexTracer} from './trace-vertices.ts';
import {type Places, packDirections, widenPages} from './widen.ts';

export interface RigNeeds {
  /** Whether kernels are to rewrite its vertices. */
  deforms: boolean;
  /** Whether shaders are to read attributes from tables, through its corners. */
  hasFields: boolean;
}

interface RigEntry extends OutlineEntry {
  /** Of a cluster. */
  vertices: Uint32Array;
  /** These are of a group. The error is on the grid of `clusters`. */
  probes: Uint32Array;
  restError: number;
}

export interface Rig {
  /** Widened, in the rest pose. */
  clusters: ClusterMesh;
  /** The mesh that it was built from. */
  rest: TriangleMesh;
  /** Empty unless it deforms. */
  entries: (RigEntry & {places: Places})[];
  /** The source's vertices are followed by those that coarse levels moved, each an offset from an anchor. */
  anchors: Uint32Array;
  offsets: Float64Array;
  /** Pairs of source vertices that must keep one position, and one normal. */
  samePoints: Uint32Array;
  sameVertices: Uint32Array;
}

const NO_WORDS = new Uint32Array(0);

/** Lays an array over the source's vertices out over all of a rig's. It may come back as it is. */
export function overRig<Numbers extends Float32Array | Float64Array | Uint32Array>(
  {anchors}: Pick<Rig, 'anchors'>,
  values: Numbers,
  size: number
): Numbers {
  if (anchors.length === 0) return values;
  const count = values.length / size;
  return gather(values, size, count + anchors.length, vertex =>
    vertex < count ? vertex : anchors[vertex - count]
  );
}

/** Where a shape puts each of a rig's vertices. */
export function positionsOverRig(
  {anchors, offsets, samePoints}: Pick<Rig, 'anchors' | 'offsets' | 'samePoints'>,
  {positions}: Shape
): Float64Array {
  const points = new Float64Array(positions.length + offsets.length);
  points.set(positions);
  // The triangles between these were dropped, so a hair between them would be a crack.
  for (let at = 0; at < samePoints.length; at += 2) {
    for (let axis = 0; axis < 3; axis++)
      points[samePoints[at] * 3 + axis] = positions[samePoints[at + 1] * 3 + axis];
  }
  for (let at = 0; at < offsets.length; at++) {
    points[positions.length + at] =
      positions[anchors[Math.floor(at / 3)] * 3 + (at % 3)] + offsets[at];
  }
  return points;
}

/** The corner of the list of primitives for a place in a mesh's `indices`. */
function listCorner(
  {indices, primitiveIds}: TriangleMesh,
  {corners, cornersEach, cornerOfVertex}: Topology,
  at: number
): number {
  if (cornerOfVertex) return cornerOfVertex[indices[at]];
  const triangle = Math.floor(at / 3);
  return corners.indexOf(indices[at], (primitiveIds?.[triangle] ?? triangle) * cornersEach);
}

/** Finds each group's probes, and returns their reaches. */
function probeGroups(
  entries: RigEntry[],
  points: Float64Array,
  trianglesOf: (entry: number) => Uint8Array
): Steps<number[]> {
  const lastGroupOf = new Int32Array(points.length / 3).fill(-1);
  return mapInSteps(entries, (entry, group) => {
    if (entry.parents.length === 0) return 0;
    const triangles = new Uint32Array(
      entry.parents.reduce((sum, parent) => sum + trianglesOf(parent).length, 0)
    );
    let at = 0;
    for (const parent of entry.parents) {
      const {vertices} = entries[parent];
      for (const local of trianglesOf(parent)) triangles[at++] = vertices[local];
      for (const vertex of vertices) lastGroupOf[vertex] = group;
    }
    const lost: number[] = [];
    for (const part of entry.parts) {
      for (const vertex of entries[part].vertices) {
        if (lastGroupOf[vertex] !== group) lost.push(vertex);
        lastGroupOf[vertex] = group;
      }
    }
    const probes: number[] = [];
    const reach = addProbes(probes, points, lost, triangles);
    entry.probes = Uint32Array.from(probes);
    return reach;
  });
}

/**
 * Sets each group's error, and returns each branch's. A field may change to anything, so no level that
 * carries one is better than the distance over which it blurs the field.
 */
function settleErrors(entries: RigEntry[], floorOf: (group: number) => number): number[] {
  const errors = entries.map(() => 0);
  for (const index of branchesByHeight(entries)) {
    const entry = entries[index];
    const own = entry.parents.reduce(
      (most, parent) => Math.max(most, entries[parent].record.error),
      floorOf(index)
    );
    entry.restError = own;
    errors[index] = entry.parts.reduce(
      (most, part) => Math.max(most, errors[entries[part].source] * ROUNDING_MARGIN),
      own
    );
  }
  return errors;
}

/** @param clusters Built from `rest`, or sketched from it. */
export function* buildRig(
  clusters: ClusterMesh,
  rest: TriangleMesh,
  topology: Topology,
  {deforms, hasFields}: RigNeeds
): Steps<Rig> {
  const entries = outlineOf(clusters).map(
    (entry): RigEntry => ({...entry, vertices: NO_WORDS, probes: NO_WORDS, restError: 0})
  );
  const drawn = entries.filter(isCluster);
  const decoded = yield* mapInSteps(drawn, ({record}) => decodeCluster(clusters, record));
  const tracer = new VertexTracer(rest, clusters, decoded);
  const traced = yield* mapInSteps(drawn, ({record}, place) =>
    tracer.traceNext(decoded[place], record.level === 0)
  );
  const placeOf = new Map(drawn.map((entry, place) => [entry, place]));
  const decodedOf = (entry: number) => decoded[placeOf.get(entries[entry]) as number];
  for (const [place, entry] of drawn.entries()) entry.vertices = traced[place].vertices;

  // With ids of its own, a build has merged nothing.
  const isSeparated = decoded[0].vertexIds !== undefined;
  const ties = {
    anchors: Uint32Array.from(tracer.anchors),
    offsets: Float64Array.from(tracer.offsets),
    samePoints: isSeparated ? NO_WORDS : Uint32Array.from(tracer.samePoints),
    sameVertices: Uint32Array.from(tracer.sameVertices)
  };
  const reaches = yield* probeGroups(
    entries,
    positionsOverRig(ties, rest),
    entry => decodedOf(entry).indices
  );
  const errors = settleErrors(entries, group => (hasFields ? reaches[group] / clusters.step : 0));

  const normals =
    deforms && rest.normals ? overRig(ties, packDirections(rest.normals, 3), 1) : undefined;
  const tangents =
    deforms && rest.tangents ? overRig(ties, packDirections(rest.tangents, 4), 1) : undefined;
  const {pages, places} = yield* widenPages(
    clusters,
    entries,
    entry => {
      const {vertices, corners} = traced[placeOf.get(entries[entry]) as number];
      return {
        decoded: decodedOf(entry),
        vertexIds: deforms ? vertices : undefined,
        normals: normals && vertices.map(vertex => normals[vertex]),
        tangents: tangents && vertices.map(vertex => tangents[vertex]),
        corners: hasFields ? corners.map(at => listCorner(rest, topology, at)) : undefined
      };
    },
    entry => {
      const {record, source} = entries[entry];
      return record.error >= Math.fround(ALWAYS_REFINED) ? record.error : errors[source];
    }
  );
  const placed = deforms ? entries.map((entry, index) => ({...entry, places: places[index]})) : [];
  return {clusters: {...clusters, pages}, rest, entries: placed, ...ties};
}
