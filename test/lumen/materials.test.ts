// Reflections, emitters, translucency and fog. All worlds here have each, so that they share their shaders.

import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {grey} from '../support/numbers.ts';
import {change, lookingAt} from '../support/scenes.ts';
import {
  afterFrames,
  between,
  brightnessOf,
  colouredRoom,
  differenceOf,
  flickerBetween,
  IN_ROOM,
  lumenFrame,
  meanOf,
  newStage,
  pathTraced,
  ROOM,
  settled,
  wallsAround
} from './stage.ts';

const context = useDevice({portable: true});

const DULL = {metallic: 0, specular: 0};
const SHEER = {...DULL, baseColor: grey(0.9), alphaMode: 'blend', opacity: 0.7};
const FAR_BELOW = [between([0, -3, 0], [0.01, -2.99, 0.01])];
const SPARES = [
  {boxes: FAR_BELOW, material: {metallic: 1, emissive: grey(1e-6)}},
  {boxes: FAR_BELOW, material: SHEER}
];
/** On the room's far wall. */
const PANEL = between([-1.9, 0.1, -2], [1.9, 2.4, -1.95]);

const roomWith = (...parts) => colouredRoom(context.anari, [...parts, ...SPARES]);

async function differenceIn(stage, camera, parameters = {}) {
  const picture = await settled(lumenFrame(context.anari, stage, camera, parameters), 24);
  return {picture, ...differenceOf(picture, await pathTraced(context.anari, stage, camera))};
}

test('a closed room that emits a half and reflects a half has a radiance of 1', async () => {
  const material = {...DULL, baseColor: grey(0.5), emissive: grey(0.5)};
  const stage = newStage(context.anari, [{boxes: wallsAround(...ROOM), material}, ...SPARES]);
  const picture = await settled(lumenFrame(context.anari, stage, IN_ROOM));
  expect(brightnessOf(picture)).toBeCloseTo(1, 1);
});

test('a small bright emitter lights a room, and does not boil', async () => {
  const boxes = [between([-0.03, 2.2, -0.03], [0.03, 2.26, 0.03])];
  const stage = roomWith({boxes, material: {...DULL, baseColor: grey(0), emissive: grey(600)}});
  stage.lamp.setParameter('intensity', 0).commitParameters();
  const camera = lookingAt([0.6, 1.4, 1.8], [-0.4, 0, -1]);
  const frame = lumenFrame(context.anari, stage, camera, {temporalAntialiasing: false});
  const picture = await settled(frame, 48);
  const {bias, error} = differenceOf(picture, await pathTraced(context.anari, stage, camera));
  // Its far sides must not shine through its near ones.
  expect(Math.abs(bias)).toBeLessThan(0.06);
  expect(error).toBeLessThan(0.15);
  expect(flickerBetween(picture, await afterFrames(frame, 1))).toBeLessThan(0.01);
});

test('an environment lights what can see it, and nothing else', async () => {
  const {anari} = context;
  const [width, height] = [32, 16];
  // Red over the half of the sky above the horizon, and blue below.
  const data = Float32Array.from({length: width * height * 3}, (_, at) =>
    Number(at % 3 === (at < (width * height * 3) / 2 ? 0 : 2))
  );
  const [_left, ...open] = wallsAround(...ROOM);
  const stage = newStage(anari, [{boxes: open}, ...SPARES]);
  const radiance = anari.newArray({data, dimensions: [width, height]});
  const sky = anari.newLight('hdri', {radiance, up: [0, 1, 0], direction: [1, 0, 0]});
  stage.world.setParameter('light', [stage.sun, stage.lamp, sky]).commitParameters();
  const {bias, error} = await differenceIn(stage, lookingAt([-1, 1.2, 1.5], [2, 1.2, -1]));
  expect(Math.abs(bias)).toBeLessThan(0.1);
  expect(error).toBeLessThan(0.15);
});

test.each([0, 0.25, 0.5])('a metal wall of roughness %f reflects the room', async roughness => {
  const material = {baseColor: grey(0.9), metallic: 1, roughness};
  // In the lamp's shade, since paths would hardly find its caustic.
  const boxes = [between([-0.2, 0.05, -2], [1.9, 1, -1.95])];
  const camera = {...lookingAt([0.6, 0.55, -1], [0.9, 0.55, -2]), fovy: 0.8};
  const {bias, error} = await differenceIn(roomWith({boxes, material}), camera);
  expect(Math.abs(bias)).toBeLessThan(0.1);
  expect(error).toBeLessThan(0.15);
});

test('a mirror shows a shadow behind the camera that is finer than any card', async () => {
  const mirror = {boxes: [PANEL], material: {baseColor: grey(1), metallic: 1, roughness: 0}};
  // Dark, so that next to none of its own light comes back from the mirror.
  const wall = {boxes: [between([-20, -20, 2], [20, 20, 2.1])], color: grey(0.1)};
  const wire = {boxes: [between([-0.51, -5, 1.5], [-0.49, 5, 1.52])]};
  const sun = {direction: [1, 0, 1], irradiance: 3};
  const stage = newStage(context.anari, [mirror, wall, wire, ...SPARES], {sun});
  const camera = {position: [0, 1.2, 0], direction: [0, 0, -1], fovy: 0.02};
  const picture = await settled(lumenFrame(context.anari, stage, camera), 24);
  const lit = (0.1 * 3 * Math.SQRT1_2) / Math.PI;
  expect(brightnessOf(picture, [0.85, 0, 1, 1]) / lit).toBeCloseTo(1, 1);
  expect(brightnessOf(picture, [0.38, 0, 0.45, 1]) / lit).toBeLessThan(0.15);
});

test('a translucent sheet takes its light from the room, not from the sky outside', async () => {
  const sheet = {boxes: [between([0.5, 0.1, -0.6], [1.5, 1.1, -0.599])], material: SHEER};
  const stage = roomWith(sheet);
  const camera = {...lookingAt([1, 0.6, 1], [1, 0.6, 0]), fovy: 0.5};
  const picture = await settled(lumenFrame(context.anari, stage, camera, {ambientRadiance: 5}), 24);
  const truth = await pathTraced(context.anari, stage, camera);
  expect(Math.abs(differenceOf(picture, truth).bias)).toBeLessThan(0.2);
});

test('fog has its colour under the open sky, and is dark in a sealed room', async () => {
  const stage = newStage(context.anari, [{boxes: wallsAround(...ROOM), color: grey(0)}, ...SPARES]);
  const fogColor = [0.4, 0.3, 0.2];
  const parameters = {ambientRadiance: 1, fogColor, fogDensity: 0.2};
  const outside = {position: [0, 1.2, 42.1], direction: [0, 0, -1], fovy: 0.04};
  const frame = lumenFrame(context.anari, stage, outside, parameters);
  const seen = meanOf(await settled(frame));
  for (const [channel, value] of seen.entries())
    expect(value / fogColor[channel]).toBeCloseTo(1, 1);
  change(frame, 'camera', IN_ROOM);
  expect(brightnessOf(await settled(frame))).toBeLessThan(0.002);
});

test('the sun shows as a shaft in fog', async () => {
  const [left, right, floor, _ceiling, ...ends] = wallsAround(...ROOM);
  const slotted = [
    between([-2.1, 2.5, -2.1], [-0.4, 2.6, 2.1]),
    between([0.4, 2.5, -2.1], [2.1, 2.6, 2.1])
  ];
  const room = {boxes: [left, right, floor, ...slotted, ...ends], color: grey(0)};
  const sun = {direction: [0, -1, 0], irradiance: 4 * Math.PI};
  const stage = newStage(context.anari, [room, ...SPARES], {sun});
  const camera = {position: [0, 1.25, 1.9], direction: [0, 0, -1], height: 2.4};
  const parameters = {fogColor: grey(0.5), fogDensity: 0.1};
  const picture = await settled(lumenFrame(context.anari, stage, camera, parameters));
  const opacity = 1 - Math.exp(-0.1 * 3.9);
  expect(brightnessOf(picture, [0.47, 0.2, 0.53, 0.8]) / (0.5 * opacity)).toBeGreaterThan(0.8);
  expect(brightnessOf(picture, [0.47, 0.2, 0.53, 0.8]) / (0.5 * opacity)).toBeLessThan(1.05);
  expect(brightnessOf(picture, [0, 0.2, 0.1, 0.8])).toBeLessThan(0.02 * opacity);
});
