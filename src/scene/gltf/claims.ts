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

/** What all of a file's parts may come to together, since any number of them can share its bytes. */
const FREE_TOTAL_BYTES = 2 ** 28;
const MOST_TOTAL_RATIO = 1024;
const INDEX_BYTES = 4;
const MATRIX_BYTES = 128;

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

/** Where a view's bytes really are, and how many they unpack to if meshoptimizer has packed them. */
function storageOf(view: GLTF.IBufferView) {
  const extension = Object.entries(view.extensions ?? {}).find(([name]) =>
    name.includes('meshopt')
  );
  const packed = extension?.[1] as (typeof view & {count: number}) | undefined;
  const unpacked = packed ? Math.max(packed.count * (packed.byteStride ?? 0), view.byteLength) : 0;
  return {...(packed ?? view), unpacked};
}

function checkViews({json: {buffers = [], bufferViews = []}, resources}: JSONDocument): void {
  for (const [index, view] of bufferViews.entries()) {
    const {buffer, byteOffset = 0, byteLength, unpacked} = storageOf(view);
    if (![byteOffset, byteLength].every(Number.isInteger)) {
      throw new Error(`the offset and the length of view ${index} must be whole numbers`);
    }
    if (!buffers[buffer]) throw new Error(`view ${index} names no buffer`);
    const {uri} = buffers[buffer];
    const size = resources[uri ?? GLB_BUFFER]?.length ?? 0;
    if (!(byteOffset >= 0 && byteOffset + byteLength <= size)) {
      const name = uri && !uri.startsWith('__') ? quote(uri) : buffer;
      throw new Error(`buffer ${name} is cut short: view ${index} ends past its ${size} bytes`);
    }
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

function checkAccessorFields({count, type, componentType, sparse}: GLTF.IAccessor, index: number) {
  const componentTypes = [componentType, ...(sparse ? [sparse.indices?.componentType] : [])];
  const faults = {
    count: ![count, sparse ? sparse.count : 0].every(one => Number.isInteger(one) && one >= 0),
    type: !Object.values(Accessor.Type).includes(type),
    componentType: !componentTypes.every(one => Object.values(Accessor.ComponentType).includes(one))
  };
  const [key] = Object.entries(faults).find(([, isWrong]) => isWrong) ?? [];
  if (key) throw new Error(`the "${key}" of accessor ${index} is missing or wrong`);
}

function elementBytesOf({type, componentType}: GLTF.IAccessor): number {
  return Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
}

function checkAccessors(json: GLTF.IGLTF): void {
  const {bufferViews = [], accessors = []} = json;
  const fits = (at: {bufferView?: number; byteOffset?: number}, count: number, bytes: number) => {
    const {bufferView = -1, byteOffset = 0} = at;
    const view = bufferViews[bufferView];
    const end = byteOffset + (count - 1) * (view?.byteStride || bytes) + bytes;
    return byteOffset >= 0 && end <= view?.byteLength;
  };
  accessors.forEach(checkAccessorFields);
  const draco = dracoAccessors(json);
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

function checkTotal({json, resources}: JSONDocument): void {
  const {accessors = [], bufferViews = [], images = [], meshes = [], nodes = []} = json;
  const countOf = (accessor = -1) => accessors[accessor]?.count ?? 0;
  const placementCountOf = ({extensions}: GLTF.INode) => {
    const {attributes = {}} = (extensions?.EXT_mesh_gpu_instancing ?? {}) as GLTF.IMeshPrimitive;
    return countOf(Object.values<number>(attributes)[0]);
  };
  const sum = (sizes: number[]) => sizes.reduce((total, size) => total + Math.max(size || 0, 0), 0);
  const claimed = sum([
    ...accessors.map(accessor => accessor.count * elementBytesOf(accessor)),
    ...bufferViews.map(view => storageOf(view).unpacked),
    ...images.map(({bufferView = -1}) => bufferViews[bufferView]?.byteLength),
    ...meshes
      .flatMap(({primitives = []}) => primitives)
      .map(({indices, attributes}) => INDEX_BYTES * countOf(indices ?? attributes?.POSITION)),
    ...nodes.map(node => MATRIX_BYTES * placementCountOf(node))
  ]);
  const held = sum(Object.values(resources).map(resource => resource?.length));
  if (claimed <= Math.max(FREE_TOTAL_BYTES, MOST_TOTAL_RATIO * held)) return;
  throw new Error(`it claims ${claimed} bytes of data, over ${MOST_TOTAL_RATIO} times its ${held}`);
}

export function checkClaims(source: JSONDocument): void {
  checkViews(source);
  checkAccessors(source.json);
  checkTotal(source);
}
