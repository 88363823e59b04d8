// How tiles lie in the pool, and how an image's table finds them.

import {TILE_SIZE} from '../../../clusters/streamed.ts';
import type {SamplerImage} from '../../../device/index.ts';
import {mathWgsl} from '../../../wgsl/common/math.ts';
import {tileSlotWgsl} from '../../../wgsl/common/texture.ts';
import {constantsWgsl, Layout, type Source, unpackerWgsl, Words} from '../../gpu/index.ts';

/** Slots along the side of a pool's layer. */
export const SLOTS_ACROSS = 8;
export const NO_SLOT = 0xffff;
/** Urgencies and the bias count in these fractions of a mip level. */
export const STEPS_PER_LEVEL = 8;

/** How texels are stored. Floats are halves, in two slots a tile: red and green, blue and alpha. */
export const ENCODINGS = ['srgb', 'unorm', 'float'] as const;

export type Encoding = (typeof ENCODINGS)[number];

/** An image's table is its linear mean colour, then a word for each level, then one for each tile. */
export const MEAN_WORDS = 4;
export const LEVEL_ENTRY = new Layout('LevelEntry', {firstTile: 24, tailX: 8});
export const TILE_ENTRY = new Layout('TileEntry', {slot: 16, secondSlot: 16});

/** Where a tile of the given slots is; with none, that it is not resident. */
export function tileEntryOf([slot = NO_SLOT, secondSlot = NO_SLOT]: readonly number[]): number {
  const words = new Words(1);
  TILE_ENTRY.write(words, 0, {slot, secondSlot});
  return words.u32[0];
}

/** @param isColor Whether the map holds colours, which in eight bits are sRGB unless said otherwise. */
export function encodingOf(image: SamplerImage, isColor: boolean): Encoding {
  if ('texture' in image) {
    const {format} = image.texture;
    return format.endsWith('srgb') ? 'srgb' : /float|16|10|snorm/.test(format) ? 'float' : 'unorm';
  }
  if ('texels' in image && image.texels instanceof Float32Array) return 'float';
  return (image.srgb ?? isColor) ? 'srgb' : 'unorm';
}

export const tileSource: Source = [
  constantsWgsl('', {TILE_SIZE, SLOTS_ACROSS, NO_SLOT, STEPS_PER_LEVEL, MEAN_WORDS}),
  constantsWgsl('ENCODING', ENCODINGS),
  [LEVEL_ENTRY, TILE_ENTRY].map(unpackerWgsl),
  mathWgsl,
  tileSlotWgsl
];
