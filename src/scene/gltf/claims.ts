// Checks the sizes and counts that a file gives, before any memory is set aside on their word.

import type {GLTF} from '@gltf-transform/core';
import {quote} from '../errors.ts';
import {COMPONENT_TYPES, ELEMENT_SIZES, elementBytesOf, typeOf} from './accessors.ts';
import {dracoPrimitives, meshoptOf} from './compression.ts';
import {instancingOf, targetCountOf} from './nodes.ts';

/** Adds to the bytes that a file makes a reader hold, and throws once those are too many. */
export type Claim = (bytes: number, what: string) => void;

/** Draco has no least size for a mesh, but its decoder goes by its own data and not by the count. */
const MOST_DRACO_ELEMENTS = 1 << 28;
/** An accessor with no data is as long as those that it goes with, or else costs this little. */
const MOST_FREE_ELEMENTS = 1 << 20;
/** Above what meshoptimizer's codecs reach on constant data. */
const MOST_MESHOPT_RATIO = 4096;
/** What all of a file's parts may come to together, since any number of them can share its bytes. */
const FREE_TOTAL_BYTES = 2 ** 28;
const MOST_TOTAL_RATIO = 1024;
const INDEX_BYTES = 4;
const WEIGHT_BYTES = 8;
export const MATRIX_BYTES = 128;

const isWhole = (value: unknown) => Number.isInteger(value) && (value as number) >= 0;

function unpackedBytesOf(view: GLTF.IBufferView): number {
  const packed = meshoptOf(view);
  return packed ? packed.count * packed.byteStride : 0;
}

function checkViews({buffers = [], bufferViews = []}: GLTF.IGLTF, data: Uint8Array[]): void {
  for (const [index, view] of bufferViews.entries()) {
    const {buffer, byteOffset = 0, byteLength} = meshoptOf(view) ?? view;
    const unpacked = unpackedBytesOf(view);
    if (![byteOffset, byteLength, view.byteStride ?? 0, unpacked].every(isWhole)) {
      throw new Error(`the offset, length and stride of view ${index} must be whole numbers`);
    }
    if (!buffers[buffer]) throw new Error(`view ${index} names no buffer`);
    const {length} = data[buffer];
    if (byteOffset + byteLength > length) {
      const {uri} = buffers[buffer];
      const name = uri ? quote(uri) : buffer;
      throw new Error(`buffer ${name} is cut short: view ${index} ends past its ${length} bytes`);
    }
    if (unpacked > byteLength * MOST_MESHOPT_RATIO) {
      throw new Error(`view ${index} claims ${unpacked} bytes, more than the file holds for it`);
    }
  }
}

function faultyFieldOf({count, type, componentType, sparse}: GLTF.IAccessor): string | undefined {
  if (!isWhole(count) || (sparse && !isWhole(sparse.count))) return 'count';
  if (!ELEMENT_SIZES.has(type)) return 'type';
  const isSparseTyped = !sparse || COMPONENT_TYPES.has(sparse.indices?.componentType);
  return COMPONENT_TYPES.has(componentType) && isSparseTyped ? undefined : 'componentType';
}

function checkAccessors(json: GLTF.IGLTF): void {
  const {bufferViews = [], accessors = []} = json;
  const fits = (at: {bufferView?: number; byteOffset?: number}, count: number, bytes: number) => {
    const {bufferView = -1, byteOffset = 0} = at;
    const view = bufferViews[bufferView];
    if (!view || !isWhole(byteOffset)) return false;
    const end = byteOffset + (count - 1) * (view.byteStride || bytes) + bytes;
    return end <= (meshoptOf(view) ? unpackedBytesOf(view) : view.byteLength);
  };
  for (const [index, accessor] of accessors.entries()) {
    const key = faultyFieldOf(accessor);
    if (key) throw new Error(`the "${key}" of accessor ${index} is missing or wrong`);
  }
  const draco = new Set(
    dracoPrimitives(json).flatMap(({attributes, indices}) => [
      indices,
      ...Object.values(attributes)
    ])
  );
  const longest = accessors
    .filter(({bufferView}, index) => bufferView !== undefined || draco.has(index))
    .reduce((most, {count}) => Math.max(most, count), MOST_FREE_ELEMENTS);

  for (const [index, accessor] of accessors.entries()) {
    const {bufferView, count, sparse} = accessor;
    const bytes = elementBytesOf(accessor);
    const most = draco.has(index) ? MOST_DRACO_ELEMENTS : longest;
    const isHeld = bufferView === undefined ? count <= most : fits(accessor, count, bytes);
    const isSparseHeld =
      !sparse ||
      (fits(sparse.values, sparse.count, bytes) &&
        fits(sparse.indices, sparse.count, typeOf(sparse.indices).Type.BYTES_PER_ELEMENT));
    if (isHeld && isSparseHeld) continue;
    const claimed = isHeld ? sparse?.count : count;
    throw new Error(
      `accessor ${index} claims ${claimed} elements, more than the file holds for it`
    );
  }
}

export function sumOf<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}

function dataBytesOf(json: GLTF.IGLTF): number {
  const {accessors = [], bufferViews = [], images = [], meshes = [], nodes = []} = json;
  const countOf = (accessor = -1) => accessors[accessor]?.count ?? 0;
  const targetCounts = meshes.map(targetCountOf);
  const bytesOfNode = (node: GLTF.INode) =>
    MATRIX_BYTES * countOf(Object.values(instancingOf(node) ?? {})[0]) +
    WEIGHT_BYTES * (targetCounts[node.mesh ?? -1] ?? 0);
  const bytesOfPrimitive = ({indices, attributes}: GLTF.IMeshPrimitive) =>
    INDEX_BYTES * countOf(indices ?? attributes?.POSITION);
  return (
    sumOf(accessors, accessor => accessor.count * elementBytesOf(accessor)) +
    sumOf(bufferViews, unpackedBytesOf) +
    sumOf(images, ({bufferView = -1}) => bufferViews[bufferView]?.byteLength || 0) +
    sumOf(meshes, ({primitives = []}) => sumOf(primitives, bytesOfPrimitive)) +
    sumOf(nodes, bytesOfNode)
  );
}

/** @param fileBytes Of the file and those that it names. */
export function checkClaims(json: GLTF.IGLTF, buffers: Uint8Array[], fileBytes: number): Claim {
  checkViews(json, buffers);
  checkAccessors(json);
  let claimed = 0;
  const claim: Claim = (bytes, what) => {
    claimed += bytes;
    if (claimed <= Math.max(FREE_TOTAL_BYTES, MOST_TOTAL_RATIO * fileBytes)) return;
    throw new Error(
      `with ${what} it comes to ${claimed} bytes, over ${MOST_TOTAL_RATIO} times its ${fileBytes}`
    );
  };
  claim(dataBytesOf(json), 'its data');
  return claim;
}
