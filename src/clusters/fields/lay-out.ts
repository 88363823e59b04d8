// Writes a field's tree as the words that shaders read.

import {
  BRICK_CELLS,
  BRICK_SHIFT,
  BRICK_SIDE,
  CELL_SHIFTS,
  DISTANCE_BITS,
  ERROR_BIAS,
  SLAB_WORDS
} from './format.ts';

const LARGEST_ERROR = 2 ** (CELL_SHIFTS.payload - CELL_SHIFTS.error) - 1;

/** A cell that the surface passes through. */
export interface SurfaceCell {
  contour: number[];
  /** How far its triangles may lie from the true surface, as a share of its side. */
  error: number;
  brick?: (SurfaceCell | undefined)[];
}

const reaches = new Uint8Array(BRICK_CELLS);

/**
 * For each empty cell and each octant, the side of the largest empty cube with that cell in its
 * corner: Es and İşler, "Accelerated Regular Grid Traversals Using Extended Anisotropic Chessboard
 * Distance Fields", 2007. Rays stop at the edge of a brick, so all beyond it counts as empty.
 */
function writeDistances(brick: (SurfaceCell | undefined)[], words: Uint32Array): void {
  const last = BRICK_SIDE - 1;
  for (let octant = 0; octant < 8; octant++) {
    // Mirrors the brick, so that the octant's rays go towards cell 0.
    let flip = 0;
    for (let axis = 0; axis < 3; axis++) {
      if (!(octant & (1 << axis))) flip |= last << (axis * BRICK_SHIFT);
    }
    for (let cell = 0; cell < BRICK_CELLS; cell++) {
      reaches[cell] = 0;
      if (brick[cell ^ flip]) continue;
      const x = cell & last ? 1 : 0;
      const y = cell & (last << BRICK_SHIFT) ? BRICK_SIDE : 0;
      const z = cell >> (2 * BRICK_SHIFT) ? BRICK_SIDE ** 2 : 0;
      let least = last;
      for (let next = 1; next < 8; next++) {
        const way = (next & 1 ? x : 0) + (next & 2 ? y : 0) + (next & 4 ? z : 0);
        if (way > 0) least = Math.min(least, reaches[cell - way]);
      }
      reaches[cell] = least + 1;
      words[cell ^ flip] |= least << (CELL_SHIFTS.payload + octant * DISTANCE_BITS);
    }
  }
}

export function layOutField(top: SurfaceCell, length: number): {root: number; words: Uint32Array} {
  const words = new Uint32Array(length);
  let end = 0;

  const write = ({contour, error, brick}: SurfaceCell): number => {
    const row = end / SLAB_WORDS;
    words.set(contour, end);
    end += contour.length;
    if (brick) {
      const cells = words.subarray(end, end + BRICK_CELLS);
      end += BRICK_CELLS;
      writeDistances(brick, cells);
      for (const [index, cell] of brick.entries()) if (cell) cells[index] = write(cell);
    }
    const exponent = Math.min(Math.max(Math.ceil(Math.log2(error)) + ERROR_BIAS, 0), LARGEST_ERROR);
    return (
      (contour.length / SLAB_WORDS) |
      (Number(!!brick) << CELL_SHIFTS.hasBrick) |
      (exponent << CELL_SHIFTS.error) |
      (row << CELL_SHIFTS.payload)
    );
  };
  return {root: write(top) >>> 0, words};
}
