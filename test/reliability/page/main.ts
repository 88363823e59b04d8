import {luma} from '@luma.gl/core';
import {webgpuAdapter} from '@luma.gl/webgpu';
import {ANARIDevice} from 'lumanari';
import {describeScene} from 'lumanari/scene';
import {frameOf, showing} from '../../textures/square.ts';
import {Ledger} from '../life/ledger.ts';

/**
 * Resizes a red square's frame while no memory is left, and later beside a mistake of the page's.
 * Then saves a bitmap with none left.
 */
window.runOutOfMemory = async () => {
  const [errors, statuses] = [[], []];
  const graphics = await luma.createDevice({
    type: 'webgpu',
    adapters: [webgpuAdapter],
    onError: ({message}) => errors.push(message) > 0
  });
  const ledger = new Ledger(graphics);
  const anari = new ANARIDevice(graphics, {onStatus: ({message}) => statuses.push(message)});
  const frame = frameOf(anari, anari.newMaterial('matte', {color: [1, 0, 0]}));
  await frame.settle();

  ledger.capacityBytes = 0;
  frame.setParameter('size', [48, 48]).commitParameters().render();
  graphics.submit();
  ledger.capacityBytes = Infinity;
  const {data} = await frame.map('albedo');

  frame.setParameter('size', [64, 64]).commitParameters().render();
  graphics.commandEncoder.handle.popDebugGroup();
  graphics.submit();
  await frame.settle();

  const bitmap = await createImageBitmap(new ImageData(2, 2));
  ledger.capacityBytes = 0;
  const saved = await describeScene(frameOf(anari, showing(anari, bitmap))).catch(String);
  return {errors, statuses, saved, albedo: [...data.slice(0, 3)]};
};
