/** Colour profiles are ignored, as glTF asks, since many images hold data and not colours. */
export function decodeImage(bytes: Uint8Array<ArrayBuffer>): Promise<ImageBitmap> {
  return createImageBitmap(new Blob([bytes]), {
    premultiplyAlpha: 'none',
    colorSpaceConversion: 'none'
  });
}
