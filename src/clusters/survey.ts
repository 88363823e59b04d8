// The decisions that all chunks of a mesh must share, and so the only passes over the whole of it.

import {isUsableCoordinate, LARGEST_COORDINATE} from '../common/coordinates.ts';
import {STREAMS, type StreamName} from './format.ts';
import {chooseGrid, type Grid, powerOfTwoAbove} from './grid.ts';
import {OCTAHEDRAL_UNIT} from './octahedral.ts';
import {COLOR_UNIT} from './quantize.ts';
import {type EncodingOptions, faceNormal, type SourceMesh} from './source-mesh.ts';
import {inSpans, type Steps} from './steps.ts';
import type {VertexStream} from './vertex-table.ts';
import {type Box, emptyBox} from './volumes.ts';

/** How a mesh's numbers become integers, and what its clusters hold. */
export interface Encoding {
  grid: Grid;
  streams: VertexStream[];
  withPrimitiveIds: boolean;
  keepsCoverage: boolean;
}

/** An eighth of a texel at 8K. */
const UV_STEP = 2 ** -16;
const LARGEST_UV_INTEGER = 2 ** 29;
const PARALLEL_COSINE = 0.99995;

/** 1 for each vertex that a triangle uses. Throws if one is missing. */
export function* usedVertices(mesh: SourceMesh): Steps<Uint8Array> {
  const isUsed = new Uint8Array(mesh.positions.length / 3);
  yield* inSpans(mesh.indices.length, (start, end) => markUsed(mesh, isUsed, start, end));
  return isUsed;
}

function* boundsOf(mesh: SourceMesh, isUsed: Uint8Array): Steps<Box> {
  const box = Float64Array.from(emptyBox());
  yield* inSpans(isUsed.length, (start, end) => includeVertices(box, mesh, isUsed, start, end));
  return [...box] as Box;
}

function markUsed({indices}: SourceMesh, isUsed: Uint8Array, start: number, end: number): void {
  const vertexCount = isUsed.length;
  for (let corner = start; corner < end; corner++) {
    const vertex = indices[corner];
    if (vertex >= vertexCount) {
      const subject = `Triangle ${Math.floor(corner / 3)} uses vertex ${vertex}`;
      throw new RangeError(`${subject}, but "positions" holds only ${vertexCount}.`);
    }
    isUsed[vertex] = 1;
  }
}

function includeVertices(
  box: Float64Array,
  {positions}: SourceMesh,
  isUsed: Uint8Array,
  start: number,
  end: number
): void {
  for (let axis = 0; axis < 3; axis++) {
    let min = box[axis];
    let max = box[axis + 3];
    for (let vertex = start; vertex < end; vertex++) {
      const value = positions[vertex * 3 + axis];
      if ((value >= min && value <= max) || isUsed[vertex] === 0) continue;
      if (!isUsableCoordinate(value)) throw outOfRange(positions, vertex);
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    box[axis] = min;
    box[axis + 3] = max;
  }
}

function outOfRange(positions: SourceMesh['positions'], vertex: number): RangeError {
  const position = positions.subarray(vertex * 3, vertex * 3 + 3).join(', ');
  return new RangeError(
    `Vertex ${vertex} is at (${position}); coordinates must be finite and within ${LARGEST_COORDINATE}.`
  );
}

function areFlat(mesh: SourceMesh, normals: Float32Array, start: number, end: number): boolean {
  const face = new Float64Array(3);
  for (let triangle = start; triangle < end; triangle++) {
    const area = faceNormal(mesh, triangle, face);
    for (let corner = 0; corner < 3; corner++) {
      const at = mesh.indices[triangle * 3 + corner] * 3;
      const x = normals[at];
      const y = normals[at + 1];
      const z = normals[at + 2];
      const dot = face[0] * x + face[1] * y + face[2] * z;
      if (dot < PARALLEL_COSINE * area * Math.sqrt(x * x + y * y + z * z)) return false;
    }
  }
  return true;
}

/** Normals that only repeat their faces' say nothing, and would treble the vertices. */
function* normalStep(mesh: SourceMesh, normals: Float32Array): Steps<number | undefined> {
  let isFlat = true;
  yield* inSpans(mesh.indices.length / 3, (start, end) => {
    isFlat &&= areFlat(mesh, normals, start, end);
  });
  return isFlat ? undefined : 1 / OCTAHEDRAL_UNIT;
}

function largestFinite(values: Float32Array, start: number, end: number): number {
  let largest = 0;
  for (let at = start; at < end; at++) {
    const size = Math.abs(values[at]);
    if (size > largest && size < Infinity) largest = size;
  }
  return largest;
}

function* uvStep(uvs: Float32Array): Steps<number> {
  let largest = 0;
  yield* inSpans(uvs.length, (start, end) => {
    largest = Math.max(largest, largestFinite(uvs, start, end));
  });
  const range = powerOfTwoAbove(largest || 1);
  return Math.max(UV_STEP * Math.min(range, 1), range / LARGEST_UV_INTEGER);
}

function* chooseStreams(mesh: SourceMesh, {vertexIds}: EncodingOptions): Steps<VertexStream[]> {
  const steps: Partial<Record<StreamName, number>> = {
    normal: mesh.normals && (yield* normalStep(mesh, mesh.normals)),
    tangent: mesh.tangents && 1 / OCTAHEDRAL_UNIT,
    uv0: mesh.uv0 && (yield* uvStep(mesh.uv0)),
    uv1: mesh.uv1 && (yield* uvStep(mesh.uv1)),
    color: mesh.colors && 1 / COLOR_UNIT,
    vertexId: vertexIds ? 1 : undefined
  };
  const streams: VertexStream[] = [];
  let column = 3;
  for (const {name, components} of STREAMS) {
    const step = steps[name];
    if (!step) continue;
    streams.push({name, components, column, step});
    column += components;
  }
  return streams;
}

/** Throws if a vertex that is used is not finite. */
export function* survey(
  mesh: SourceMesh,
  isUsed: Uint8Array,
  options: EncodingOptions
): Steps<Encoding> {
  return {
    grid: yield* chooseGrid(mesh, yield* boundsOf(mesh, isUsed), options.positionPrecision),
    streams: yield* chooseStreams(mesh, options),
    withPrimitiveIds: options.primitiveIds ?? true,
    keepsCoverage: options.keepCoverage ?? true
  };
}
