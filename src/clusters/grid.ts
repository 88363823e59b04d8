// Positions snap to a power-of-two grid before anything else, so clusters that share a vertex
// share it exactly, and meshes that meet on a coarser grid's points meet on finer ones too.

import {faceNormal, type SourceMesh} from './source-mesh.ts';

export interface Grid {
  origin: [number, number, number];
  step: number;
}

/** Grid steps along the median edge, at least. */
const STEPS_PER_EDGE = 16;
/** Grid steps across a mesh that is not a scan, at least. */
const FINE_STEPS = 2 ** 21;
/** Keeps coordinates and their differences within 31 bits. */
const LARGEST_COORDINATE = 2 ** 29;
/** Below this, a fine grid costs too few bytes to matter. */
const SMALLEST_SCAN = 100_000;
const SAMPLES = 4096;
/** A mesh with this share of its area facing exactly one way has flat, made faces. */
const FLAT_SHARE = 0.02;
/** Tessellated CAD has slivers; a scan's longest edges stay within this factor of its median. */
const SCAN_EDGE_SPREAD = 12;

export function powerOfTwoBelow(value: number): number {
  return 2 ** Math.floor(Math.log2(value));
}

export function powerOfTwoAbove(value: number): number {
  return 2 ** Math.ceil(Math.log2(value));
}

/** Evenly spread triangles, in a stride that does not lock on to a regular mesh's rows. */
function sampleTriangles(count: number): number[] {
  if (count <= SAMPLES) return Array.from({length: count}, (_, triangle) => triangle);
  const goldenRatio = (Math.sqrt(5) - 1) / 2;
  return Array.from({length: SAMPLES}, (_, i) => Math.floor(((i * goldenRatio) % 1) * count));
}

function sortedEdgeLengths({positions, indices}: SourceMesh, triangles: number[]): Float64Array {
  const lengths = new Float64Array(triangles.length * 3);
  for (let edge = 0; edge < lengths.length; edge++) {
    const first = triangles[Math.floor(edge / 3)] * 3;
    const from = indices[first + (edge % 3)] * 3;
    const to = indices[first + ((edge + 1) % 3)] * 3;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++)
      squared += (positions[to + axis] - positions[from + axis]) ** 2;
    lengths[edge] = Math.sqrt(squared);
  }
  return lengths.filter(length => length > 0).sort();
}

function hasFlatFaces(mesh: SourceMesh, triangles: number[]): boolean {
  const normal = new Float64Array(3);
  const areaByFacing = new Map<string, number>();
  let total = 0;
  for (const triangle of triangles) {
    const area = faceNormal(mesh, triangle, normal);
    const facing = normal.map(component => Math.round((component / area) * 2048)).join();
    areaByFacing.set(facing, (areaByFacing.get(facing) ?? 0) + area);
    total += area;
  }
  return Math.max(...areaByFacing.values()) > FLAT_SHARE * total;
}

function defaultStep(mesh: SourceMesh, extent: number): number {
  const triangleCount = mesh.indices.length / 3;
  const triangles = sampleTriangles(triangleCount);
  const edges = sortedEdgeLengths(mesh, triangles);
  const median = edges[edges.length >> 1] ?? extent;
  const isScan =
    triangleCount >= SMALLEST_SCAN &&
    edges[Math.floor(edges.length * 0.99)] < SCAN_EDGE_SPREAD * median &&
    !hasFlatFaces(mesh, triangles);
  return Math.min(median / STEPS_PER_EDGE, isScan ? Infinity : extent / FINE_STEPS);
}

export function chooseGrid(mesh: SourceMesh, positionPrecision?: number): Grid {
  const {positions, indices} = mesh;
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (let corner = 0; corner < indices.length; corner++) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[indices[corner] * 3 + axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  const extent = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
  if (!(extent > 0)) return {origin: [0, 0, 0], step: 1};

  // The origin stays 0 unless the mesh lies far from it, so that neighbours round alike on the GPU.
  const cell = powerOfTwoAbove(4 * extent);
  const [x, y, z] = min.map((low, axis) => Math.round((low + max[axis]) / 2 / cell) * cell + 0);
  const step = powerOfTwoBelow(positionPrecision ?? defaultStep(mesh, extent));
  return {origin: [x, y, z], step: Math.max(step, cell / LARGEST_COORDINATE)};
}
