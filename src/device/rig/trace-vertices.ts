// Finds the source vertex behind each vertex of a built mesh's clusters, so that the mesh can deform
// without being built again. Simplification only drops vertices, so nearly all are found by position.

import type {DecodedCluster} from '../../clusters/decode.ts';
import {type Grid, snap} from '../../clusters/grid.ts';
import {weld} from '../../clusters/weld.ts';
import type {TriangleMesh} from '../../objects/geometry/mesh.ts';

/** A cluster in the terms of its source mesh. */
export interface TracedCluster {
  /** For each vertex, one of the source's or, past those, a moved one. */
  vertices: Uint32Array;
  /** For each corner, a place in the source's `indices`: at full detail, the very same corner. */
  corners: Uint32Array;
}

const NONE = 0xffffffff;
/** Up to this many corners, a primitive's own are searched. */
const SMALL_PRIMITIVE_CORNERS = 6;
/** Where more vertices than this share a point, the rest are not tried. */
const MOST_TWINS = 64;
/** No grid reaches this. */
const OFF_THE_GRID = 2 ** 31 - 1;

/** Where each primitive's corners begin in `indices`, and the last one's end. */
function primitiveStarts({indices, primitiveIds}: TriangleMesh): Uint32Array {
  const triangleCount = indices.length / 3;
  const starts = new Uint32Array((primitiveIds?.at(-1) ?? triangleCount - 1) + 2);
  for (let triangle = 0; triangle < triangleCount; triangle++)
    starts[(primitiveIds?.[triangle] ?? triangle) + 1] += 3;
  for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
  return starts;
}

export class VertexTracer {
  /** For each vertex that a coarse level has moved: the source vertex that it follows, and at what offset. */
  readonly anchors: number[] = [];
  readonly offsets: number[] = [];
  /** Pairs of source vertices that the build took for one point, and for one vertex. */
  readonly samePoints: number[] = [];
  readonly sameVertices: number[] = [];
  readonly #mesh: TriangleMesh;
  readonly #vertexCount: number;
  readonly #starts: Uint32Array;
  /** A place in `indices` for each vertex. */
  readonly #cornerOf: Uint32Array;
  /** For the source's vertices and then the clusters', the first of them on the same grid point. */
  readonly #points: Uint32Array;
  readonly #nextTwin: Uint32Array;
  /** Where the next cluster's vertices are among the points. */
  #row: number;
  readonly #movedVertices = new Map<string, number>();

  constructor(mesh: TriangleMesh, grid: Grid, clusters: readonly DecodedCluster[]) {
    const {indices, positions} = mesh;
    this.#mesh = mesh;
    this.#vertexCount = positions.length / 3;
    this.#starts = primitiveStarts(mesh);
    this.#cornerOf = new Uint32Array(this.#vertexCount).fill(NONE);
    for (let corner = 0; corner < indices.length; corner++)
      this.#cornerOf[indices[corner]] = corner;
    this.#points = this.#findPoints(grid, clusters);
    this.#nextTwin = new Uint32Array(this.#vertexCount).fill(NONE);
    for (let vertex = 0; vertex < this.#vertexCount; vertex++) {
      const first = this.#points[vertex];
      if (first === vertex) continue;
      this.#nextTwin[vertex] = this.#nextTwin[first];
      this.#nextTwin[first] = vertex;
      this.samePoints.push(vertex, first);
    }
    this.#row = this.#vertexCount;
  }

  /**
   * Call it for each of the clusters, in their order.
   *
   * @param isFullDetail Whether its triangles are the source's own.
   */
  traceNext(cluster: DecodedCluster, isFullDetail: boolean): TracedCluster {
    const points = this.#points.subarray(this.#row, this.#row + cluster.positions.length / 3);
    this.#row += points.length;
    const {indices, vertexIds} = cluster;
    const vertices = new Uint32Array(points.length).fill(NONE);
    const corners = new Uint32Array(indices.length);
    for (let at = 0; at < indices.length; at++) {
      const local = indices[at];
      const primitive = (cluster.primitiveIds as Uint32Array)[Math.floor(at / 3)];
      const point = vertexIds ? this.#points[vertexIds[local]] : points[local];
      corners[at] =
        point < this.#vertexCount
          ? this.#cornerAt(point, primitive, cluster, local)
          : this.#nearestCorner(primitive, cluster.positions, local);
      const source = vertexIds?.[local] ?? this.#mesh.indices[corners[at]];
      if (vertices[local] === NONE) {
        const isMoved = this.#points[source] !== points[local];
        vertices[local] = isMoved
          ? this.#movedVertex(source, points[local], cluster, local)
          : source;
      } else if (isFullDetail && vertices[local] !== source) {
        this.sameVertices.push(source, vertices[local]);
      }
    }
    return {vertices, corners};
  }

  #findPoints(grid: Grid, clusters: readonly DecodedCluster[]): Uint32Array {
    const length = clusters.reduce(
      (sum, {positions}) => sum + positions.length,
      this.#vertexCount * 3
    );
    const rows = new Int32Array(length);
    let at = 0;
    for (let vertex = 0; vertex < this.#vertexCount; vertex++, at += 3) {
      if (this.#cornerOf[vertex] === NONE) rows.set([OFF_THE_GRID, vertex], at);
      else snap(grid, this.#mesh.positions, vertex, rows, at);
    }
    for (const {positions} of clusters) {
      for (let vertex = 0; vertex < positions.length / 3; vertex++, at += 3)
        snap(grid, positions, vertex, rows, at);
    }
    return weld(rows, 3, 3, length / 3);
  }

  /** A corner on a grid point: the primitive's own if it has one, else the one with the likest normal. */
  #cornerAt(point: number, primitive: number, {normals}: DecodedCluster, local: number): number {
    const mesh = this.#mesh;
    const start = this.#starts[primitive];
    const end = this.#starts[primitive + 1];
    for (let corner = start; corner < end && end - start <= SMALL_PRIMITIVE_CORNERS; corner++) {
      if (this.#points[mesh.indices[corner]] === point) return corner;
    }
    let best = NONE;
    let bestScore = -Infinity;
    for (
      let twin = point, tries = 0;
      twin !== NONE && tries < MOST_TWINS;
      twin = this.#nextTwin[twin], tries++
    ) {
      const corner = this.#cornerOf[twin];
      let score = corner >= start && corner < end ? 2 : 0;
      for (let axis = 0; normals && mesh.normals && axis < 3; axis++) {
        score += normals[local * 3 + axis] * mesh.normals[twin * 3 + axis];
      }
      if (score <= bestScore) continue;
      best = corner;
      bestScore = score;
    }
    return best;
  }

  #nearestCorner(primitive: number, positions: Float64Array, local: number): number {
    const mesh = this.#mesh;
    let nearest = this.#starts[primitive];
    let least = Infinity;
    for (let corner = nearest; corner < this.#starts[primitive + 1]; corner++) {
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        squared +=
          (mesh.positions[mesh.indices[corner] * 3 + axis] - positions[local * 3 + axis]) ** 2;
      }
      if (squared >= least) continue;
      nearest = corner;
      least = squared;
    }
    return nearest;
  }

  /** Clusters that share a moved vertex get the same one, or they would part. */
  #movedVertex(
    source: number,
    point: number,
    {positions, vertexIds}: DecodedCluster,
    local: number
  ): number {
    const key = `${point} ${vertexIds?.[local]}`;
    const known = this.#movedVertices.get(key);
    if (known !== undefined) return known;
    for (let axis = 0; axis < 3; axis++) {
      this.offsets.push(positions[local * 3 + axis] - this.#mesh.positions[source * 3 + axis]);
    }
    const vertex = this.#vertexCount + this.anchors.push(source) - 1;
    this.#movedVertices.set(key, vertex);
    return vertex;
  }
}
