/** RGBA bytes, in rows from the top. */
export interface Texels {
  width: number;
  height: number;
  data: Uint8Array;
}

const MOST_TEXELS = 32_768 ** 2 - 1;

/** Colour profiles are ignored, as glTF asks, since many images hold data and not colours. */
async function openImage(bytes: Uint8Array) {
  const {default: sharp} = await import('sharp');
  return sharp(bytes, {ignoreIcc: true, failOn: 'error', limitInputPixels: MOST_TEXELS});
}

export async function measureImage(bytes: Uint8Array): Promise<Omit<Texels, 'data'>> {
  const {width, height} = await (await openImage(bytes)).metadata();
  return {width, height};
}

export async function decodeTexels(bytes: Uint8Array): Promise<Texels> {
  const {data, info} = await (await openImage(bytes))
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({resolveWithObject: true});
  return {width: info.width, height: info.height, data};
}

/** In whichever form the platform gets to the GPU fastest. */
export const decodeImage: (bytes: Uint8Array) => Promise<Texels | ImageBitmap> = decodeTexels;
