import {Layout} from '../../gpu/index.ts';

export const TILE_SIZE = 128;
/** Texels along the side of a pool's layer. */
export const LAYER_SIZE = 2048;

/** How a pool's texels are stored and read. */
export const ENCODINGS = ['srgb', 'unorm', 'float'] as const;

export type Encoding = (typeof ENCODINGS)[number];

/** Where a tile's first texel lies in its pool. Only the first word is stored. */
export const TILE_ENTRY = new Layout('TileEntry', {x: 11, y: 11, layer: 10});

export interface MipLevel {
  width: number;
  height: number;
  /** Its tiles' entries in the image's table, in rows. */
  firstEntry: number;
  entryCount: number;
  /** Levels of at most half a tile lie side by side in one. Unset for the larger ones. */
  tailX: number | undefined;
}

/** An image's levels, down to one texel. Its table has a word for each, then their entries. */
export function mipLevelsOf(width: number, height: number): MipLevel[] {
  const count = 32 - Math.clz32(Math.max(width, height));
  let firstEntry = count;
  let nextTailX = 0;
  return Array.from({length: count}, (_, index) => {
    const size = {width: Math.max(width >> index, 1), height: Math.max(height >> index, 1)};
    const entryCount = Math.ceil(size.width / TILE_SIZE) * Math.ceil(size.height / TILE_SIZE);
    const isInTail = Math.max(size.width, size.height) <= TILE_SIZE / 2;
    const level = {...size, firstEntry, entryCount, tailX: isInTail ? nextTailX : undefined};
    firstEntry += entryCount;
    if (isInTail) nextTailX += size.width;
    return level;
  });
}
