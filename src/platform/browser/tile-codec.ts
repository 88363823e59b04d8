import {TILE_SIZE} from '../../clusters/streamed.ts';

let reading: OffscreenCanvasRenderingContext2D | undefined;

function newContext(): OffscreenCanvasRenderingContext2D {
  const canvas = new OffscreenCanvas(TILE_SIZE, TILE_SIZE);
  const options = {alpha: false, willReadFrequently: true};
  return canvas.getContext('2d', options) as OffscreenCanvasRenderingContext2D;
}

/** Always a PNG, since a browser's JPEG encoder cannot be told to keep chroma whole. */
export async function encodeTileImage(
  texels: Uint8Array,
  channels: 1 | 3,
  _quality?: number
): Promise<Uint8Array> {
  const image = new ImageData(TILE_SIZE, TILE_SIZE);
  image.data.fill(0xff);
  for (let texel = 0; texel < TILE_SIZE ** 2; texel++) {
    for (let channel = 0; channel < 3; channel++) {
      image.data[texel * 4 + channel] = texels[texel * channels + (channel % channels)];
    }
  }
  const context = newContext();
  context.putImageData(image, 0, 0);
  const png = await context.canvas.convertToBlob({type: 'image/png'});
  return new Uint8Array(await png.arrayBuffer());
}

/** Decodes an opaque JPEG or PNG to RGBA bytes. */
export async function decodeTileImage(bytes: Uint8Array) {
  const bitmap = await createImageBitmap(new Blob([bytes.slice()]), {colorSpaceConversion: 'none'});
  const {width, height} = bitmap;
  reading ??= newContext();
  reading.drawImage(bitmap, 0, 0);
  bitmap.close();
  const {data} = reading.getImageData(0, 0, TILE_SIZE, TILE_SIZE);
  return {width, height, texels: new Uint8Array(data.buffer)};
}
