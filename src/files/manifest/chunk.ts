// A manifest is a series of chunks, each of which adds objects and placements to those before it.

import {ROOT_PAGE} from '../../clusters/format.ts';
import {decodePages, encodePages} from '../../clusters/page-codec/index.ts';
import {compress, decompress, encodeLengths, splitSections} from '../compression.ts';
import type {ModelInstance, ModelMaterial, ModelSurface} from '../model.ts';
import {byteLengthOf, concatenate} from '../sources/byte-source.ts';
import {
  CHUNK,
  decodeDescription,
  encodeDescription,
  type ImageEntry,
  type MeshEntry
} from './description.ts';

export interface RootedMesh {
  entry: MeshEntry;
  root: Uint32Array;
}

/** An instance with neither surfaces nor placements yet. */
export interface InstanceEntry extends Pick<ModelInstance, 'name' | 'parameters'> {
  surfaceCount: number;
  placementCount: number;
}

/** Some of an instance's surfaces and placements. */
export interface Addition {
  /** Where `surfaces` stand in the instance's list, in rising order. */
  slots: number[];
  surfaces: number[];
  /** Which of the instance's placements `transforms` are, in rising order. */
  placements: number[];
  transforms: Float64Array;
  /** Their share of the parameters that have values for each placement. */
  lists?: Record<string, number[]>;
}

/** Each item follows its index in the whole file, and those rise. An addition has its instance's. */
export interface Chunk {
  meshes: [number, RootedMesh][];
  images: [number, ImageEntry][];
  materials: [number, ModelMaterial][];
  surfaces: [number, ModelSurface][];
  instances: [number, InstanceEntry][];
  additions: [number, Addition][];
}

export const MATRIX_BYTES = 16 * Float64Array.BYTES_PER_ELEMENT;
/** Few enough that the compressor still sees one element's bytes when another repeats them. */
const MATRICES_A_BATCH = 128;

/** In each batch of matrices, puts all first bytes together, then all second bytes; or undoes it. */
function transpose(source: Uint8Array, direction: 'toPlanes' | 'toMatrices'): Uint8Array {
  const target = new Uint8Array(source.length);
  for (let start = 0; start < source.length; start += MATRICES_A_BATCH * MATRIX_BYTES) {
    const count = Math.min(MATRICES_A_BATCH, (source.length - start) / MATRIX_BYTES);
    const [rows, columns] =
      direction === 'toPlanes' ? [count, MATRIX_BYTES] : [MATRIX_BYTES, count];
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        target[start + column * rows + row] = source[start + row * columns + column];
      }
    }
  }
  return target;
}

function placeOf({pageCount}: MeshEntry) {
  return {page: ROOT_PAGE, pageCount};
}

function gapsOf(indices: readonly number[]): number[] {
  return indices.map((index, at) => index - (indices[at - 1] ?? -1) - 1);
}

function indicesOf(gaps: readonly number[]): number[] {
  let last = -1;
  return gaps.map(gap => {
    last += gap + 1;
    return last;
  });
}

export function decodeRoots(bytes: Uint8Array, meshes: [number, MeshEntry][]): Chunk['meshes'] {
  const roots = decodePages(
    bytes,
    meshes.map(([, entry]) => placeOf(entry))
  );
  return meshes.map(([index, entry], at) => [index, {entry, root: roots[at].words}]);
}

/** Cuts the matrices into runs of the given lengths. */
export function decodePlacements(bytes: Uint8Array, counts: readonly number[]): Float64Array[] {
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (bytes.length !== total * MATRIX_BYTES) throw new Error('Its placements do not add up.');
  const matrices = new Float64Array(transpose(bytes, 'toMatrices').buffer);
  let end = 0;
  return counts.map(count => {
    end += 16 * count;
    return matrices.subarray(end - 16 * count, end);
  });
}

export function encodeChunk({meshes, additions, ...objects}: Chunk): Uint8Array {
  const lists = {
    ...objects,
    meshes: meshes.map(([index, {entry}]) => [index, entry]),
    additions: additions.map(([instance, {slots, surfaces, placements, lists}]) => [
      instance,
      {slotGaps: gapsOf(slots), surfaces, placementGaps: gapsOf(placements), lists}
    ])
  };
  const keyed = Object.entries(lists).map(([kind, list]) => [kind, Object.fromEntries(list)]);
  const text = encodeDescription(CHUNK, Object.fromEntries(keyed));
  const roots = encodePages(
    meshes.map(([, {entry, root}]) => ({words: root, dependencies: [], ...placeOf(entry)}))
  );
  const matrices = additions.map(
    ([, {transforms}]) =>
      new Uint8Array(transforms.buffer, transforms.byteOffset, transforms.byteLength)
  );
  const placements = transpose(concatenate(matrices), 'toPlanes');
  const lengths = encodeLengths(text.length, byteLengthOf(roots));
  return compress([lengths, text, ...roots, placements], 'bytes of manifest');
}

export function decodeChunk(payload: Uint8Array): Chunk {
  const [text, roots, placements] = splitSections(decompress(payload, 'bytes of manifest'), 2);
  const {meshes, additions, ...objects} = decodeDescription(CHUNK, text);
  const transforms = decodePlacements(
    placements,
    additions.map(([, {placementGaps}]) => placementGaps.length)
  );
  return {
    ...objects,
    meshes: decodeRoots(roots, meshes),
    additions: additions.map(([instance, {slotGaps, placementGaps, ...rest}], at) => [
      instance,
      {
        ...rest,
        slots: indicesOf(slotGaps),
        placements: indicesOf(placementGaps),
        transforms: transforms[at]
      }
    ])
  };
}
