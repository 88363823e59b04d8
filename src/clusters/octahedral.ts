// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.

/** Coordinates run from minus this to this, so that the six axes are exact. */
export const OCTAHEDRAL_UNIT = 1023;

export function encodeOctahedral(
  source: Float32Array,
  from: number,
  target: Int32Array,
  to: number
): void {
  const length = Math.abs(source[from]) + Math.abs(source[from + 1]) + Math.abs(source[from + 2]);
  const x = source[from] / (length || 1);
  const y = source[from + 1] / (length || 1);
  const folded = source[from + 2] < 0;
  target[to] = Math.round((folded ? (1 - Math.abs(y)) * (x < 0 ? -1 : 1) : x) * OCTAHEDRAL_UNIT);
  target[to + 1] = Math.round(
    (folded ? (1 - Math.abs(x)) * (y < 0 ? -1 : 1) : y) * OCTAHEDRAL_UNIT
  );
}

export function decodeOctahedral(
  source: ArrayLike<number>,
  from: number,
  target: Float32Array,
  to: number
): void {
  const z = OCTAHEDRAL_UNIT - Math.abs(source[from]) - Math.abs(source[from + 1]);
  const fold = Math.max(-z, 0);
  const x = source[from] + (source[from] < 0 ? fold : -fold);
  const y = source[from + 1] + (source[from + 1] < 0 ? fold : -fold);
  const length = Math.sqrt(x * x + y * y + z * z);
  target[to] = x / length;
  target[to + 1] = y / length;
  target[to + 2] = z / length;
}
