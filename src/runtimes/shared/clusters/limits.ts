/** The most that the software rasteriser's 32-bit edge functions allow, in pixels. */
export const MAX_SOFTWARE_LIMIT = 64;
