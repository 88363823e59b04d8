import {type Accessor, MathUtils} from '@gltf-transform/core';

/** An accessor's elements as floats, with normalised integers scaled and `size` numbers each. */
export function floatsOf(accessor: Accessor, size = accessor.getElementSize()): Float32Array {
  const array = accessor.getArray() ?? new Float32Array(0);
  const stored = accessor.getElementSize();
  if (array instanceof Float32Array && stored === size) return array;
  const type = accessor.getComponentType();
  const isNormalized = accessor.getNormalized();
  const count = accessor.getCount();
  // What is missing is the alpha of a colour.
  const floats = new Float32Array(count * size).fill(1);
  for (let element = 0; element < count; element++) {
    for (let component = 0; component < Math.min(size, stored); component++) {
      const value = array[element * stored + component];
      floats[element * size + component] = isNormalized
        ? MathUtils.decodeNormalizedInt(value, type)
        : value;
    }
  }
  return floats;
}
