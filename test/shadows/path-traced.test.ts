import {expect, test} from 'vitest';
import {cellsOf, differences} from '../lights/floor.ts';
import {useDevice} from '../support/gpu.ts';
import {SUN, shadowedFrame, shapes} from './stage.ts';

const SIDE = 96;
const CELLS = 24;
const LIGHTS = [
  ['directional', {...SUN, angularDiameter: 0.2}],
  ['point', {position: [-0.5, 3.2, -0.3], radius: 0.3, intensity: 10, visible: false}],
  [
    'quad',
    {
      position: [2, 4, 2],
      edge1: [0, 0, 1],
      edge2: [1, 0, 0],
      side: 'both',
      intensity: 15,
      visible: false
    }
  ]
];

const context = useDevice({portable: true});

test('soft shadows of several lights agree with the path tracer', async () => {
  const {anari} = context;
  const frame = shadowedFrame(anari, shapes(), LIGHTS, {size: [SIDE, SIDE]});
  await frame.settle();
  const shadowed = await cellsOf(frame, CELLS);
  frame.state.renderer.setParameter('shadows', false).commitParameters();
  frame.render();
  const unshadowed = await cellsOf(frame, CELLS);
  const direct = {maxBounces: 0, denoise: false, ambientRadiance: 0, samplesPerPixel: 8};
  frame.setParameter('renderer', anari.newRenderer('raytrace', direct)).commitParameters();
  await frame.settle({frames: 4});
  const traced = await cellsOf(frame, CELLS);

  const {bias, error} = differences(shadowed, traced);
  expect(Math.abs(bias)).toBeLessThan(0.01);
  expect(error).toBeLessThan(0.02);
  expect(differences(unshadowed, traced).error).toBeGreaterThan(0.06);
});
