import {luma} from '@luma.gl/core';
import {webgpuAdapter} from '@luma.gl/webgpu';
import {ANARIDevice} from 'lumanari';
import {describeScene} from 'lumanari/scene';
import {imageOf, opaqueNoise} from '../images.ts';
import {frameOf, showing} from '../square.ts';

/** Draws a bitmap of noise in each of the given ways, and returns what was drawn. */
window.drawBitmaps = async cases => {
  const graphics = await luma.createDevice({type: 'webgpu', adapters: [webgpuAdapter]});
  const anari = new ANARIDevice(graphics);
  const pictures = [];
  for (const {width, height, sampler, options, settles, color} of cases) {
    const {texels} = imageOf(width, height, color ? () => color : opaqueNoise, Uint8ClampedArray);
    const bitmap = await createImageBitmap(new ImageData(texels, width), {
      premultiplyAlpha: 'none'
    });
    const frame = frameOf(anari, showing(anari, bitmap, sampler), options);
    if (settles) await frame.settle();
    else frame.render();
    const picture = await frame.map('albedo');
    pictures.push({...picture, data: [...picture.data]});
    frame.destroy();
  }
  return pictures;
};

/** What a saved scene holds of a bitmap that is one row of these bytes. */
window.saveBitmap = async bytes => {
  const graphics = await luma.createDevice({type: 'webgpu', adapters: [webgpuAdapter]});
  const anari = new ANARIDevice(graphics);
  const row = new ImageData(Uint8ClampedArray.from(bytes), bytes.length / 4);
  const bitmap = await createImageBitmap(row, {premultiplyAlpha: 'none'});
  const {arrays} = await describeScene(frameOf(anari, showing(anari, bitmap)));
  return arrays.image.data;
};
