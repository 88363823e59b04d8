import type {GLTF} from '@gltf-transform/core';
import {memoize} from '../memoize.ts';

export const ELEMENT_SIZES = new Map(
  Object.entries({SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16})
);

export type Components =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array | Float64Array;

export interface ComponentType {
  Type: {
    new (length: number): Components;
    new (buffer: ArrayBufferLike, offset?: number, length?: number): Components;
    BYTES_PER_ELEMENT: number;
  };
  /** What stands for 1 where integers are normalised. */
  unit: number;
}

export const COMPONENT_TYPES = new Map<number, ComponentType>([
  [5120, {Type: Int8Array, unit: 0x7f}],
  [5121, {Type: Uint8Array, unit: 0xff}],
  [5122, {Type: Int16Array, unit: 0x7fff}],
  [5123, {Type: Uint16Array, unit: 0xffff}],
  [5125, {Type: Uint32Array, unit: 0xffffffff}],
  [5126, {Type: Float32Array, unit: 1}],
  [5130, {Type: Float64Array, unit: 1}]
]);

export const sizeOf = ({type}: GLTF.IAccessor) => ELEMENT_SIZES.get(type) as number;

export function typeOf({componentType}: {componentType: number}): ComponentType {
  return COMPONENT_TYPES.get(componentType) as ComponentType;
}

export const elementBytesOf = (accessor: GLTF.IAccessor) =>
  sizeOf(accessor) * typeOf(accessor).Type.BYTES_PER_ELEMENT;

/** Elements that are `stride` components apart. They may lie in the file's own bytes. */
interface Elements {
  components: Components;
  stride: number;
}

/** A view keeps all of a file alive, so accessors are copied out of one that is much else. */
const LEAST_LENT_SHARE = 0.75;

/** Reads the accessors of a file whose claims have been checked, each when it is first needed. */
export class Accessors {
  readonly #json: GLTF.IGLTF;
  readonly #viewAt: (index: number) => Uint8Array;
  readonly #decoded: ReadonlyMap<number, Components>;
  /** Whether arrays may be views of the file's bytes. */
  readonly #lends: boolean;
  readonly #lentIndices = new Set<number>();
  /** Many primitives, targets or channels may share one accessor. */
  readonly #floatsBySize = memoize((size: number) =>
    memoize((index: number) => this.#convert(index, size))
  );

  /**
   * @param decoded The accessors that Draco has filled.
   * @param fileBytes Of the file and all that it names.
   */
  constructor(
    json: GLTF.IGLTF,
    viewAt: (index: number) => Uint8Array,
    decoded: ReadonlyMap<number, Components>,
    fileBytes: number
  ) {
    this.#json = json;
    this.#viewAt = viewAt;
    this.#decoded = decoded;
    const usableBytes = (json.accessors ?? [])
      .filter((_, index) => this.#isUsableAsStored(index))
      .reduce((sum, accessor) => sum + accessor.count * elementBytesOf(accessor), 0);
    this.#lends = usableBytes >= LEAST_LENT_SHARE * fileBytes;
  }

  /** Undefined if there is no such accessor. */
  countOf(index: number | undefined): number | undefined {
    const accessor = this.#json.accessors?.[index as number];
    const decoded = this.#decoded.get(index as number);
    return accessor && decoded ? Math.floor(decoded.length / sizeOf(accessor)) : accessor?.count;
  }

  /** With normalised integers scaled, and `size` numbers an element. Callers share the array. */
  floatsOf(index: number, size = sizeOf(this.#at(index))): Float32Array {
    return this.#floatsBySize(size)(index);
  }

  /** Another array each time, though the first may lie in the file's own bytes. */
  integersOf(index: number): Uint32Array {
    const size = sizeOf(this.#at(index));
    const stored = this.#lentIndices.has(index) ? undefined : this.#asStored(index);
    this.#lentIndices.add(index);
    if (stored instanceof Uint32Array) return stored;
    return this.#fill(new Uint32Array((this.countOf(index) as number) * size), index, size);
  }

  #at(index: number): GLTF.IAccessor {
    return this.#json.accessors?.[index] as GLTF.IAccessor;
  }

  #isUsableAsStored(index: number): boolean {
    const accessor = this.#at(index);
    const {bufferView, sparse} = accessor;
    if (bufferView === undefined || sparse || this.#decoded.has(index)) return false;
    const {Type} = typeOf(accessor);
    const {byteStride = elementBytesOf(accessor)} = this.#json.bufferViews?.[bufferView] ?? {};
    return (
      (Type === Float32Array || Type === Uint32Array) && byteStride === elementBytesOf(accessor)
    );
  }

  /** Undefined unless it can be had without a copy. */
  #asStored(index: number): Components | undefined {
    if (!this.#lends || !this.#isUsableAsStored(index)) return undefined;
    const accessor = this.#at(index);
    return this.#elementsAt(accessor, accessor, accessor.count, sizeOf(accessor)).components;
  }

  #convert(index: number, size: number): Float32Array {
    const accessor = this.#at(index);
    const stored = size === sizeOf(accessor) && this.#asStored(index);
    if (stored instanceof Float32Array) return stored;
    const floats = new Float32Array((this.countOf(index) as number) * size);
    const {unit} = typeOf(accessor);
    this.#fill(floats, index, size);
    if (accessor.normalized && unit > 1) {
      for (let at = 0; at < floats.length; at++) floats[at] = Math.max(floats[at] / unit, -1);
    }
    // What is missing is the alpha of a colour.
    for (let missing = sizeOf(accessor); missing < size; missing++) {
      for (let at = missing; at < floats.length; at += size) floats[at] = 1;
    }
    return floats;
  }

  #fill<Target extends Components>(target: Target, index: number, size: number): Target {
    const accessor = this.#at(index);
    const {bufferView, count, sparse} = accessor;
    const storedSize = sizeOf(accessor);
    const shared = Math.min(size, storedSize);
    const decoded = this.#decoded.get(index);
    if (decoded) copyElements({components: decoded, stride: storedSize}, target, size, shared);
    else if (bufferView !== undefined) {
      copyElements(this.#elementsAt(accessor, accessor, count, storedSize), target, size, shared);
    }
    if (!sparse) return target;

    const places = this.#elementsAt(sparse.indices, sparse.indices, sparse.count, 1);
    const values = this.#elementsAt(sparse.values, accessor, sparse.count, storedSize);
    for (let element = 0; element < sparse.count; element++) {
      const to = places.components[element * places.stride] * size;
      for (let part = 0; part < shared; part++) {
        target[to + part] = values.components[element * values.stride + part];
      }
    }
    return target;
  }

  #elementsAt(
    {bufferView = 0, byteOffset = 0}: {bufferView?: number; byteOffset?: number},
    typed: {componentType: number},
    count: number,
    size: number
  ): Elements {
    const {Type} = typeOf(typed);
    const bytes = Type.BYTES_PER_ELEMENT;
    const byteStride = this.#json.bufferViews?.[bufferView].byteStride || size * bytes;
    const view = this.#viewAt(bufferView);
    const start = view.byteOffset + byteOffset;
    if (count > 0 && start % bytes === 0 && byteStride % bytes === 0) {
      const stride = byteStride / bytes;
      return {components: new Type(view.buffer, start, (count - 1) * stride + size), stride};
    }
    // glTF asks for alignment, but not all exporters keep to it.
    const packed = new Uint8Array(count * size * bytes);
    const unaligned = {components: view.subarray(byteOffset), stride: byteStride};
    copyElements(unaligned, packed, size * bytes, size * bytes);
    return {components: new Type(packed.buffer), stride: size};
  }
}

/** Gives each element of `target`, which has `size` numbers, its first `shared` ones. */
function copyElements(source: Elements, target: Components, size: number, shared: number): void {
  const {components, stride} = source;
  if (stride === size && shared === size) {
    target.set(components.subarray(0, target.length));
    return;
  }
  for (let from = 0, to = 0; to < target.length; from += stride, to += size) {
    for (let part = 0; part < shared; part++) target[to + part] = components[from + part];
  }
}
