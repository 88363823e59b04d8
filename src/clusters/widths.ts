// The bit widths of up to four components share a word: a record's for positions, or a directory's.

import {WIDTH_BITS} from './format.ts';

export function packWidths(widths: readonly number[]): number {
  return widths.reduce(
    (packed, width, component) => packed | (width << (component * WIDTH_BITS)),
    0
  );
}

export function widthOf(packed: number, component: number): number {
  return (packed >>> (component * WIDTH_BITS)) & ((1 << WIDTH_BITS) - 1);
}

/** Of the first so many components together. */
export function sumOfWidths(packed: number, components: number): number {
  let bits = 0;
  for (let component = 0; component < components; component++) bits += widthOf(packed, component);
  return bits;
}
