/** RGBA bytes, in rows from the top. */
export interface Texels {
  width: number;
  height: number;
  data: Uint8Array;
}

const MOST_TEXELS = 32_768 ** 2 - 1;

/** Colour profiles are ignored, as glTF asks, since many images hold data and not colours. */
export async function decodeImage(bytes: Uint8Array): Promise<Texels | ImageBitmap> {
  const {default: sharp} = await import('sharp');
  const {data, info} = await sharp(bytes, {
    ignoreIcc: true,
    failOn: 'error',
    limitInputPixels: MOST_TEXELS
  })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({resolveWithObject: true});
  return {width: info.width, height: info.height, data};
}
