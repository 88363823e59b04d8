// A likeness of a mesh at a cost that does not grow with it. A sample of its triangles marks cells
// of a coarse grid, and the skin of those cells is drawn in to the sampled points, as in Gibson,
// "Constrained Elastic Surface Nets", 1998.

import {buildClustersNow} from './build.ts';
import type {ClusterMesh} from './format.ts';
import {pickRows, type SourceMesh, sampledTriangle} from './source-mesh.ts';

/** Triangles sampled, and further points spread over the large ones, for each cell of a grid's side. */
const SAMPLES_PER_FACE_CELL = 12;
const EXTRA_POINTS_PER_FACE_CELL = 64;
/** A mesh that fills its box gets a coarser grid. */
const MOST_TRIANGLES = 4096;

export interface Extent {
  min: readonly number[];
  max: readonly number[];
}

/** Cubic cells around a mesh, with an empty layer on every side. Positions are in cells. */
class SampleGrid {
  readonly side: number;
  readonly cellSize: number;
  readonly origin: number[];
  /** Steps between neighbouring cells along each axis. */
  readonly strides: number[];
  /** For each cell, the sum of its points and their number. */
  readonly sums: Float32Array;
  /** For each cell, a triangle that touches it. */
  readonly triangles: Uint32Array;
  readonly #corners = new Float64Array(9);
  #extraPoints: number;

  constructor({min, max}: Extent, resolution: number) {
    this.side = resolution + 3;
    this.cellSize = Math.max(...max.map((high, axis) => high - min[axis])) / resolution || 1;
    this.origin = min.map(low => low - 1.5 * this.cellSize);
    this.strides = [1, this.side, this.side ** 2];
    this.sums = new Float32Array(4 * this.side ** 3);
    this.triangles = new Uint32Array(this.side ** 3);
    this.#extraPoints = EXTRA_POINTS_PER_FACE_CELL * resolution ** 2;
  }

  isEmpty(cell: number): boolean {
    return this.sums[cell * 4 + 3] === 0;
  }

  addTriangle({positions, indices}: SourceMesh, triangle: number): void {
    const corners = this.#corners;
    let length = 0;
    for (let at = 0; at < 9; at++) {
      const value = positions[indices[triangle * 3 + Math.floor(at / 3)] * 3 + (at % 3)];
      corners[at] = (value - this.origin[at % 3]) / this.cellSize;
      if (at >= 3) length = Math.max(length, Math.abs(corners[at] - corners[at % 3]));
    }
    const steps = this.#extraPoints > 0 ? Math.floor(2 * length) : 0;
    this.#extraPoints -= (steps * (steps + 3)) / 2;
    for (let u = 0; u <= steps; u++) {
      for (let v = 0; u + v <= steps; v++)
        this.#addPoint(triangle, u / (steps || 1), v / (steps || 1));
    }
  }

  #addPoint(triangle: number, u: number, v: number): void {
    const corners = this.#corners;
    const x = corners[0] * (1 - u - v) + corners[3] * u + corners[6] * v;
    const y = corners[1] * (1 - u - v) + corners[4] * u + corners[7] * v;
    const z = corners[2] * (1 - u - v) + corners[5] * u + corners[8] * v;
    const cell = (x | 0) + this.side * ((y | 0) + this.side * (z | 0));
    this.sums[cell * 4] += x;
    this.sums[cell * 4 + 1] += y;
    this.sums[cell * 4 + 2] += z;
    this.sums[cell * 4 + 3]++;
    this.triangles[cell] = triangle;
  }
}

/** The faces of marked cells that can be reached from outside. A corner is named by the cell above it. */
function skinOf(grid: SampleGrid): {corners: number[]; cells: number[]} {
  const {strides} = grid;
  const skin = {corners: [] as number[], cells: [] as number[]};
  const isReached = new Uint8Array(grid.triangles.length);
  const open = [0];
  const cross = (from: number, axis: number, sign: number) => {
    // A step off the end of a row lands in the empty layer too.
    const cell = from + sign * strides[axis];
    if (cell < 0 || cell >= isReached.length || isReached[cell]) return;
    if (grid.isEmpty(cell)) {
      isReached[cell] = 1;
      open.push(cell);
      return;
    }
    const first = Math.max(from, cell);
    const [u, v] = [strides[(axis + 3 - sign) % 3], strides[(axis + 3 + sign) % 3]];
    skin.corners.push(first, first + u, first + u + v, first, first + u + v, first + v);
    skin.cells.push(cell, cell);
  };
  for (const cell of open) {
    for (let axis = 0; axis < 3; axis++) {
      cross(cell, axis, 1);
      cross(cell, axis, -1);
    }
  }
  return skin;
}

/** Writes the mean of the points in the eight cells at a corner, and returns one of those cells. */
function placeCorner(
  grid: SampleGrid,
  corner: number,
  positions: Float64Array,
  at: number
): number {
  const {sums, strides} = grid;
  let count = 0;
  let marked = 0;
  for (let octant = 0; octant < 8; octant++) {
    const cell =
      corner - (octant & 1) - ((octant >> 1) & 1) * strides[1] - (octant >> 2) * strides[2];
    if (grid.isEmpty(cell)) continue;
    for (let axis = 0; axis < 3; axis++) positions[at + axis] += sums[cell * 4 + axis];
    count += sums[cell * 4 + 3];
    marked = cell;
  }
  for (let axis = 0; axis < 3; axis++) {
    positions[at + axis] = grid.origin[axis] + (positions[at + axis] / count) * grid.cellSize;
  }
  return marked;
}

function sketch(mesh: SourceMesh, extent: Extent, resolution: number): SourceMesh {
  const grid = new SampleGrid(extent, resolution);
  const triangleCount = mesh.indices.length / 3;
  const sampleCount = Math.min(SAMPLES_PER_FACE_CELL * resolution ** 2, triangleCount);
  for (let sample = 0; sample < sampleCount; sample++) {
    grid.addTriangle(mesh, sampledTriangle(sample, sampleCount, triangleCount));
  }
  const {corners, cells} = skinOf(grid);
  if (cells.length > MOST_TRIANGLES) {
    return sketch(
      mesh,
      extent,
      Math.floor(0.95 * resolution * Math.sqrt(MOST_TRIANGLES / cells.length))
    );
  }

  const vertexOf = new Map([...new Set(corners)].map((corner, vertex) => [corner, vertex]));
  const positions = new Float64Array(vertexOf.size * 3);
  const donors = new Uint32Array(vertexOf.size);
  for (const [corner, vertex] of vertexOf) {
    donors[vertex] =
      mesh.indices[3 * grid.triangles[placeCorner(grid, corner, positions, vertex * 3)]];
  }
  const triangles = cells.map(cell => grid.triangles[cell]);
  return {
    positions,
    indices: new Uint32Array(corners.map(corner => vertexOf.get(corner) ?? 0)),
    primitiveIds: new Uint32Array(
      triangles.map(triangle => mesh.primitiveIds?.[triangle] ?? triangle)
    ),
    uv0: mesh.uv0 && pickRows(mesh.uv0, 2, donors),
    uv1: mesh.uv1 && pickRows(mesh.uv1, 2, donors),
    colors: mesh.colors && pickRows(mesh.colors, 4, donors)
  };
}

/**
 * A coarse, flat-shaded version of a valid mesh. `builderReady` must have resolved.
 *
 * @param resolution Cells along the longest side of `extent`, which must hold the mesh.
 */
export function buildStandIn(mesh: SourceMesh, extent: Extent, resolution: number): ClusterMesh {
  return buildClustersNow(sketch(mesh, extent, resolution), {keepCoverage: false});
}
