// Draws a model by the package's name alone, in a browser or in Node.

import {ANARIDevice} from 'lumanari';
import {readModel} from 'lumanari/scene';

const TRIANGLE = 'v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n';

/** Resolves to the radiance in the middle of a wall that a sun of π lights head-on: its albedo. */
export async function drawWall(graphics, size) {
  const anari = new ANARIDevice(graphics);
  const {positions, indices} = (await readModel(new Blob([TRIANGLE]))).parts[0].surfaces[0].mesh;
  const wall = anari.newSurface({
    geometry: anari.newGeometry('triangle', {
      'vertex.position': positions,
      'primitive.index': indices
    }),
    material: anari.newMaterial('matte', {color: [0.8, 0.4, 0.2]})
  });
  const sun = anari.newLight('directional', {direction: [0, 0, -1], irradiance: Math.PI});
  const frame = anari.newFrame({
    world: anari.newWorld({surface: [wall], light: [sun]}),
    camera: anari.newCamera('perspective', {position: [0, 0, 3]}),
    renderer: anari.newRenderer('nanite', {shadows: false, temporalAntialiasing: false}),
    size
  });
  await frame.settle();
  const {data, width, height} = await frame.map('radiance');
  const middle = 4 * (Math.floor(height / 2) * width + Math.floor(width / 2));
  return [...data.subarray(middle, middle + 3)];
}
