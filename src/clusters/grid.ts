// Positions snap to a power-of-two grid before anything else, so clusters that share a vertex
// share it exactly, and meshes that meet on a coarser grid's points meet on finer ones too.

import {faceNormal, type SourceMesh, sampledTriangle} from './source-mesh.ts';
import type {Steps} from './steps.ts';
import type {Box} from './volumes.ts';

export interface Grid {
  origin: readonly [number, number, number];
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
/** Tessellated CAD has slivers; a scan's edges, but for a few, stay within this factor of its median. */
const SCAN_EDGE_SPREAD = 12;

function powerOfTwoBelow(value: number): number {
  return 2 ** Math.floor(Math.log2(value));
}

export function powerOfTwoAbove(value: number): number {
  return 2 ** Math.ceil(Math.log2(value));
}

/** Writes a vertex's grid coordinates. */
export function snap(
  {origin, step}: Grid,
  positions: SourceMesh['positions'],
  vertex: number,
  target: Int32Array | Float32Array,
  at: number
): void {
  const scale = 1 / step;
  target[at] = Math.floor((positions[vertex * 3] - origin[0]) * scale + 0.5);
  target[at + 1] = Math.floor((positions[vertex * 3 + 1] - origin[1]) * scale + 0.5);
  target[at + 2] = Math.floor((positions[vertex * 3 + 2] - origin[2]) * scale + 0.5);
}

function edgeLengths({positions, indices}: SourceMesh, triangles: number[]): Float64Array {
  const lengths = new Float64Array(triangles.length * 3);
  let count = 0;
  for (let edge = 0; edge < lengths.length; edge++) {
    const first = triangles[Math.floor(edge / 3)] * 3;
    const from = indices[first + (edge % 3)] * 3;
    const to = indices[first + ((edge + 1) % 3)] * 3;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++)
      squared += (positions[to + axis] - positions[from + axis]) ** 2;
    if (squared > 0) lengths[count++] = Math.sqrt(squared);
  }
  return lengths.subarray(0, count);
}

function countUnder(values: Float64Array, limit: number): number {
  let count = 0;
  for (let at = 0; at < values.length; at++) count += +(values[at] < limit);
  return count;
}

function hasFlatFaces(mesh: SourceMesh, triangles: number[]): boolean {
  const normal = new Float64Array(3);
  const areaByFacing = new Map<number, number>();
  let total = 0;
  for (const triangle of triangles) {
    const area = faceNormal(mesh, triangle, normal);
    const facing = normal.reduce((key, value) => key * 8192 + Math.round((value / area) * 2048), 0);
    areaByFacing.set(facing, (areaByFacing.get(facing) ?? 0) + area);
    total += area;
  }
  return Math.max(...areaByFacing.values()) > FLAT_SHARE * total;
}

function* defaultStep(mesh: SourceMesh, extent: number): Steps<number> {
  const triangleCount = mesh.indices.length / 3;
  const triangles = Array.from({length: Math.min(triangleCount, SAMPLES)}, (_, sample) =>
    sampledTriangle(sample, SAMPLES, triangleCount)
  );
  const edges = edgeLengths(mesh, triangles);
  const fineStep = extent / FINE_STEPS;
  const mayBeScan = triangleCount >= SMALLEST_SCAN;
  // Most meshes are spared the sort.
  if (!mayBeScan && countUnder(edges, STEPS_PER_EDGE * fineStep) <= edges.length >> 1)
    return fineStep;
  edges.sort();
  yield;
  const median = edges[edges.length >> 1] ?? extent;
  const isScan =
    mayBeScan &&
    edges[Math.floor(edges.length * 0.99)] < SCAN_EDGE_SPREAD * median &&
    edges[Math.floor(edges.length * 0.1)] > median / SCAN_EDGE_SPREAD &&
    !hasFlatFaces(mesh, triangles);
  return Math.min(median / STEPS_PER_EDGE, isScan ? Infinity : fineStep);
}

/** @param box Around the vertices that triangles use. */
export function* chooseGrid(mesh: SourceMesh, box: Box, positionPrecision?: number): Steps<Grid> {
  const [min, max] = [box.slice(0, 3), box.slice(3)];
  const extent = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
  if (!(extent > 0)) return {origin: [0, 0, 0], step: 1};

  // The origin stays 0 unless the mesh lies far from it, so that neighbours round alike on the GPU.
  const cell = powerOfTwoAbove(4 * extent);
  const [x, y, z] = min.map((low, axis) => Math.round((low + max[axis]) / 2 / cell) * cell + 0);
  const step = powerOfTwoBelow(positionPrecision ?? (yield* defaultStep(mesh, extent)));
  return {origin: [x, y, z], step: Math.max(step, cell / LARGEST_COORDINATE)};
}
