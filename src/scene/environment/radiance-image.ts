/** RGB or RGBA, in rows from the top: linear floats, or sRGB bytes. */
export interface RadianceImage {
  width: number;
  height: number;
  data: Float32Array | Uint8Array;
  /** A phrase about what had to be changed. */
  warning?: string;
}

/** As many as an `hdri` light takes. */
const MOST_TEXELS = 16_384 * 8192;

/**
 * Refuses a header before any memory is set aside on its word.
 *
 * @param leastBytes What the format needs for an image of this size, however well it compresses.
 */
export function checkSize(width: number, height: number, leastBytes: number, bytes: number): void {
  const claim = `its header claims ${width} × ${height} texels`;
  if (!(width > 0 && height > 0)) throw new Error(claim);
  if (leastBytes > bytes) {
    throw new Error(`the file is cut short: ${claim}, which ${bytes} bytes cannot hold`);
  }
  if (width * height > MOST_TEXELS) throw new Error(`${claim}; scale it down to 16384 × 8192`);
}
