import {type Grid, snap} from './grid.ts';
import {encodeOctahedral} from './octahedral.ts';
import type {SourceMesh} from './source-mesh.ts';
import {type VertexStream, VertexTable} from './vertex-table.ts';

/** Some of a mesh's triangles, over their own vertices. */
export interface SourcePart extends SourceMesh {
  primitiveIds: Uint32Array;
  /** Which vertex of the whole mesh each is. */
  vertexIds: Uint32Array;
}

/** Colours are stored as square roots, which spends the bits where eyes notice. */
export const COLOR_UNIT = 1023;
const BRIGHTEST_COLOR = 65504;

type Encoder = (vertex: number, target: Int32Array, at: number) => void;

function encoderOf(part: SourcePart, {name, step}: VertexStream): Encoder {
  const {normals, tangents, colors, vertexIds} = part;
  const uvs = (name === 'uv0' || name === 'uv1') && part[name];
  if (uvs) {
    return (vertex, target, at) => {
      target[at] = Math.round(uvs[vertex * 2] / step);
      target[at + 1] = Math.round(uvs[vertex * 2 + 1] / step);
    };
  }
  if (name === 'normal' && normals) {
    return (vertex, target, at) => encodeOctahedral(normals, vertex * 3, target, at);
  }
  if (name === 'tangent' && tangents) {
    return (vertex, target, at) => {
      encodeOctahedral(tangents, vertex * 4, target, at);
      target[at + 2] = tangents[vertex * 4 + 3] < 0 ? 1 : 0;
    };
  }
  if (name === 'color' && colors) {
    return (vertex, target, at) => {
      for (let channel = 0; channel < 4; channel++) {
        const value = Math.min(Math.max(colors[vertex * 4 + channel], 0), BRIGHTEST_COLOR);
        target[at + channel] = Math.round(Math.sqrt(value) * COLOR_UNIT);
      }
    };
  }
  return (vertex, target, at) => {
    target[at] = vertexIds[vertex];
  };
}

export function quantize(part: SourcePart, grid: Grid, streams: VertexStream[]): VertexTable {
  const table = new VertexTable(streams, part.vertexIds.length);
  const {data, stride, count} = table;
  for (let vertex = 0; vertex < count; vertex++) {
    snap(grid, part.positions, vertex, data, vertex * stride);
  }
  for (const stream of streams) {
    const encode = encoderOf(part, stream);
    for (let vertex = 0; vertex < count; vertex++) {
      encode(vertex, data, vertex * stride + stream.column);
    }
  }
  return table;
}
