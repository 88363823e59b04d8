/** Scanners mark missing points with the largest float, which would leave the rest one grid point. */
export const LARGEST_COORDINATE = 1e30;

export function isUsableCoordinate(value: number): boolean {
  return Math.abs(value) <= LARGEST_COORDINATE;
}

/** Of the three coordinates from `first`. */
export function isUsablePoint(positions: ArrayLike<number>, first: number): boolean {
  return (
    isUsableCoordinate(positions[first]) &&
    isUsableCoordinate(positions[first + 1]) &&
    isUsableCoordinate(positions[first + 2])
  );
}
