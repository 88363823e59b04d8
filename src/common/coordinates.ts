/** Scanners mark missing points with the largest float, which would leave the rest one grid point. */
export const LARGEST_COORDINATE = 1e30;

export function isUsableCoordinate(value: number): boolean {
  return Math.abs(value) <= LARGEST_COORDINATE;
}
