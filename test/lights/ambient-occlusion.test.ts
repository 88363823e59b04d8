import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {frameOf, lookingAt, pixelOf, worldOf} from '../support/scenes.ts';
import {cube, placed} from '../support/shapes.ts';

const context = useDevice({portable: true});
const SIDE = 64;
const SKY = {ambientRadiance: 1, ambientOcclusion: true};
const FLOOR = {at: [0, -1, 0], scale: [50, 1, 50]};
/** Rises from the floor along z = 0. */
const WALL = {at: [0, 0, -1], scale: [50, 50, 1]};

/** The red radiance of white boxes, down the picture's middle. */
async function columnOf(boxes, camera, renderer = SKY, light = []) {
  const {anari} = context;
  const objects = [{mesh: cube(), transforms: boxes.map(placed), material: {color: [1, 1, 1]}}];
  const frame = frameOf(anari, worldOf(anari, objects, light), camera, renderer, [SIDE, SIDE]);
  const radiance = await frame.map('radiance');
  return Array.from({length: SIDE}, (_, y) => pixelOf(radiance, SIDE / 2, y)[0]);
}

const INTO_CORNER = {...lookingAt([0, 5, 5]), fovy: 0.4};

test.each([
  ['in perspective', INTO_CORNER],
  ['without perspective', {...lookingAt([0, 5, 5]), height: 3}]
])('a right-angled corner sees half of the sky, %s', async (_, camera) => {
  const column = await columnOf([FLOOR, WALL], camera, {...SKY, ambientOcclusionRadius: 1.2});
  for (const y of [31, 32]) expect(Math.abs(column[y] - 0.5)).toBeLessThan(0.1);
  for (const y of [0, SIDE - 1]) expect(column[y]).toBe(1);
});

test('it is the same at any scale', async () => {
  const shrunk = ({at, scale}) => ({
    at: at.map(part => part / 1024),
    scale: scale.map(part => part / 1024)
  });
  const camera = {...INTO_CORNER, position: [0, 5 / 1024, 5 / 1024]};
  const large = await columnOf([FLOOR, WALL], INTO_CORNER);
  expect(Math.min(...large)).toBeLessThan(0.65);
  expect(await columnOf([FLOOR, WALL].map(shrunk), camera)).toEqual(
    large.map(value => expect.closeTo(value, 2))
  );
});

test('a box far in front of a floor casts no halo on it', async () => {
  const column = await columnOf([FLOOR, {at: [0, 3, 6], scale: [0.2, 0.1, 0.1]}], {
    ...lookingAt([0, 5, 10]),
    fovy: 0.4
  });
  expect(column).toEqual(column.map(() => 1));
});

test('it leaves direct light alone, and can be turned off', async () => {
  const sun = context.anari.newLight('directional', {
    direction: [0, -1, -1],
    irradiance: Math.PI * Math.SQRT2
  });
  const skyOnly = await columnOf([FLOOR, WALL], INTO_CORNER);
  const sunlit = await columnOf([FLOOR, WALL], INTO_CORNER, SKY, [sun]);
  expect(sunlit).toEqual(skyOnly.map(value => expect.closeTo(value + 1, 2)));
  const off = await columnOf([FLOOR, WALL], INTO_CORNER, {...SKY, ambientOcclusion: false});
  expect(off).toEqual(off.map(() => 1));
});
