// Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997, as meshoptimizer
// implements it, with ever blunter fallbacks for the meshes on which edge collapses stall.

import {MeshoptSimplifier, type SimplifierFlags} from 'meshoptimizer/simplifier';
import {decodeOctahedral} from './octahedral.ts';
import type {Patch} from './patch.ts';
import {faceNormal} from './source-mesh.ts';
import type {VertexStream, VertexTable} from './vertex-table.ts';
import {weld} from './weld.ts';

/** meshoptimizer's vertex flags: a locked vertex stays; a protected one moves only along its seam. */
export const VERTEX_LOCKED = 1;
export const VERTEX_PROTECTED = 2;

export interface Simplification {
  indices: Uint32Array;
  /** In grid units. */
  error: number;
}

const NORMAL_WEIGHT = 0.5;
const COLOR_WEIGHT = 1;
/** Keeping more than this share of the triangles is not worth a level. */
const STALLED_SHARE = 0.85;
/** Vertex clustering understates its error, next to edge collapses. */
const SLOPPY_ERROR_FACTOR = 2;
const NO_ERROR_LIMIT = 1e30;
const FLAGS: SimplifierFlags[] = ['ErrorAbsolute', 'Permissive', 'ErrorClamped'];

/** Weighs coordinates so that a texture sliding over the surface counts as the surface moving. */
function uvWeight({vertices, indices}: Patch, {data, stride}: VertexTable, column: number): number {
  let length = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const from = vertices[indices[at]] * stride + column;
    const to = vertices[indices[at + 1]] * stride + column;
    length += Math.abs(data[to] - data[from]) + Math.abs(data[to + 1] - data[from + 1]);
  }
  return length > 0 ? indices.length / 3 / length : 0;
}

function weightsOf(patch: Patch, table: VertexTable, {name, column, step}: VertexStream): number[] {
  if (name === 'normal') return Array(3).fill(NORMAL_WEIGHT);
  if (name === 'color') return Array(4).fill(COLOR_WEIGHT * step);
  return name === 'uv0' || name === 'uv1' ? Array(2).fill(uvWeight(patch, table, column)) : [];
}

function attributesOf(patch: Patch, table: VertexTable) {
  const {vertices} = patch;
  const {data, stride, streams} = table;
  const weightsByStream = streams.map(stream => weightsOf(patch, table, stream));
  const weights = weightsByStream.flat();
  const values = new Float32Array(vertices.length * weights.length);
  let offset = 0;
  for (const [index, {name, column}] of streams.entries()) {
    const size = weightsByStream[index].length;
    const base = vertices[0] * stride + column;
    for (let local = 0; local < vertices.length; local++) {
      const from = vertices[local] * stride + column;
      const to = local * weights.length + offset;
      if (name === 'normal') decodeOctahedral(data, from, values, to);
      else for (let i = 0; i < size; i++) values[to + i] = data[from + i] - data[base + i];
    }
    offset += size;
  }
  return {values, weights};
}

function pickTriangles(indices: Uint32Array, triangles: number[]): Uint32Array {
  return Uint32Array.from(triangles.flatMap(at => [...indices.subarray(at * 3, at * 3 + 3)]));
}

function withoutDuplicates(indices: Uint32Array): Uint32Array {
  const rotated = indices.map((_, corner) => {
    const corners = indices.subarray(corner - (corner % 3), corner - (corner % 3) + 3);
    return corners[(corners.indexOf(Math.min(...corners)) + corner) % 3];
  });
  const firsts = weld(rotated, 3, 3, indices.length / 3);
  return pickTriangles(indices, [...new Set(firsts)]);
}

function largestTriangles(patch: Patch, count: number): Uint32Array {
  const normal = new Float64Array(3);
  const areas = Array.from(patch.primitives, (_, triangle) => faceNormal(patch, triangle, normal));
  const byArea = [...areas.keys()].sort((a, b) => areas[b] - areas[a]);
  return pickTriangles(patch.indices, byArea.slice(0, count));
}

/**
 * Reduces a patch towards `targetCount` triangles without moving its locked vertices.
 * Never returns an empty mesh, and returns nothing only where locks leave too little to remove.
 *
 * @param flags `VERTEX_LOCKED` and `VERTEX_PROTECTED`, for each of the patch's vertices.
 */
export function simplify(
  patch: Patch,
  table: VertexTable,
  flags: Uint8Array,
  targetCount: number
): Simplification | undefined {
  const {positions} = patch;
  const {values, weights} = attributesOf(patch, table);
  const target = (indices: Uint32Array) => Math.min(targetCount * 3, indices.length);
  const isProgress = ({indices}: Simplification) =>
    indices.length > 0 && indices.length <= patch.indices.length * STALLED_SHARE;
  const collapseEdges = (source: Uint32Array, locks: Uint8Array): Simplification => {
    const [indices, error] = MeshoptSimplifier.simplifyWithAttributes(
      source,
      positions,
      3,
      values,
      weights.length,
      weights,
      locks,
      target(source),
      NO_ERROR_LIMIT,
      FLAGS
    );
    return {indices, error};
  };

  const careful = collapseEdges(patch.indices, flags);
  if (isProgress(careful)) return careful;

  const distinct = withoutDuplicates(patch.indices);
  const locks = flags.map(flag => flag & VERTEX_LOCKED);
  const acrossSeams = collapseEdges(distinct, locks);
  if (isProgress(acrossSeams)) return acrossSeams;

  const extent = MeshoptSimplifier.getScale(positions, 3);
  const [indices, error] = MeshoptSimplifier.simplifySloppy(
    distinct,
    positions,
    3,
    locks,
    target(distinct),
    NO_ERROR_LIMIT
  );
  const sloppy = {indices, error: error * extent * SLOPPY_ERROR_FACTOR};
  if (isProgress(sloppy)) return sloppy;

  if (locks.includes(VERTEX_LOCKED)) return undefined;
  return {indices: largestTriangles(patch, targetCount), error: extent};
}
