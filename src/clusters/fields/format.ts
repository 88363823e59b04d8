// A mesh's distance field: a tree of bricks, sampled adaptively as in Frisken et al., "Adaptively
// Sampled Distance Fields", 2000. An empty cell holds its distance to the surface in each octant. A
// cell on the surface holds a contour: up to three slabs, each cut to a box, which enclose all of
// the surface in it (after Laine and Karras, "Efficient Sparse Voxel Octrees", 2010). So a field
// needs no inside, and a sheet stays as thin as it is.

/** A brick has two to this power cells a side. */
export const BRICK_SHIFT = 2;
export const BRICK_SIDE = 1 << BRICK_SHIFT;
export const BRICK_CELLS = BRICK_SIDE ** 3;
/** Bricks within bricks. With more, floats could not tell the finest cells apart. */
export const MOST_TIERS = 8;
export const MOST_SLABS = 3;

/**
 * Where the parts of a cell's word begin. Its lowest bits count its slabs. With none, the payload is
 * a distance for each octant, less one. Otherwise it is the row of its contour, which its brick follows.
 */
export const CELL_SHIFTS = {hasBrick: 2, error: 3, payload: 8} as const;
export const DISTANCE_BITS = 3;
/** A leaf's triangles lie within two to the power of its error, less this, cells of the true surface. */
export const ERROR_BIAS = 20;

/** A slab is one row: the low and the high corner of its box, its normal, and its two offsets. */
export const SLAB_WORDS = 4;
export const BOX_BITS = 10;

/** Lengths are in the mesh's units, from its grid's origin. */
export interface MeshField {
  /** The corner and side of the cube that is its root cell. */
  low: number[];
  size: number;
  /** Of the surface, as a share of that side. */
  extent: number[];
  /** The area that it hides, on average over all directions. */
  shadow: number;
  /** The root cell's word. */
  root: number;
  /** Rows of four. Empty if the mesh has no area. */
  words: Uint32Array;
  /** Whether no tolerance would change it. */
  isExact: boolean;
}

/** How far a field may stray from its surface: by `tolerance`, or by `slope` times the way to the nearest focus. */
export interface FieldDetail {
  tolerance: number;
  slope: number;
  foci: number[][];
}

/** However far away a mesh is, its field keeps within this share of its size. */
const COARSEST_SHARE = 1 / 32;

/** The least tolerance within a sphere, on a mesh of this size. */
export function toleranceAt(
  {tolerance, slope, foci}: FieldDetail,
  [x, y, z]: ArrayLike<number> & Iterable<number>,
  radius: number,
  size: number
): number {
  let distance = foci.length > 0 ? Infinity : 0;
  for (const focus of foci) {
    distance = Math.min(distance, Math.hypot(x - focus[0], y - focus[1], z - focus[2]) - radius);
  }
  return Math.min(Math.max(tolerance, slope * distance), COARSEST_SHARE * size);
}
