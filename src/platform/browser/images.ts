import {nextTask} from './workers.ts';

/** Colour profiles are ignored, as glTF asks, since many images hold data and not colours. */
export function decodeImage(bytes: Uint8Array<ArrayBuffer>): Promise<ImageBitmap> {
  return createImageBitmap(new Blob([bytes]), {
    premultiplyAlpha: 'none',
    colorSpaceConversion: 'none'
  });
}

export async function measureImage(bytes: Uint8Array<ArrayBuffer>) {
  const bitmap = await decodeImage(bytes);
  const {width, height} = bitmap;
  bitmap.close();
  return {width, height};
}

/** Few enough for the canvases of phones. */
const STRIP_TEXELS = 1 << 22;

/** RGBA bytes, in rows from the top. A canvas loses the colour of nearly clear texels. */
export async function decodeTexels(bytes: Uint8Array<ArrayBuffer>) {
  const bitmap = await decodeImage(bytes);
  const {width, height} = bitmap;
  const stripRows = Math.min(Math.ceil(STRIP_TEXELS / width), height);
  const context = new OffscreenCanvas(width, stripRows).getContext('2d', {
    willReadFrequently: true
  }) as OffscreenCanvasRenderingContext2D;
  context.globalCompositeOperation = 'copy';
  const data = new Uint8Array(width * height * 4);
  for (let top = 0; top < height; top += stripRows) {
    context.drawImage(bitmap, 0, -top);
    const strip = context.getImageData(0, 0, width, Math.min(stripRows, height - top));
    data.set(strip.data, top * width * 4);
    await nextTask();
  }
  bitmap.close();
  return {width, height, data};
}
