// Splits triangles into clusters by median cuts, which leave every cluster nearly full.

import type {Cluster} from './cluster.ts';
import {MAX_CLUSTER_TRIANGLES, MAX_CLUSTER_VERTICES} from './format.ts';
import type {Patch} from './patch.ts';
import {countingTo} from './point-order.ts';
import {splitSpatially} from './spatial-split.ts';
import type {VertexTable} from './vertex-table.ts';
import {boxOfRows} from './volumes.ts';
import {NEXT_CORNER, TRIANGLE_OF_CORNER, walkTriangles} from './walk.ts';

/** Triangles whose indices count into `vertices`, which are rows of the vertex table. */
export type Triangles = Omit<Patch, 'positions'>;

/** The vertices a triangle that a cluster has beyond its mesh's, since its border is repeated. */
const BORDER_VERTICES = 0.15;
/** Triangles less than a sample has room for, so that clusters like it seldom overflow. */
const STRIP_ALLOWANCE = 6;
/** This many triangles fit even if they share no vertex. */
const SMALLEST_SIZE = Math.floor(MAX_CLUSTER_VERTICES / 3);

/** Of the cluster being made: its corners and vertices before they are put in order. */
const draftCorners = new Uint8Array(3 * MAX_CLUSTER_TRIANGLES);
const draftVertices = new Uint32Array(3 * MAX_CLUSTER_TRIANGLES);
const finalPlusOne = new Uint8Array(MAX_CLUSTER_VERTICES);
const entries = new Uint16Array(MAX_CLUSTER_TRIANGLES);

/** Writes the draft's corners in the order of `entries`, and fills `finalPlusOne` to match. */
function renumberAlongWalk(corners: Uint8Array): void {
  const numbers = finalPlusOne.fill(0);
  const drafts = draftCorners;
  const next = NEXT_CORNER;
  let used = 0;
  for (let step = 0; 3 * step < corners.length; step++) {
    let corner = entries[step];
    for (let at = 3 * step; at < 3 * step + 3; at++, corner = next[corner]) {
      const draft = drafts[corner];
      const known = numbers[draft];
      const isNew = +(known === 0);
      used += isNew;
      const number = known | (used & -isNew);
      numbers[draft] = number;
      corners[at] = number - 1;
    }
  }
}

class Splitter {
  readonly clusters: Cluster[] = [];
  readonly #mesh: Triangles;
  readonly #table: VertexTable;
  readonly #draftPlusOne: Uint16Array;
  /** The clusters' arrays are cut from these: many small buffers are slow to make. */
  readonly #corners: Uint8Array;
  readonly #primitives: Uint32Array;
  readonly #vertices: Uint32Array;
  #triangleCount = 0;
  #vertexCount = 0;

  constructor(mesh: Triangles, table: VertexTable) {
    this.#mesh = mesh;
    this.#table = table;
    this.#draftPlusOne = new Uint16Array(mesh.vertices.length);
    this.#corners = new Uint8Array(mesh.indices.length);
    this.#primitives = new Uint32Array(mesh.indices.length / 3);
    this.#vertices = new Uint32Array(mesh.indices.length);
  }

  /** Makes one cluster of up to 128 triangles, or several if they have too many vertices. */
  add(triangles: Uint32Array): void {
    const vertexCount = this.#draft(triangles);
    if (vertexCount <= MAX_CLUSTER_VERTICES) {
      this.#finish(triangles, vertexCount);
      return;
    }
    const size = Math.ceil(triangles.length / Math.ceil(vertexCount / MAX_CLUSTER_VERTICES));
    for (const part of splitSpatially(centersOf(this.#mesh, this.#table, triangles), size)) {
      this.add(part.map(index => triangles[index]));
    }
  }

  /** The triangles that clusters have room for, if they have vertices as these triangles do. */
  sizeLike(triangles: Uint32Array): number {
    return Math.floor((triangles.length * MAX_CLUSTER_VERTICES) / this.#draft(triangles));
  }

  /** Numbers the triangles' vertices, and returns how many there are. */
  #draft(triangles: Uint32Array): number {
    const {indices} = this.#mesh;
    const draftPlusOne = this.#draftPlusOne;
    const vertices = draftVertices;
    const corners = draftCorners;
    let count = 0;
    for (let index = 0; index < triangles.length; index++) {
      const first = triangles[index] * 3;
      for (let corner = 0; corner < 3; corner++) {
        const vertex = indices[first + corner];
        // Whether a vertex is new is too irregular to branch on.
        const known = draftPlusOne[vertex];
        const isNew = +(known === 0);
        vertices[count] = vertex;
        count += isNew;
        const number = known | (count & -isNew);
        draftPlusOne[vertex] = number;
        corners[index * 3 + corner] = number - 1;
      }
    }
    for (let at = 0; at < count; at++) draftPlusOne[vertices[at]] = 0;
    return count;
  }

  /** Puts the draft's triangles in the order of a walk, and its vertices in order of first use. */
  #finish(triangles: Uint32Array, vertexCount: number): void {
    const mesh = this.#mesh;
    const first = this.#triangleCount;
    const end = first + triangles.length;
    const corners = this.#corners.subarray(3 * first, 3 * end);
    const primitives = this.#primitives.subarray(first, end);
    const vertices = this.#vertices.subarray(this.#vertexCount, this.#vertexCount + vertexCount);
    this.#triangleCount = end;
    this.#vertexCount += vertexCount;

    walkTriangles(draftCorners, triangles.length, entries);
    for (let step = 0; step < triangles.length; step++) {
      primitives[step] = mesh.primitives[triangles[TRIANGLE_OF_CORNER[entries[step]]]];
    }
    renumberAlongWalk(corners);
    for (let draft = 0; draft < vertexCount; draft++) {
      vertices[finalPlusOne[draft] - 1] = mesh.vertices[draftVertices[draft]];
    }
    const box = boxOfRows(this.#table.data, this.#table.stride, vertices);
    this.clusters.push({vertices, triangles: corners, primitives, box, source: undefined});
  }
}

/** Three times each triangle's centroid, from a corner so that single floats are precise enough. */
function centersOf(
  {vertices, indices}: Triangles,
  {data, stride}: VertexTable,
  triangles: Uint32Array
): Float32Array {
  const centers = new Float32Array(triangles.length * 3);
  const [x, y, z] = data.subarray(vertices[indices[0]] * stride);
  for (let index = 0; index < triangles.length; index++) {
    const a = vertices[indices[triangles[index] * 3]] * stride;
    const b = vertices[indices[triangles[index] * 3 + 1]] * stride;
    const c = vertices[indices[triangles[index] * 3 + 2]] * stride;
    centers[index * 3] = data[a] + data[b] + data[c] - 3 * x;
    centers[index * 3 + 1] = data[a + 1] + data[b + 1] + data[c + 1] - 3 * y;
    centers[index * 3 + 2] = data[a + 2] + data[b + 2] + data[c + 2] - 3 * z;
  }
  return centers;
}

/** The triangles that a cluster of this mesh can be expected to have room for. */
function clusterSizeOf({vertices, indices}: Triangles): number {
  // No count is needed where even all of the vertices would leave room.
  if (vertices.length / (indices.length / 3) + BORDER_VERTICES <= 1) return MAX_CLUSTER_TRIANGLES;
  const isUsed = new Uint8Array(vertices.length);
  for (let corner = 0; corner < indices.length; corner++) isUsed[indices[corner]] = 1;
  let used = 0;
  for (let vertex = 0; vertex < isUsed.length; vertex++) used += isUsed[vertex];
  const isOneCluster = used <= MAX_CLUSTER_VERTICES;
  const perTriangle = isOneCluster ? 1 : Math.min((3 * used) / indices.length + BORDER_VERTICES, 3);
  return Math.min(Math.floor(MAX_CLUSTER_VERTICES / perTriangle), MAX_CLUSTER_TRIANGLES);
}

export function splitTriangles(mesh: Triangles, table: VertexTable): Cluster[] {
  if (mesh.indices.length === 0) return [];
  const splitter = new Splitter(mesh, table);
  const all = countingTo(mesh.indices.length / 3);
  const centers = centersOf(mesh, table, all);
  const partsOf = (size: number) => splitSpatially(centers, size);
  let parts = partsOf(clusterSizeOf(mesh));
  // Slivers are cut into strips, which have more vertices than their mesh lets one expect.
  const sample = parts[parts.length >> 1];
  const size = splitter.sizeLike(sample);
  if (size < sample.length) parts = partsOf(Math.max(size - STRIP_ALLOWANCE, SMALLEST_SIZE));
  for (const part of parts) splitter.add(part);
  return splitter.clusters;
}

/** For each vertex, the primitive of a triangle that uses it. */
function primitivesByVertex({vertices, indices, primitives}: Patch): Uint32Array {
  const primitiveAt = new Uint32Array(vertices.length);
  for (let triangle = 0; triangle < primitives.length; triangle++) {
    const primitive = primitives[triangle];
    primitiveAt[indices[3 * triangle]] = primitive;
    primitiveAt[indices[3 * triangle + 1]] = primitive;
    primitiveAt[indices[3 * triangle + 2]] = primitive;
  }
  return primitiveAt;
}

function atFirstCorners(byVertex: Uint32Array, indices: Uint32Array): Uint32Array {
  const byTriangle = new Uint32Array(indices.length / 3);
  for (let at = 0; at < byTriangle.length; at++) byTriangle[at] = byVertex[indices[3 * at]];
  return byTriangle;
}

/** Splits a simplification of a patch. Each triangle stands for a primitive at its first corner. */
export function splitPatch(patch: Patch, indices: Uint32Array, table: VertexTable): Cluster[] {
  const primitives = atFirstCorners(primitivesByVertex(patch), indices);
  return splitTriangles({vertices: patch.vertices, indices, primitives}, table);
}
