import {expect, test} from 'vitest';
import {tracedFrameOf} from '../raytrace/traced.ts';
import {useDevice} from '../support/gpu.ts';
import {differenceIn, REFERENCES, readReference, skyOf, worldOfReference} from './references.ts';

const context = useDevice({portable: true});

test.each(REFERENCES)('raytrace matches Cycles in %s', {timeout: 900_000}, async name => {
  const {anari, graphics} = context;
  const scene = readReference(name);
  const world = worldOfReference(anari, scene);
  // A software driver traces a quarter of the pixels, which leaves twice the noise in each cell.
  const size = graphics.info.gpuType === 'cpu' ? scene.size.map(side => side / 2) : scene.size;
  const frame = tracedFrameOf(anari, world, scene.camera, {...skyOf(scene), maxBounces: 32}, size);
  await frame.settle({frames: 512});

  const {bias, error} = differenceIn(name, await frame.map('radiance'), scene.truth);
  expect(Math.abs(bias)).toBeLessThan(0.02);
  expect(error).toBeLessThan(0.04);
});
