import {clamp} from '@math.gl/core';
import {linearFromSrgb} from '../../common/srgb.ts';
import type {ModelMesh} from '../model.ts';
import {NumberList} from './number-list.ts';

export type Vertices = Omit<ModelMesh, 'indices'>;

export const COMPONENTS = {positions: 3, normals: 3, tangents: 4, uv0: 2, uv1: 2, colors: 4};

/** Copies `size` numbers for each of `elements`, from `offset` in records of `stride` numbers. */
export function pick<Numbers extends Float32Array | Float64Array | Uint32Array>(
  source: Numbers,
  elements: Uint32Array,
  size: number,
  {stride = size, offset = 0} = {}
): Numbers {
  const Type = source.constructor as new (length: number) => Numbers;
  const picked = new Type(elements.length * size);
  for (let element = 0; element < elements.length; element++) {
    const from = elements[element] * stride + offset;
    for (let component = 0; component < size; component++) {
      picked[element * size + component] = source[from + component];
    }
  }
  return picked;
}

export function pickVertices(vertices: Vertices, elements: Uint32Array): Vertices {
  const picked: Partial<Record<keyof Vertices, Float32Array | Float64Array>> = {};
  for (const name of Object.keys(COMPONENTS) as (keyof Vertices)[]) {
    const values = vertices[name];
    if (values) picked[name] = pick(values, elements, COMPONENTS[name]);
  }
  return picked as Vertices;
}

/**
 * For meshes that share `vertexCount` vertices. The function returned renumbers one mesh's indices
 * in place, so that they count only the vertices that it uses, and lists those.
 */
export function vertexCompactor(vertexCount: number): (indices: Uint32Array) => Uint32Array {
  const numbersFromOne = new Uint32Array(vertexCount);
  return indices => {
    const list = new NumberList(Uint32Array, vertexCount);
    for (let corner = 0; corner < indices.length; corner++) {
      const vertex = indices[corner];
      if (numbersFromOne[vertex] === 0) {
        list.push(vertex);
        numbersFromOne[vertex] = list.length;
      }
      indices[corner] = numbersFromOne[vertex] - 1;
    }
    const used = list.finish();
    for (let index = 0; index < used.length; index++) numbersFromOne[used[index]] = 0;
    return used;
  };
}

/** PLY and OBJ count v from the bottom of an image. */
export function flipV(coordinates: Float32Array): void {
  for (let at = 1; at < coordinates.length; at += 2) coordinates[at] = 1 - coordinates[at];
}

const LINEAR_OF_BYTE = Float32Array.from({length: 256}, (_, byte) => linearFromSrgb(byte / 255));

/** Programs write real-valued colours up to 1 or up to 255, and no header says which. */
function guessWhite(colors: Float32Array): number {
  return colors.some(value => value >= 2) ? 255 : 1;
}

/** Turns sRGB colours, four numbers apart, into opaque linear RGBA in place. NaN is white. */
export function decodeColors(colors: Float32Array, white = guessWhite(colors)): void {
  for (let at = 0; at < colors.length; at++) {
    const value = colors[at];
    if (at % 4 === 3) colors[at] = 1;
    else if (white === 255 && (value & 255) === value) colors[at] = LINEAR_OF_BYTE[value];
    else colors[at] = Number.isNaN(value) ? 1 : linearFromSrgb(clamp(value / white, 0, 1));
  }
}
