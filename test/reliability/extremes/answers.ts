// What extreme scenes are held to: the plain stage's picture, or a floor's radiance in closed form.

import {expect} from 'vitest';
import {differenceOf} from '../../../bench/harness/difference.ts';
import {countWhere, instanceOf, lookingAt, surfaceOf} from '../../support/scenes.ts';
import {placed} from '../../support/shapes.ts';
import {expectSameSurfaces, settledPictureOf} from '../life/pictures.ts';
import {newFrame, newStage} from '../life/stage.ts';

/** Shadow texels and lumen's cells lie on grids in the world, which differ from scale to scale. */
const TOLERANCE = 0.02;

const plainPictures = new Map();

async function plainPictureOf(anari, runtime) {
  if (!plainPictures.has(runtime)) {
    const frame = newFrame(anari, runtime, newStage(anari).world);
    plainPictures.set(runtime, await settledPictureOf(frame));
    frame.destroy();
  }
  return plainPictures.get(runtime);
}

/** @param scale Of the frame's world, where the plain stage's is 1. */
export async function expectPlainStage(frame, runtime, scale = 1): Promise<void> {
  const picture = await settledPictureOf(frame);
  const plain = await plainPictureOf(frame.device, runtime);
  const depth = {data: picture.depth.data.map(distance => distance / scale)};
  expectSameSurfaces({...picture, depth}, plain);
  expect(differenceOf(picture.radiance, plain.radiance, {cells: 4}).error).toBeLessThan(TOLERANCE);
}

/** Appends to a world's list of instances or lights. */
export function addTo(world, list, ...objects) {
  return world.setParameter(list, [...world.getParameter(list), ...objects]).commitParameters();
}

export const ALBEDO = 0.5;
export const MATTE = {color: [ALBEDO, ALBEDO, ALBEDO]};
export const SQUARE = {
  positions: Float32Array.of(-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1),
  indices: Uint32Array.of(0, 1, 2, 0, 2, 3)
};
/** Sees only a floor that is 2 across, whatever the frame's shape. */
export const OVER_FLOOR = {...lookingAt([0.1, 2, 0.6]), fovy: 0.4, aspect: 1};

/** The stage's sun and sky, and its lamp turned off, on these instances. */
export function newSunlitWorld(anari, instance) {
  const {world, lamp} = newStage(anari);
  lamp.setParameter('intensity', 0).commitParameters();
  return world.setParameter('instance', instance).commitParameters();
}

export function newFloor(anari, mesh = SQUARE, transform = placed()) {
  return newSunlitWorld(anari, instanceOf(anari, surfaceOf(anari, mesh, MATTE), [transform]));
}

/** Settles a frame, all of whose pixels must show a surface, with this mean of their red radiance. */
export async function expectRadiance(frame, expected: number, tolerance = TOLERANCE) {
  const {radiance, depth} = await settledPictureOf(frame);
  const reds = radiance.data.filter((_, at) => at % 4 === 0);
  expect(countWhere(depth.data, Number.isFinite)).toBe(frame.size[0] * frame.size[1]);
  const mean = reds.reduce((sum, red) => sum + red) / reds.length;
  expect(Math.abs(mean / expected - 1), `${mean} for ${expected}`).toBeLessThan(tolerance);
}

/** Nothing is above the floor, so Lambert's law gives its radiance in every runtime. */
export function expectOpenFloor(frame) {
  const {world, renderer} = frame.state;
  const {direction, emission} = world.getParameter('light')[0].state;
  const sunlight = (emission[0] * -direction[1]) / Math.PI;
  return expectRadiance(frame, ALBEDO * (sunlight + renderer.state.ambientRadiance));
}
