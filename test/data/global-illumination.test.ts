import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {frameDrawnBy} from '../support/scenes.ts';
import {differenceIn, REFERENCES, readReference, skyOf, worldOfReference} from './references.ts';

const context = useDevice({portable: true});

describe.each([
  {tracing: 'triangles', mostBias: 0.1, mostError: 0.15},
  {tracing: 'distanceField', mostBias: 0.25, mostError: 0.25}
])('with $tracing', ({tracing, mostBias, mostError}) => {
  test.each(REFERENCES)('lumen is close to Cycles in %s', {timeout: 900_000}, async name => {
    const {anari, graphics} = context;
    const scene = readReference(name);
    const isSoftware = graphics.info.gpuType === 'cpu';
    const frame = frameDrawnBy(anari, 'lumen', {
      world: worldOfReference(anari, scene),
      camera: scene.camera,
      renderer: {...skyOf(scene), tracing},
      size: isSoftware ? [128, 128] : [256, 256]
    });
    await frame.settle({frames: isSoftware ? 16 : 96});

    const {bias, error} = differenceIn(name, await frame.map('radiance'), scene.truth);
    expect(Math.abs(bias)).toBeLessThan(mostBias);
    expect(error).toBeLessThan(mostError);
  });
});
