import {beforeEach, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {grey} from '../support/numbers.ts';
import {change, countWhere, lookingAt, pixelOf} from '../support/scenes.ts';
import {between, lumenFrame, meanOf, newStage, settled} from './stage.ts';

const context = useDevice({portable: true});

const ALBEDO = [0.8, 0.4, 0.2];
const SKY = 0.5;
const HEIGHT = 4;
const GROUND = {boxes: [between([-20, -1, -20], [20, 0, 20])], color: ALBEDO};
const UP = [0.5, 1, 0.5];

let frame;
beforeEach(() => {
  const camera = {...lookingAt([0, HEIGHT, 0]), up: [0, 0, -1], fovy: 1};
  const stage = newStage(context.anari, [GROUND]);
  frame = lumenFrame(context.anari, stage, camera, {ambientRadiance: SKY}, [32, 32]);
});

function shown(debugView, more = {}) {
  change(frame, 'renderer', {debugView, ...more});
  return settled(frame, 1);
}

const coloursOf = picture =>
  Array.from({length: 32 * 32}, (_, at) =>
    pixelOf(picture, at % 32, at >> 5)
      .slice(0, 3)
      .join()
  );

test.each([
  ['tracedScene', UP],
  ['meshFields', UP, {tracing: 'distanceField'}],
  ['globalField', UP, {tracing: 'distanceField'}],
  ['cardAlbedo', ALBEDO],
  ['surfaceCache', ALBEDO.map(albedo => albedo * SKY)],
  ['indirectLight', grey(SKY)],
  ['screenProbes', grey(SKY)],
  ['reflections', grey(0)],
  // The focus has the camera's height as its radius.
  ['depthPyramid', grey(0.5)]
])('%s shows ground under the sky', async (view, colour, more) => {
  const mean = meanOf(await shown(view, more));
  for (const [channel, value] of colour.entries()) expect(mean[channel]).toBeCloseTo(value, 1.7);
});

test('cards cover all that is seen', async () => {
  const colours = coloursOf(await shown('cards'));
  expect(colours).not.toContain('1,0,1');
  expect(colours).not.toContain('0,0,0');
});

test('the rays of open ground end at the sky, or in the radiance cache on their way to it', async () => {
  const colours = coloursOf(await shown('rayStages'));
  const ended = countWhere(colours, colour => colour === '0,0,1' || colour === '1,0,1');
  const unaimed = countWhere(colours, colour => colour === '0,0,0');
  expect(ended).toBeGreaterThanOrEqual(colours.length / 2);
  expect(ended + unaimed).toBe(colours.length);
});

test('world probes hold the sky and the ground', async () => {
  // So small a frame traces one of them at a time, in no fixed order. A narrow view needs few.
  change(frame, 'camera', {fovy: 0.1});
  const {data} = await shown('radianceCache');
  const blues = data.filter((_, at) => at % 4 === 2);
  for (const expected of [SKY, SKY * ALBEDO[2]]) {
    const count = countWhere(blues, blue => Math.abs(blue / expected - 1) < 0.05);
    expect(count).toBeGreaterThan(blues.length / 16);
  }
});

test('froxels hold the sky and the ground', async () => {
  const [red, , blue] = meanOf(await shown('froxels', {fogDensity: 0.01}));
  // Half of all directions see each.
  expect(red).toBeCloseTo((SKY * (1 + ALBEDO[0])) / 2, 1);
  expect(blue).toBeCloseTo((SKY * (1 + ALBEDO[2])) / 2, 1);
});
