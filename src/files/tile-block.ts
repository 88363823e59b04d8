// A tile is its colour and then its alpha, each one value or an opaque image. Kept apart, no
// decoder can premultiply them, and alpha is always exact.

import {decodeTileImage, encodeTileImage} from '#platform/tile-codec';
import {TILE_BYTES} from '../clusters/image-tiles.ts';
import {TILE_SIZE} from '../clusters/streamed.ts';
import {encodeLengths, splitSections} from './compression.ts';
import {concatenate} from './sources/byte-source.ts';

const TEXEL_COUNT = TILE_SIZE ** 2;
const ALPHA = 3;
/** Where this many texels equal the one before, edges are hard: JPEG would ring, and PNG is small. */
const FLAT_ART_REPEATS = 0.9 * TEXEL_COUNT;
/** Decoders know many more formats, none of which a file has any business using. */
const SIGNATURES = [
  [0xff, 0xd8, 0xff],
  [0x89, 0x50, 0x4e, 0x47]
];

async function encodePlane(tile: Uint8Array, first: number, channels: 1 | 3, quality?: number) {
  const plane = new Uint8Array(TEXEL_COUNT * channels);
  let repeats = 0;
  for (let texel = 0, last = -1; texel < TEXEL_COUNT; texel++) {
    let value = 0;
    for (let channel = 0; channel < channels; channel++) {
      const byte = tile[texel * 4 + first + channel];
      plane[texel * channels + channel] = byte;
      value = (value << 8) | byte;
    }
    if (value === last) repeats++;
    last = value;
  }
  if (repeats === TEXEL_COUNT - 1) return plane.subarray(0, channels);
  return encodeTileImage(plane, channels, repeats < FLAT_ART_REPEATS ? quality : undefined);
}

/** @param quality Unset, the tile is kept exactly. */
export async function encodeTileBlock(tile: Uint8Array, quality?: number): Promise<Uint8Array> {
  if (!(tile instanceof Uint8Array) || tile.length !== TILE_BYTES) {
    throw new Error(`A tile must be a Uint8Array of ${TILE_BYTES} RGBA bytes.`);
  }
  const planes = await Promise.all([encodePlane(tile, 0, 3, quality), encodePlane(tile, ALPHA, 1)]);
  return concatenate([encodeLengths(planes[0].length), ...planes]);
}

/** As RGBA, with the plane's channels first. */
async function decodePlane(bytes: Uint8Array, channels: number): Promise<Uint8Array> {
  if (bytes.length === channels) {
    const texels = new Uint8Array(TILE_BYTES);
    texels.set(bytes);
    const words = new Uint32Array(texels.buffer);
    words.fill(words[0]);
    return texels;
  }
  if (!SIGNATURES.some(signature => signature.every((byte, at) => bytes[at] === byte))) {
    throw new Error('It is neither a JPEG nor a PNG.');
  }
  const {width, height, texels} = await decodeTileImage(bytes);
  if (width === TILE_SIZE && height === TILE_SIZE) return texels;
  throw new Error(`It is ${width} × ${height} texels.`);
}

export async function decodeTileBlock(payload: Uint8Array): Promise<Uint8Array> {
  const [colorBytes, alphaBytes] = splitSections(payload, 1);
  const [tile, alpha] = await Promise.all([decodePlane(colorBytes, 3), decodePlane(alphaBytes, 1)]);
  for (let at = 0; at < TILE_BYTES; at += 4) tile[at + ALPHA] = alpha[at];
  return tile;
}
