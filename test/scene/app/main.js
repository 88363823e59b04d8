import {luma} from '@luma.gl/core';
import {webgpuAdapter} from '@luma.gl/webgpu';
import {ANARIDevice} from 'lumanari';
import {frameBounds, loadEnvironment, loadScene} from 'lumanari/scene';

const SIZE = 16;

const anari = new ANARIDevice(await luma.createDevice({type: 'webgpu', adapters: [webgpuAdapter]}));
const renderer = anari.newRenderer('default', {temporalAntialiasing: false});

/** The albedo in the middle of each quadrant of a model, seen from the front. */
window.quadrantsOf = async bytes => {
  const {world, bounds} = await loadScene(anari, Uint8Array.from(bytes));
  const camera = anari.newCamera('perspective', frameBounds(bounds, {direction: [0, 0, -1]}));
  const frame = anari.newFrame({world, camera, renderer, size: [SIZE, SIZE]});
  await frame.settle();
  const {data} = await frame.map('albedo');
  const at = (x, y) => [...data.subarray((y * SIZE + x) * 3, (y * SIZE + x + 1) * 3)];
  return [at(4, 4), at(11, 4), at(4, 11), at(11, 11)];
};

window.outcomeOf = url =>
  loadScene(anari, url).then(
    () => 'loaded',
    ({message}) => message
  );

window.firstTexelOf = async bytes => {
  const {state} = await loadEnvironment(anari, Uint8Array.from(bytes));
  return [...state.data.subarray(0, 3)];
};
