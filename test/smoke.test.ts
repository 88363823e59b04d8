import {expect, test} from 'vitest';
import {describeOnBothDevices} from './support/gpu.ts';

describeOnBothDevices('a lit square', context => {
  test('has the radiance of the closed form', async () => {
    const {anari} = context;
    const surface = anari.newSurface({
      geometry: anari.newGeometry('quad', {width: 100}),
      material: anari.newMaterial('matte', {color: [0.7, 0.7, 0.7]})
    });
    const sun = anari.newLight('directional', {direction: [-1, -2, -1], irradiance: 3});
    const frame = anari.newFrame({
      world: anari.newWorld({surface: [surface], light: [sun]}),
      camera: anari.newCamera('perspective', {position: [0, 1, 0], direction: [0, -2, -1]}),
      renderer: anari.newRenderer('nanite', {ambientRadiance: 0.5}),
      size: [16, 16]
    });
    const {data} = await frame.map('radiance');
    expect(data[0]).toBeCloseTo(0.7 * (0.5 + (3 * 2) / Math.sqrt(6) / Math.PI), 3);
  });
});
