// All in pixels across a triangle.

/** The software rasteriser's 32-bit edge functions hold this with room to spare. */
export const MAX_SOFTWARE_LIMIT = 1024;
/** Past this, a workgroup scans a triangle sooner than a thread does. */
export const THREAD_LIMIT = 12;
/** Of a larger triangle, one workgroup scans so many rows. */
export const BAND_ROWS = 32;
