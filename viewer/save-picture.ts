import {download} from './ui/page.ts';
import type {View} from './view.ts';

/** Downloads what the views show as a PNG: the second, if any, to the right of `split` (0 to 1). */
export async function savePicture(views: readonly View[], split: number, name: string) {
  const pictures = await Promise.all(views.map(({frame}) => frame.map('color')));
  const canvas = new OffscreenCanvas(pictures[0].width, pictures[0].height);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  for (const [index, {data, width, height}] of pictures.entries()) {
    const left = index === 0 ? 0 : Math.round(split * width);
    const image = new ImageData(new Uint8ClampedArray(data), width, height);
    context.putImageData(image, 0, 0, left, 0, width - left, height);
  }
  download(await canvas.convertToBlob({type: 'image/png'}), name);
}
