import {STREAMS, type StreamName} from './format.ts';
import {type Grid, powerOfTwoAbove} from './grid.ts';
import {encodeOctahedral, OCTAHEDRAL_UNIT} from './octahedral.ts';
import {type BuildOptions, faceNormal, type SourceMesh} from './source-mesh.ts';
import {type VertexStream, VertexTable} from './vertex-table.ts';
import {weld} from './weld.ts';

/** A mesh on the grid, with equal vertices welded and collapsed triangles dropped. */
export interface QuantizedMesh {
  vertices: VertexTable;
  /** For each vertex, the first one at its position. Topology is decided on these. */
  sites: Uint32Array;
  indices: Uint32Array;
  primitives: Uint32Array;
}

/** Colours are stored as square roots, which spends the bits where eyes notice. */
const COLOR_UNIT = 1023;
const BRIGHTEST_COLOR = 65504;
/** An eighth of a texel at 8K. */
const UV_STEP = 2 ** -16;
const LARGEST_UV_INTEGER = 2 ** 29;
const PARALLEL_COSINE = 0.99995;

interface StreamEncoder {
  step: number;
  encode(vertex: number, target: Int32Array, at: number): void;
}

/** Normals that only repeat their faces' say nothing, and would treble the vertices. */
function normalsAreFlat(mesh: SourceMesh, normals: Float32Array): boolean {
  const face = new Float64Array(3);
  for (let triangle = 0; triangle < mesh.indices.length / 3; triangle++) {
    const area = faceNormal(mesh, triangle, face);
    for (let corner = 0; corner < 3; corner++) {
      const at = mesh.indices[triangle * 3 + corner] * 3;
      const dot = face[0] * normals[at] + face[1] * normals[at + 1] + face[2] * normals[at + 2];
      const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2);
      if (dot < PARALLEL_COSINE * area * length) return false;
    }
  }
  return true;
}

function uvEncoder(uvs: Float32Array): StreamEncoder {
  let largest = 0;
  for (const value of uvs) largest = Math.max(largest, Math.abs(value));
  const range = powerOfTwoAbove(largest || 1);
  const step = Math.max(UV_STEP * Math.min(range, 1), range / LARGEST_UV_INTEGER);
  return {
    step,
    encode(vertex, target, at) {
      target[at] = Math.round(uvs[vertex * 2] / step);
      target[at + 1] = Math.round(uvs[vertex * 2 + 1] / step);
    }
  };
}

function streamEncoders(
  mesh: SourceMesh,
  {vertexIds}: BuildOptions
): Partial<Record<StreamName, StreamEncoder>> {
  const {tangents, uv0, uv1, colors} = mesh;
  const normals = mesh.normals && !normalsAreFlat(mesh, mesh.normals) ? mesh.normals : undefined;
  return {
    normal: normals && {
      step: 1 / OCTAHEDRAL_UNIT,
      encode: (vertex, target, at) => encodeOctahedral(normals, vertex * 3, target, at)
    },
    tangent: tangents && {
      step: 1 / OCTAHEDRAL_UNIT,
      encode(vertex, target, at) {
        encodeOctahedral(tangents, vertex * 4, target, at);
        target[at + 2] = tangents[vertex * 4 + 3] < 0 ? 1 : 0;
      }
    },
    uv0: uv0 && uvEncoder(uv0),
    uv1: uv1 && uvEncoder(uv1),
    color: colors && {
      step: 1 / COLOR_UNIT,
      encode(vertex, target, at) {
        for (let channel = 0; channel < 4; channel++) {
          const value = Math.min(Math.max(colors[vertex * 4 + channel], 0), BRIGHTEST_COLOR);
          target[at + channel] = Math.round(Math.sqrt(value) * COLOR_UNIT);
        }
      }
    },
    vertexId: vertexIds
      ? {
          step: 1,
          encode(vertex, target, at) {
            target[at] = vertex;
          }
        }
      : undefined
  };
}

function quantizeVertices(mesh: SourceMesh, grid: Grid, options: BuildOptions): VertexTable {
  const encoders = streamEncoders(mesh, options);
  const streams: (VertexStream & StreamEncoder)[] = [];
  let column = 3;
  for (const {name, components} of STREAMS) {
    const encoder = encoders[name];
    if (!encoder) continue;
    streams.push({name, components, column, ...encoder});
    column += components;
  }

  const vertices = new VertexTable(streams, mesh.positions.length / 3);
  const {data, stride, count} = vertices;
  for (let vertex = 0; vertex < count; vertex++) {
    for (let axis = 0; axis < 3; axis++) {
      const offset = mesh.positions[vertex * 3 + axis] - grid.origin[axis];
      data[vertex * stride + axis] = Math.round(offset / grid.step);
    }
    for (const stream of streams) stream.encode(vertex, data, vertex * stride + stream.column);
  }
  return vertices;
}

export function quantize(mesh: SourceMesh, grid: Grid, options: BuildOptions): QuantizedMesh {
  const vertices = quantizeVertices(mesh, grid, options);
  const {data, stride, count} = vertices;
  const sites = weld(data, stride, 3, count);
  const twins = stride === 3 ? sites : weld(data, stride, stride, count);

  const indices = new Uint32Array(mesh.indices.length);
  const primitives = new Uint32Array(mesh.indices.length / 3);
  let kept = 0;
  for (let triangle = 0; triangle < primitives.length; triangle++) {
    const a = mesh.indices[triangle * 3];
    const b = mesh.indices[triangle * 3 + 1];
    const c = mesh.indices[triangle * 3 + 2];
    if (sites[a] === sites[b] || sites[b] === sites[c] || sites[c] === sites[a]) continue;
    indices[kept * 3] = twins[a];
    indices[kept * 3 + 1] = twins[b];
    indices[kept * 3 + 2] = twins[c];
    primitives[kept++] = mesh.primitiveIds ? mesh.primitiveIds[triangle] : triangle;
  }
  return {
    vertices,
    sites,
    indices: indices.subarray(0, kept * 3),
    primitives: primitives.subarray(0, kept)
  };
}
