// Rooms made of boxes. Every world has a sun and a lamp, lit or not, so that they share their shaders.

import {differenceOf as differenceByCells, flickerBetween} from '../../bench/harness/difference.ts';
import {grey} from '../support/numbers.ts';
import {frameDrawnBy, lookingAt} from '../support/scenes.ts';
import {cube, placed} from '../support/shapes.ts';

export const MODES = ['triangles', 'distanceField'];
export const SIZE = [64, 64];
export const WALL = 0.1;

/** Places the cube between two corners. */
export function between(low, high) {
  return placed({
    at: low.map((value, axis) => (value + high[axis]) / 2),
    scale: low.map((value, axis) => (high[axis] - value) / 2)
  });
}

/** The six walls around a space: those at its low and high x, then y, then z. */
export function wallsAround(low, high) {
  const outer = [low.map(value => value - WALL), high.map(value => value + WALL)];
  return [0, 1, 2].flatMap(axis => [
    between(outer[0], outer[1].with(axis, low[axis])),
    between(outer[0].with(axis, high[axis]), outer[1])
  ]);
}

/** `parts` are `{boxes, color}`, or have the parameters of a `physicallyBased` `material` instead. */
export function newStage(anari, parts, {sun = {}, lamp = {}} = {}) {
  const {positions, indices} = cube();
  const geometry = anari.newGeometry('triangle', {
    'vertex.position': positions,
    'primitive.index': indices
  });
  const materials = parts.map(({color = grey(0.6), material}) =>
    material ? anari.newMaterial('physicallyBased', material) : anari.newMaterial('matte', {color})
  );
  const instances = parts.map(({boxes}, index) =>
    anari.newInstance({
      group: anari.newGroup({surface: [anari.newSurface({geometry, material: materials[index]})]}),
      transform: Float64Array.from(boxes.flat())
    })
  );
  const lights = {
    sun: anari.newLight('directional', {direction: [-1, -2, -1], irradiance: 0, ...sun}),
    lamp: anari.newLight('point', {intensity: 0, ...lamp})
  };
  const world = anari.newWorld({instance: instances, light: Object.values(lights)});
  return {world, instances, materials, ...lights};
}

export const ROOM = [
  [-2, 0, -2],
  [2, 2.5, 2]
];
export const IN_ROOM = {...lookingAt([0.6, 1.4, 1.8], [-0.4, 0.9, -2]), fovy: 1.1};

/** A closed room with a red wall and a green one, a block, and a lamp that a shade hides from the camera. */
export function colouredRoom(anari, more = []) {
  const [left, right, ...others] = wallsAround(...ROOM);
  const block = between([-1.2, 0, -1.2], [-0.3, 1.2, -0.4]);
  const shade = between([0.4, 1.3, -1.4], [1.6, 1.4, -0.2]);
  return newStage(
    anari,
    [
      {boxes: [...others, shade]},
      {boxes: [left], color: [0.7, 0.1, 0.1]},
      {boxes: [right], color: [0.1, 0.7, 0.1]},
      {boxes: [block]},
      ...more
    ],
    {lamp: {position: [1, 1.8, -0.8], intensity: 4}}
  );
}

export function lumenFrame(anari, {world}, camera, renderer = {}, size = SIZE) {
  return frameDrawnBy(anari, 'lumen', {world, camera, renderer, size});
}

export async function settled(frame, frames = 16) {
  await frame.settle({frames});
  return frame.map('radiance');
}

/** Renders as an application's loop does, with no settling. */
export async function afterFrames(frame, frames, beforeEach = _index => {}) {
  for (let index = 0; index < frames; index++) {
    beforeEach(index);
    frame.render();
    await frame.readStatistics();
  }
  return frame.map('radiance');
}

export async function pathTraced(anari, {world}, camera, renderer = {}, size = [16, 16]) {
  const parameters = {maxBounces: 16, denoise: false, samplesPerPixel: 16, ...renderer};
  const frame = frameDrawnBy(anari, 'raytrace', {world, camera, renderer: parameters, size});
  return settled(frame, 32).finally(() => frame.destroy());
}

/** The mean colour of a rectangle, given as shares of the picture from its top left. */
export function meanOf({data, width, height}, [left, top, right, bottom] = [0, 0, 1, 1]) {
  const sum = [0, 0, 0];
  let count = 0;
  for (let y = Math.round(top * height); y < Math.round(bottom * height); y++) {
    for (let x = Math.round(left * width); x < Math.round(right * width); x++, count++) {
      for (const channel of sum.keys()) sum[channel] += data[4 * (y * width + x) + channel];
    }
  }
  return sum.map(value => value / count);
}

const luminanceOf = ([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue;
export const brightnessOf = (picture, rectangle) => luminanceOf(meanOf(picture, rectangle));

/** By a coarse grid, so that the truth needs few pixels and can have many paths in each. */
export const differenceOf = (picture, truth) => differenceByCells(picture, truth, {cells: 16});

export {flickerBetween};
