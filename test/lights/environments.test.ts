import {expect, test} from 'vitest';
import {ggx} from '../materials/reference-brdf.ts';
import {closeTo} from '../support/close-to.ts';
import {useDevice} from '../support/gpu.ts';
import {frameOf, lookingAt, pixelOf} from '../support/scenes.ts';
import {placed} from '../support/shapes.ts';
import {floorOf, floorView, lightFloor, UP, WHITE} from './floor.ts';
import {cosineTo, panorama, texelDirection} from './reference.ts';

const context = useDevice({portable: true});
const hdri = (array, more = {}) =>
  context.anari.newLight('hdri', {radiance: context.anari.newArray(array), ...more});
const ORIGIN = [0, 0, 0];

/** A frame of one pixel that looks along a direction, past a floor far below. */
function lookAlong(world, direction, renderer = {}) {
  const {anari} = context;
  const camera = {position: [1e4, 1e4, 0], direction, up: [0.1, 0.2, 1], fovy: 1e-3};
  const surface = floorOf(anari, WHITE);
  return frameOf(anari, anari.newWorld({surface, ...world}), camera, renderer, [1, 1]);
}

const seen = async frame => pixelOf(await frame.map('radiance'), 0, 0);

/** On floors from matte to glossy, seen from above. */
async function expectBlurred(sky, light) {
  const matte = await lightFloor(context.anari, WHITE, light);
  expect(matte(ORIGIN) / (sky.integrate(cosineTo(UP)) / Math.PI)).toBeCloseTo(1, 1.6);

  for (const roughness of [0.3, 0.41, 0.57, 0.76]) {
    const lobe = ([x, y, z]) => (y > 0 ? ggx([0, 0, 1], [x, z, y], roughness ** 2) : 0);
    const expected = sky.integrate(lobe) / panorama([64, 256], () => 1).integrate(lobe);
    const metal = await lightFloor(
      context.anari,
      {baseColor: [1, 1, 1], metallic: 1, roughness},
      light
    );
    expect(metal(ORIGIN) / expected, `roughness ${roughness}`).toBeCloseTo(1, 1);
  }
}

test('a sun of 1e6 in one texel keeps its light in diffuse and rough reflections', async () => {
  const sky = panorama([512, 256], ([, up], x, y) => (x === 100 && y === 30 ? 1e6 : 10 + 8 * up));
  const light = hdri(sky.array);
  await expectBlurred(sky, light);

  const mirror = await lightFloor(
    context.anari,
    {baseColor: [1, 1, 1], metallic: 1, roughness: 0},
    light,
    1
  );
  expect(mirror(ORIGIN)).toBeCloseTo(10 + 8 * floorView(1).toView[1], 1);
  const sun = await seen(lookAlong({light}, texelDirection(100, 30, [512, 256])));
  expect(sun[0] / 1e6).toBeCloseTo(1, 1.6);
});

test('a broad glow, which is no sun, is blurred as the lobes would blur it', async () => {
  const sky = panorama([128, 64], ([x, up]) => 1 + 40 * Math.max(0.3 * x + 0.954 * up, 0) ** 60);
  await expectBlurred(sky, hdri(sky.array));
});

test("an environment's sun is a light with a shadow, once in a mirror too", async () => {
  const {anari} = context;
  const toSun = texelDirection(192, 32, [256, 128]);
  const sun = panorama([256, 128], (_, x, y) => (x === 192 && y === 32 ? 1e4 : 0));
  const sky = panorama([256, 128], (_, x, y) => (x === 192 && y === 32 ? 1e4 + 1 : 1));
  const light = hdri(sky.array);
  const roof = anari.newGroup({surface: floorOf(anari, WHITE)});
  // Out of the picture, between the sun and the picture's middle.
  const transform = placed({at: toSun.map(part => 40 * part), scale: [0.1, 1, 0.1]});
  const instance = anari.newInstance({group: roof, transform});
  const world = anari.newWorld({surface: floorOf(anari, WHITE), instance, light});
  const radiance = await frameOf(anari, world, floorView().camera, {shadows: true}, [33, 33]).map(
    'radiance'
  );
  expect(pixelOf(radiance, 16, 16)[0]).toBeCloseTo(1, 1);
  expect(pixelOf(radiance, 2, 16)[0]).toBeCloseTo(1 + sun.integrate(cosineTo(UP)) / Math.PI, 1);

  const mirror = {baseColor: [1, 1, 1], metallic: 1, roughness: 0};
  const camera = {...lookingAt([-toSun[0], toSun[1], -toSun[2]]), fovy: 0.16};
  const mirrored = anari.newWorld({surface: floorOf(anari, mirror), light});
  const {data} = await frameOf(anari, mirrored, camera, {}, [64, 64]).map('radiance');
  const reflected =
    data.reduce((sum, value, at) => sum + (at % 4 ? 0 : value - 1), 0) * (0.16 / 64) ** 2;
  expect(reflected / sun.integrate(() => 1)).toBeCloseTo(1, 1);
});

test('visible environments add up and replace the background; others only give light', async () => {
  const red = {data: [2, 0, 0], dimensions: [1, 1]};
  const green = hdri({data: [0, 1, 0], dimensions: [1, 1]}, {scale: 3});
  const renderer = {background: [0, 0, 1, 0]};
  expect(await seen(lookAlong({light: [hdri(red), green]}, UP, renderer))).toEqual(
    closeTo([2, 3, 0, 1], 2)
  );
  const hidden = hdri(red, {visible: false});
  expect(await seen(lookAlong({light: hidden}, UP, renderer))).toEqual([0, 0, 1, 0]);
  expect((await lightFloor(context.anari, WHITE, hidden))(ORIGIN)).toBeCloseTo(2, 2);
});

test.each([
  ['halves', {data: Uint16Array.of(0x3c00, 0x4100, 0x3400, 0x3c00)}, [1, 2.5, 0.25]],
  [
    'normalised shorts',
    {data: Uint16Array.of(65535, 0, 32768), elementType: 'unorm16x3'},
    [1, 0, 0.5]
  ],
  ['sRGB bytes', {data: Uint8Array.of(255, 188, 0)}, [1, 0.503, 0]],
  ['linear bytes', {data: Uint8Array.of(255, 51, 0, 9), elementType: 'unorm8x4'}, [1, 0.2, 0]],
  ['floats that ring below zero', {data: Float32Array.of(1, -0.1, 0.5)}, [1, 0, 0.5]]
])('it takes %s', async (_, array, expected) => {
  const light = hdri({...array, dimensions: [1, 1]});
  expect(await seen(lookAlong({light}, UP))).toEqual(closeTo([...expected, 1], 2));
});

test('an environment turns with its instance at no cost, and follows its array', async () => {
  const {anari} = context;
  const radiance = anari.newArray(panorama([64, 32], ([x, , z]) => 4 + x + 2 * z).array);
  const instance = anari.newInstance({
    group: anari.newGroup({light: anari.newLight('hdri', {radiance})})
  });
  const frame = lookAlong({instance}, [1, 0, 0]);
  expect((await seen(frame))[0]).toBeCloseTo(5, 1);

  // A quarter turn about y takes +z to +x.
  instance.setParameter('transform', placed({turn: [0, Math.PI / 2, 0]})).commitParameters();
  expect(frame.render().sceneUploadBytes).toBeLessThan(2000);
  expect((await seen(frame))[0]).toBeCloseTo(6, 1);

  radiance.setParameters({data: [7, 7, 7], dimensions: [1, 1]}).commitParameters();
  frame.render();
  expect((await seen(frame))[0]).toBeCloseTo(7, 2);
});

test('an image 8192 wide that spans layers of the store keeps every texel', async () => {
  const dimensions = [8192, 136];
  const data = new Float32Array(8192 * 136 * 3).fill(1);
  data.fill(300, (131 * 8192 + 8000) * 3, (131 * 8192 + 8001) * 3);
  const light = hdri({data, dimensions}, {up: [0, -1, 0]});
  const towards = x =>
    texelDirection(x, 131, dimensions).map((part, axis) => (axis ? -part : part));
  expect((await seen(lookAlong({light}, towards(8000))))[0]).toBeGreaterThan(200);
  expect((await seen(lookAlong({light}, towards(8002))))[0]).toBeCloseTo(1, 2);
});

test.each([
  ['hdri', () => ({}), /"radiance" is required/],
  ['hdri', () => ({radiance: 2}), /must be an ANARI array/],
  ['hdri', array => ({radiance: array({data: [1, 1, 1]})}), /"dimensions" of \[width, height\]/],
  ['hdri', array => ({radiance: array({data: [1, 1, 1], dimensions: [2, 1]})}), /3 or 4 numbers/],
  [
    'hdri',
    array => ({radiance: array({data: [1, 1, 1, 1, Number.NaN, 1], dimensions: [2, 1]})}),
    /NaN at texel \(1, 0\)/
  ],
  [
    'hdri',
    array => ({radiance: array({data: [1, 1, 1], dimensions: [1, 1]}), up: [1, 0, 0]}),
    /parallel to "up"/
  ],
  ['quad', () => ({edge2: [2, 0, 0]}), /parallel to "edge1"/],
  ['quad', () => ({intensityDistribution: [1]}), /rows of at least 2/],
  ['quad', () => ({intensityDistribution: [1, -1]}), /at least 0, not -1/]
])('a bad %s is refused (%#)', (subtype, parametersOf, message) => {
  const {anari} = context;
  expect(() =>
    anari.newLight(
      subtype,
      parametersOf(array => anari.newArray(array))
    )
  ).toThrow(message);
});
