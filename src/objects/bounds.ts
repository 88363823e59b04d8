/** An axis-aligned box in double precision. */
export interface Bounds {
  min: [number, number, number];
  max: [number, number, number];
}

export function emptyBounds(): Bounds {
  return {min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity]};
}

export function clearBounds({min, max}: Bounds): void {
  for (let axis = 0; axis < 3; axis++) {
    min[axis] = Infinity;
    max[axis] = -Infinity;
  }
}

export function boundsOrNull(bounds: Bounds): Bounds | null {
  return bounds.min[0] <= bounds.max[0] ? bounds : null;
}

/** Grows `bounds` along one axis to hold `center` ± `radius`. */
export function includeInterval(bounds: Bounds, axis: number, center: number, radius = 0): void {
  if (center - radius < bounds.min[axis]) bounds.min[axis] = center - radius;
  if (center + radius > bounds.max[axis]) bounds.max[axis] = center + radius;
}

/** Grows `bounds` to hold `box`, which may be empty. */
export function includeBounds(bounds: Bounds, box: Bounds | null | undefined): void {
  for (let axis = 0; box && axis < 3; axis++) {
    bounds.min[axis] = Math.min(bounds.min[axis], box.min[axis]);
    bounds.max[axis] = Math.max(bounds.max[axis], box.max[axis]);
  }
}

export function unionOfBounds(boxes: Iterable<Bounds | null>): Bounds | null {
  const union = emptyBounds();
  for (const box of boxes) includeBounds(union, box);
  return boundsOrNull(union);
}

export function longestSideOf({min, max}: Bounds): number {
  return Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
}

export function distanceToBounds(point: readonly number[], {min, max}: Bounds): number {
  let square = 0;
  for (let axis = 0; axis < 3; axis++) {
    square += Math.max(min[axis] - point[axis], point[axis] - max[axis], 0) ** 2;
  }
  return Math.sqrt(square);
}

/**
 * Grows `bounds` to hold `box` under the column-major matrix at `matrices[offset]`.
 * Returns the longest side that it has there.
 */
export function includeTransformed(
  bounds: Bounds,
  {min, max}: Bounds,
  matrices: ArrayLike<number>,
  offset: number
): number {
  const x = (max[0] + min[0]) / 2;
  const y = (max[1] + min[1]) / 2;
  const z = (max[2] + min[2]) / 2;
  const halfX = (max[0] - min[0]) / 2;
  const halfY = (max[1] - min[1]) / 2;
  const halfZ = (max[2] - min[2]) / 2;
  let largestRadius = 0;
  for (let row = 0; row < 3; row++) {
    const byX = matrices[offset + row];
    const byY = matrices[offset + row + 4];
    const byZ = matrices[offset + row + 8];
    const center = matrices[offset + row + 12] + byX * x + byY * y + byZ * z;
    const radius = Math.abs(byX) * halfX + Math.abs(byY) * halfY + Math.abs(byZ) * halfZ;
    includeInterval(bounds, row, center, radius);
    if (radius > largestRadius) largestRadius = radius;
  }
  return 2 * largestRadius;
}
