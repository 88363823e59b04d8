import {TILE_SIZE} from '../../clusters/streamed.ts';
import {ClusterFileError} from '../../files/errors.ts';

/** The usual tables drop fine detail, which shows once a texture is magnified or read as data. */
const FLAT_QUANTISATION = 1;

async function loadSharp() {
  try {
    return (await import('sharp')).default;
  } catch (cause) {
    const message = 'The images of a .clusters file need the "sharp" package in Node. Install it.';
    throw new ClusterFileError('unavailable', message, {cause});
  }
}

/**
 * Encodes a tile of grey or RGB bytes as a JPEG without chroma subsampling or, with no `quality`,
 * as a PNG.
 */
export async function encodeTileImage(
  texels: Uint8Array,
  channels: 1 | 3,
  quality?: number
): Promise<Uint8Array> {
  const sharp = await loadSharp();
  const image = sharp(texels, {raw: {width: TILE_SIZE, height: TILE_SIZE, channels}});
  if (channels === 1) image.toColourspace('b-w');
  if (quality === undefined) image.png({adaptiveFiltering: true});
  else image.jpeg({quality, chromaSubsampling: '4:4:4', quantisationTable: FLAT_QUANTISATION});
  return image.toBuffer();
}

/** Decodes an opaque JPEG or PNG to RGBA bytes. */
export async function decodeTileImage(bytes: Uint8Array) {
  const sharp = await loadSharp();
  const {data, info} = await sharp(bytes, {ignoreIcc: true, limitInputPixels: TILE_SIZE ** 2})
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({resolveWithObject: true});
  return {width: info.width, height: info.height, texels: new Uint8Array(data)};
}
