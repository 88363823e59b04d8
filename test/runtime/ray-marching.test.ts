import {readFile} from 'node:fs/promises';
import {NO_ID} from 'lumanari';
import {beforeEach, expect, test} from 'vitest';
import register from '../../examples/ray-marching.ts';
import {useDevice} from '../support/gpu.ts';
import {change, frameDrawnBy, pixelOf} from '../support/scenes.ts';

const context = useDevice({portable: true});
beforeEach(() => register(context.anari));

const SIDE = 33;
const MIDDLE = 16;
/** An orthographic view down -z, 4 units wide, from z = 5. */
const coordinateOf = pixel => ((pixel + 0.5) / SIDE - 0.5) * 4;

function marched(positions, renderer, others = []) {
  const {anari} = context;
  const geometry = anari.newGeometry('sphere', {'vertex.position': positions, radius: 1});
  const material = anari.newMaterial('matte', {color: [0.8, 0.4, 0.2]});
  const world = anari.newWorld({
    surface: [anari.newSurface({geometry, material, id: 7}), ...others],
    light: [anari.newLight('directional', {direction: [0, -0.6, -0.8], irradiance: 3})]
  });
  const frame = frameDrawnBy(anari, 'rayMarch', {
    world,
    camera: {position: [0, 0, 5], height: 4},
    renderer: {temporalAntialiasing: false, background: [0, 0, 0.5, 1], ...renderer},
    size: [SIDE, SIDE]
  });
  return {frame, geometry};
}

test('draws a sphere with the depth and the radiance of the closed form', async () => {
  const {frame} = marched([0, 0, 0], {ambientRadiance: 0.25});
  const [depth, radiance, ids] = [
    await frame.map('depth'),
    await frame.map('radiance'),
    await frame.map('objectId')
  ];
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    const [x, y] = [coordinateOf(pixel % SIDE), -coordinateOf(Math.floor(pixel / SIDE))];
    const z = Math.sqrt(1 - x * x - y * y);
    const color = [...radiance.data.subarray(pixel * 4, pixel * 4 + 3)];
    if (Number.isNaN(z)) {
      expect([depth.data[pixel], ids.data[pixel], color]).toEqual([Infinity, NO_ID, [0, 0, 0.5]]);
      continue;
    }
    const light = 0.25 + (3 * Math.max(0.6 * y + 0.8 * z, 0)) / Math.PI;
    expect(ids.data[pixel]).toBe(7);
    expect(depth.data[pixel]).toBeCloseTo(5 - z, 2);
    expect(color).toEqual([0.8, 0.4, 0.2].map(albedo => expect.closeTo(albedo * light, 2)));
  }
  expect(context.statuses).toEqual([]);
});

test('joins spheres by its own parameter, follows commits, and picks', async () => {
  const {frame, geometry} = marched([-1.05, 0, 0, 1.05, 0, 0], {blend: 0});
  const middleDepth = async () => {
    frame.render();
    return pixelOf(await frame.map('depth'), MIDDLE, MIDDLE)[0];
  };
  expect(await middleDepth()).toBe(Infinity);

  // Where both are equally near, the surface lies a quarter of the blend outside them.
  change(frame, 'renderer', {blend: 1});
  expect(await middleDepth()).toBeCloseTo(5 - Math.sqrt(1.25 ** 2 - 1.05 ** 2), 3);
  geometry.setParameter('vertex.position', [-0.75, 0, 0, 0.75, 0, 0]).commitParameters();
  expect(await middleDepth()).toBeCloseTo(5 - 1, 3);
  expect(await frame.pick(SIDE - 6, MIDDLE)).toMatchObject({objectId: 7, primitiveId: 1});
});

test('antialiases until it reports that nothing is left to refine', async () => {
  const {frame} = marched([0, 0, 0], {temporalAntialiasing: true, background: [0, 0, 0, 0]});
  await frame.settle();
  while (frame.render().refinementProgress < 1) context.graphics.submit();
  const {data} = await frame.map('radiance');
  const covered = data.reduce((sum, value, index) => sum + (index % 4 === 3 ? value : 0), 0);
  expect(covered * (4 / SIDE) ** 2).toBeCloseTo(Math.PI, 1);
  expect(data.some((value, index) => index % 4 === 3 && value > 0.2 && value < 0.8)).toBe(true);
});

test('says what it cannot draw', async () => {
  const {anari, statuses} = context;
  const floor = {geometry: anari.newGeometry('quad'), material: anari.newMaterial('matte')};
  await marched([0, 0, 0], {}, [anari.newSurface(floor)]).frame.settle();
  expect(statuses).toMatchObject([
    {severity: 'warning', message: expect.stringContaining('only spheres')}
  ]);
});

test('has parameters that are introspected and validated', () => {
  const {anari} = context;
  expect(anari.getObjectInfo('renderer', 'rayMarch').parameters).toEqual(
    expect.arrayContaining(['blend', 'maxSteps', 'exposure'])
  );
  expect(anari.getParameterInfo('renderer', 'rayMarch', 'maxSteps')).toMatchObject({
    type: 'integer',
    default: 128,
    maximum: 1024
  });
  expect(() => anari.newRenderer('rayMarch', {blend: -1})).toThrow(/"blend" must be at least 0/);
});

test('imports only what the package exports', async () => {
  const text = await readFile(new URL('../../examples/ray-marching.ts', import.meta.url), 'utf8');
  const imported = [...text.matchAll(/from '(.*)'/g)].map(([, name]) => name);
  expect(imported).toEqual(['lumanari', 'lumanari/runtime']);
});
