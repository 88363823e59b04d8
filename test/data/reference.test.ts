// `nanite` has no bounces, so only what the camera sees directly can match these path-traced pictures.

import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {frameOf, pixelOf, surfaceOf} from '../support/scenes.ts';
import {readReference} from './references.ts';

const context = useDevice();

test.each(['cornell', 'courtyard', 'sunroom'])(
  'in %s, the sky and the lamps are where the path tracer has them',
  async name => {
    const {anari} = context;
    const {size, camera, sky, surfaces, truth} = readReference(name);
    const surface = surfaces.map(({emissive, ...mesh}) => surfaceOf(anari, mesh, {emissive}));
    const ours = await frameOf(
      anari,
      anari.newWorld({surface}),
      camera,
      {background: sky, pixelError: 0},
      size
    ).map('radiance');

    let checked = 0;
    for (let y = 1; y < size[1] - 1; y++) {
      for (let x = 1; x < size[0] - 1; x++) {
        // The reference averages over each pixel, so edges are left out.
        const [red] = pixelOf(ours, x, y);
        const isInside = [-1, 0, 1].every(dy =>
          [-1, 0, 1].every(dx => pixelOf(ours, x + dx, y + dy)[0] === red)
        );
        if (red === 0 || !isInside) continue;
        expect(Math.abs(pixelOf(truth, x, y)[0] / red - 1)).toBeLessThan(0.01);
        checked++;
      }
    }
    expect(checked).toBeGreaterThan(10);
  }
);
