import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {grey} from '../support/numbers.ts';
import {change, lookingAt, pixelOf} from '../support/scenes.ts';
import {
  afterFrames,
  between,
  brightnessOf,
  colouredRoom,
  differenceOf,
  flickerBetween,
  IN_ROOM,
  lumenFrame,
  MODES,
  newStage,
  pathTraced,
  ROOM,
  SIZE,
  settled,
  WALL,
  wallsAround
} from './stage.ts';

const context = useDevice({portable: true});

const SUNNY = {sun: {irradiance: 3}};
const SKY = {ambientRadiance: 0.5};
const GROUND = {boxes: [between([-20, -1, -20], [20, -WALL, 20])], color: grey(0.7)};
/** 0.7 (0.5 + 3 cos θ / π), with cos θ = 2 / √6. */
const LIT_GROUND = 0.896;
const MOST_ERROR = {triangles: 0.15, distanceField: 0.25};

describe.each(MODES)('with %s', tracing => {
  test('open ground has the light of the sun and the whole sky', async () => {
    const stage = newStage(context.anari, [GROUND], SUNNY);
    const frame = lumenFrame(context.anari, stage, lookingAt([0, 3, 1]), {...SKY, tracing});
    expect(brightnessOf(await settled(frame, 1))).toBeCloseTo(LIT_GROUND, 2);
  });

  test('a room lit by bounces is as raytrace has it, and holds still', async () => {
    const stage = colouredRoom(context.anari);
    const frame = lumenFrame(context.anari, stage, IN_ROOM, {tracing, temporalAntialiasing: false});
    const picture = await settled(frame, 48);
    const {bias, error} = differenceOf(picture, await pathTraced(context.anari, stage, IN_ROOM));
    expect(Math.abs(bias)).toBeLessThan(0.1);
    expect(error).toBeLessThan(MOST_ERROR[tracing]);
    expect(flickerBetween(picture, await afterFrames(frame, 1))).toBeLessThan(0.01);
  });

  test('solid and frosted glass let the sky through, and only the frosted the sun', async () => {
    const glass = {metallic: 0, transmission: 1, baseColor: grey(1), specular: 0, roughness: 0.3};
    const roof = {boxes: [between([-500, 4, -500], [500, 4.1, 500])], material: glass};
    const stage = newStage(context.anari, [GROUND, roof], SUNNY);
    const parameters = {...SKY, tracing};
    const frame = lumenFrame(context.anari, stage, lookingAt([0, 3, 1]), parameters, [16, 16]);
    expect(brightnessOf(await settled(frame, 1)) / LIT_GROUND).toBeCloseTo(1, 1);
    stage.materials[1].setParameter('thickness', 0.1).commitParameters();
    expect(brightnessOf(await settled(frame, 1)) / (0.7 * 0.5)).toBeCloseTo(1, 1);
  });

  test('no light leaks through the thin walls or the corners of a sealed room', async () => {
    const stage = newStage(context.anari, [GROUND, {boxes: wallsAround(...ROOM)}], SUNNY);
    const frame = lumenFrame(context.anari, stage, lookingAt([5, 4, 6]), {...SKY, tracing});
    await settled(frame, 4);
    // From outside, so that the caches are full of daylight, into the corner that the sun is behind.
    change(frame, 'camera', {...lookingAt([-1, 1, -1], [2, 2, 2]), fovy: 1.5});
    expect(brightnessOf(await afterFrames(frame, 12))).toBeLessThan(0.005 * LIT_GROUND);
    expect(brightnessOf(await settled(frame, 8))).toBeLessThan(0.005 * LIT_GROUND);
  });

  test('a closed hall does not brighten as the camera backs away from its end', async () => {
    const hall = {boxes: wallsAround([-8, 0, -2], [8, 12, 80])};
    const stage = newStage(context.anari, [GROUND, hall], SUNNY);
    const camera = {position: [0, 6, 1], direction: [0, 0, -1], fovy: 1};
    // With fewer pixels, one is over ten walls wide at the far end, and the shadow maps leak in its corners too.
    const frame = lumenFrame(context.anari, stage, camera, {...SKY, tracing}, [128, 128]);
    await settled(frame, 1);
    for (const distance of [5, 20, 78]) {
      change(frame, 'camera', {position: [0, 6, distance]});
      expect(brightnessOf(await afterFrames(frame, 6))).toBeLessThan(0.005 * LIT_GROUND);
      const end = [0.45, 0.45, 0.55, 0.55];
      expect(brightnessOf(await settled(frame, 1), end)).toBeLessThan(0.005 * LIT_GROUND);
    }
  });
});

test('a light that is switched off or on makes nine tenths of its change in 20 frames', async () => {
  const stage = colouredRoom(context.anari);
  const frame = lumenFrame(context.anari, stage, IN_ROOM);
  // Below the shade, all light has bounced.
  const shaded = [0.6, 0.6, 1, 1];
  const lit = brightnessOf(await settled(frame, 48), shaded);
  stage.lamp.setParameter('intensity', 0).commitParameters();
  expect(brightnessOf(await afterFrames(frame, 20), shaded)).toBeLessThan(0.1 * lit);
  await afterFrames(frame, 20);
  stage.lamp.setParameter('intensity', 4).commitParameters();
  expect(brightnessOf(await afterFrames(frame, 20), shaded)).toBeGreaterThan(0.9 * lit);
});

test('the first frames, which have no bounces yet, do not stay in the picture', async () => {
  const stage = colouredRoom(context.anari);
  const newFrame = () => lumenFrame(context.anari, stage, IN_ROOM);
  const still = await settled(newFrame());
  expect(differenceOf(await afterFrames(newFrame(), 32), still).bias).toBeGreaterThan(-0.06);
  const hurried = newFrame();
  await afterFrames(hurried, 8);
  expect(differenceOf(await settled(hurried, 2), still).bias).toBeGreaterThan(-0.06);
});

test('a moving block leaves no trail', async () => {
  const blockAt = x => between([x - 0.4, -WALL, -0.4], [x + 0.4, 0.7, 0.4]);
  const stage = newStage(context.anari, [GROUND, {boxes: [blockAt(-1.5)], color: [0.8, 0, 0]}]);
  const camera = lookingAt([0, 4, 2]);
  const frame = lumenFrame(context.anari, stage, camera, SKY);
  await settled(frame);
  const moving = await afterFrames(frame, 15, index =>
    stage.instances[1].setParameter('transform', blockAt(-1.3 + 0.2 * index)).commitParameters()
  );
  const truth = await pathTraced(context.anari, stage, camera, {...SKY, samplesPerPixel: 2}, SIZE);
  // Where it stood, and where it passed a few frames ago.
  for (const left of [0.1, 0.4]) {
    const place = [left, 0.42, left + 0.15, 0.58];
    expect(brightnessOf(moving, place) / brightnessOf(truth, place)).toBeGreaterThan(0.95);
  }
  expect(differenceOf(moving, truth).error).toBeLessThan(0.05);
});

test('light bounces while objects come and go in every frame', async () => {
  const stage = colouredRoom(context.anari, [{boxes: [between([0, -3, 0], [1, -2, 1])]}]);
  const still = await settled(lumenFrame(context.anari, stage, IN_ROOM));
  const restless = await afterFrames(lumenFrame(context.anari, stage, IN_ROOM), 24, index => {
    // The one outside goes first, so that it renumbers all the others.
    const instances = stage.instances.toReversed().slice(index % 2);
    stage.world.setParameter('instance', instances).commitParameters();
  });
  expect(Math.abs(differenceOf(restless, still).bias)).toBeLessThan(0.1);
});

test('things too small for cards of their own bounce the colours of their instances', async () => {
  const steps = Array.from({length: 20}, (_, at) => 0.2 * at - 2);
  const boxes = steps.flatMap(x => steps.map(z => between([x, 2.3, z], [x + 0.2, 2.35, z + 0.2])));
  const stage = colouredRoom(context.anari, [{boxes, color: grey(1)}]);
  const colors = Float32Array.from(boxes.flatMap(() => [0.8, 0.05, 0.05]));
  stage.instances[4].setParameter('color', colors).commitParameters();
  const picture = await settled(lumenFrame(context.anari, stage, IN_ROOM), 8);
  const truth = await pathTraced(context.anari, stage, IN_ROOM);
  expect(Math.abs(differenceOf(picture, truth).bias)).toBeLessThan(0.1);
});

test('specks against the sky have its light, though no probe lands on them', async () => {
  const places = [-24, -5, 18].flatMap(x => [-21, 2, 23].map(y => [x, y]));
  const boxes = places.map(([x, y]) => between([x, y, 0], [x + 1, y + 1, 1]));
  const camera = {position: [0, 0, 50], direction: [0, 0, -1], height: SIZE[1]};
  const parameters = {...SKY, temporalAntialiasing: false};
  const frame = lumenFrame(context.anari, newStage(context.anari, [{boxes}]), camera, parameters);
  const picture = await settled(frame, 1);
  for (const [x, y] of places) expect(pixelOf(picture, 32 + x, 31 - y)[0]).toBeCloseTo(0.3, 1);
});

test('a light too bright for floats leaves nothing behind in any history', async () => {
  const stage = colouredRoom(context.anari);
  const frame = lumenFrame(context.anari, stage, IN_ROOM);
  const before = await settled(frame);
  // Its irradiance on the shade is infinite, and NaN where a colour's channel is 0.
  stage.lamp.setParameters({intensity: 3e38, position: [1, 1.401, -0.8]}).commitParameters();
  await afterFrames(frame, 2);
  stage.lamp.setParameters({intensity: 4, position: [1, 1.8, -0.8]}).commitParameters();
  const recovered = await afterFrames(frame, 40);
  expect(recovered.data.every(Number.isFinite)).toBe(true);
  expect(differenceOf(recovered, before).error).toBeLessThan(0.1);
});

test('light from a wall stays when the camera turns from it', async () => {
  const stage = colouredRoom(context.anari);
  const position = [0, 1, 1];
  const frame = lumenFrame(context.anari, stage, lookingAt(position, [1, 2.2, -1]));
  await settled(frame);
  const away = lookingAt(position, [0.3, 0, 2]);
  change(frame, 'camera', away);
  const truth = await pathTraced(context.anari, stage, away);
  for (const frames of [2, 30]) {
    expect(Math.abs(differenceOf(await afterFrames(frame, frames), truth).bias)).toBeLessThan(0.1);
  }
});

test.each([
  ['an orthographic camera', {...lookingAt([0, 1.25, 1.9], [0, 1.25, 0]), height: 2.4}, {}],
  ['low quality', IN_ROOM, {quality: 'low'}],
  ['high quality', IN_ROOM, {quality: 'high'}]
])('the room is right with %s', async (_name, camera, parameters) => {
  const stage = colouredRoom(context.anari);
  const picture = await settled(lumenFrame(context.anari, stage, camera, parameters), 24);
  const {bias, error} = differenceOf(picture, await pathTraced(context.anari, stage, camera));
  expect(Math.abs(bias)).toBeLessThan(0.1);
  expect(error).toBeLessThan(0.15);
});
