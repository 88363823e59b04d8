// The library would read past the end of a view, make a shorter array without a word, or set memory
// aside for any count that a file gives.

import {Accessor, GLB_BUFFER, type GLTF, type JSONDocument} from '@gltf-transform/core';
import {quote} from '../errors.ts';

/** Draco has no least size for a mesh, but its decoder goes by its own data and not by the count. */
const MOST_DRACO_ELEMENTS = 1 << 28;
/** An accessor with no data is as long as those that it goes with, or else costs this little. */
const MOST_FREE_ELEMENTS = 1 << 20;
/** Above what meshoptimizer's codecs reach on constant data. */
const MOST_MESHOPT_RATIO = 4096;

const GLB_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

export function checkBinaryHeader(bytes: Uint8Array): void {
  if (new TextDecoder().decode(bytes.subarray(0, 4)) !== 'glTF') return;
  const cutShort = new Error(`the file is cut short, at ${bytes.length} bytes`);
  if (bytes.length < GLB_HEADER_BYTES + CHUNK_HEADER_BYTES) throw cutShort;
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = header.getUint32(4, true);
  if (version !== 2) throw new Error(`it is glTF ${version}; save it as glTF 2`);
  const length = header.getUint32(8, true);
  if (length > bytes.length) throw cutShort;
  for (let at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length; ) {
    at += CHUNK_HEADER_BYTES + header.getUint32(at, true);
    if (at > bytes.length) throw cutShort;
  }
}

function checkViews({json: {buffers = [], bufferViews = []}, resources}: JSONDocument): void {
  for (const [index, view] of bufferViews.entries()) {
    const extension = Object.entries(view.extensions ?? {}).find(([name]) =>
      name.includes('meshopt')
    );
    const packed = extension?.[1] as (typeof view & {count: number}) | undefined;
    const {buffer, byteOffset = 0, byteLength} = packed ?? view;
    if (![byteOffset, byteLength].every(Number.isInteger)) {
      throw new Error(`the offset and the length of view ${index} must be whole numbers`);
    }
    const uri = buffers[buffer]?.uri;
    const size = resources[uri ?? GLB_BUFFER]?.length ?? 0;
    if (!(byteOffset >= 0 && byteOffset + byteLength <= size)) {
      const name = uri && !uri.startsWith('__') ? quote(uri) : buffer;
      throw new Error(`buffer ${name} is cut short: view ${index} ends past its ${size} bytes`);
    }
    const unpacked = packed
      ? Math.max(packed.count * (packed.byteStride ?? 0), view.byteLength)
      : 0;
    if (unpacked > byteLength * MOST_MESHOPT_RATIO) {
      throw new Error(`view ${index} claims ${unpacked} bytes, more than the file holds for it`);
    }
  }
}

function dracoAccessors({meshes = []}: GLTF.IGLTF): Set<number | undefined> {
  const primitives = meshes.flatMap(mesh => mesh.primitives ?? []);
  return new Set(
    primitives.flatMap(({extensions, attributes, indices}) =>
      extensions?.KHR_draco_mesh_compression ? [indices, ...Object.values(attributes)] : []
    )
  );
}

function checkAccessors(json: GLTF.IGLTF): void {
  const {bufferViews = [], accessors = []} = json;
  const fits = (at: {bufferView?: number; byteOffset?: number}, count: number, bytes: number) => {
    const {bufferView = -1, byteOffset = 0} = at;
    const view = bufferViews[bufferView];
    const end = byteOffset + (count - 1) * (view?.byteStride || bytes) + bytes;
    return byteOffset >= 0 && end <= view?.byteLength;
  };
  const draco = dracoAccessors(json);
  const longest = accessors
    .filter(({bufferView}, index) => bufferView !== undefined || draco.has(index))
    .reduce((most, {count}) => Math.max(most, count), MOST_FREE_ELEMENTS);

  for (const [index, accessor] of accessors.entries()) {
    const {bufferView, count, type, componentType, sparse} = accessor;
    const bytes = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
    const most = draco.has(index) ? MOST_DRACO_ELEMENTS : longest;
    const isHeld =
      count >= 0 && (bufferView === undefined ? count <= most : fits(accessor, count, bytes));
    const isSparseHeld =
      !sparse ||
      (fits(sparse.values, sparse.count, bytes) &&
        fits(
          sparse.indices,
          sparse.count,
          Accessor.getComponentSize(sparse.indices.componentType)
        ));
    if (isHeld && isSparseHeld) continue;
    const claimed = isHeld ? sparse?.count : count;
    throw new Error(
      `accessor ${index} claims ${claimed} elements, more than the file holds for it`
    );
  }
}

export function checkClaims(source: JSONDocument): void {
  checkViews(source);
  checkAccessors(source.json);
}
