// Closed forms. All worlds here without an environment have the same features, and so share shaders.

import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {change, lookingAt} from '../support/scenes.ts';
import {blob, cube, placed, seededRandom} from '../support/shapes.ts';
import {meanRadianceOf, tracedFrameOf} from './traced.ts';

const context = useDevice({portable: true});
const ALBEDO = 0.6;
/** A speck of the floor about the origin, from just above it. */
const SPECK = {position: [0, 0.01, 0], direction: [0, -1, 0], up: [0, 0, -1], height: 1e-3};

const material = parameters =>
  context.anari.newMaterial('physicallyBased', {metallic: 0, specular: 0, ...parameters});
const shape = (subtype, geometry, parameters) =>
  context.anari.newSurface({
    geometry: context.anari.newGeometry(subtype, geometry),
    material: material(parameters)
  });
const mesh = ({positions, indices}, parameters) =>
  shape('triangle', {'vertex.position': positions, 'primitive.index': indices}, parameters);
const ball = (center, radius, parameters) =>
  shape('sphere', {'vertex.position': Float32Array.from(center), radius}, parameters);
/** Level, and facing up. */
const sheet = (y, half, parameters) =>
  shape(
    'quad',
    {
      'vertex.position': Float32Array.of(
        -half,
        y,
        half,
        half,
        y,
        half,
        half,
        y,
        -half,
        -half,
        y,
        -half
      )
    },
    parameters
  );
const floor = () => sheet(0, 200, {baseColor: [ALBEDO, ALBEDO, ALBEDO]});
const put = (surface, transform) =>
  context.anari.newInstance({group: context.anari.newGroup({surface: [surface]}), transform});
const BLACK = {baseColor: [0, 0, 0]};
const GLASS = {transmission: 1, specular: 1, roughness: 0};

function frameOf(
  {surface = [], instance = [], light = []},
  camera,
  renderer = {},
  size = [32, 32]
) {
  const {anari} = context;
  const unseen = [
    ball([0, 0, 0], 1, {...GLASS, emissive: [1, 1, 1], alphaMode: 'blend', doubleSided: false}),
    ball([0, 0, 0], 1, {unlit: true})
  ];
  const group = anari.newGroup({surface: unseen});
  const dark = [
    anari.newLight('point', {position: [0, -900, 0], radius: 1e-3, intensity: 1e-20}),
    anari.newLight('point', {position: [1, -900, 0], intensity: 1e-20}),
    anari.newLight('directional', {
      direction: [0.3, 1, 0],
      angularDiameter: 1e-3,
      irradiance: 1e-20
    })
  ];
  const world = anari.newWorld({
    surface,
    instance: [...instance, anari.newInstance({group, visible: false})],
    light: [...light, ...dark]
  });
  return tracedFrameOf(anari, world, camera, {samplesPerPixel: 8, ...renderer}, size);
}

async function expectRadiance(frame, expected, tolerance = 0.01) {
  const mean = await meanRadianceOf(frame);
  for (const [channel, value] of [expected].flat().entries()) {
    expect(Math.abs(mean[channel] - value), `${mean} against ${expected}`).toBeLessThanOrEqual(
      tolerance * value + 1e-6
    );
  }
}

/** Of a square of this half side, seen from its axis at distance 1 (Lambert's formula). */
function formFactorOfSquare(half) {
  const slant = half / Math.hypot(1, half);
  return (4 / Math.PI) * slant * Math.atan(slant);
}

test.each([
  [0, 0.75],
  [2, 0.9375],
  [32, 1]
])('in a box that emits and reflects a half, %i bounces give %d', (maxBounces, radiance) => {
  const half = [0.5, 0.5, 0.5];
  const box = put(mesh(cube(), {baseColor: half, emissive: half}), placed({scale: [-2, 1, 0.7]}));
  return expectRadiance(
    frameOf({instance: [box]}, lookingAt([0.3, 0.2, 0.1]), {maxBounces}),
    radiance
  );
});

test('a white, creased body vanishes in a furnace', () => {
  const surface = [mesh(blob(16, 0.5), {baseColor: [1, 1, 1]})];
  const renderer = {ambientRadiance: 1, background: [1, 1, 1, 1], maxBounces: 40};
  return expectRadiance(frameOf({surface}, lookingAt([0, 0, 2.2]), renderer), 1, 0.002);
});

test.each([
  ['a mirror', {metallic: 1, roughness: 0}],
  ['solid glass', {...GLASS, thickness: 1}],
  ['a thin glass shell', GLASS]
])('%s vanishes in a furnace', (_, parameters) => {
  const renderer = {ambientRadiance: 1, background: [1, 1, 1, 1]};
  const frame = frameOf(
    {surface: [ball([0, 0, 0], 1, parameters)]},
    {position: [0, 0, 3], height: 1.5},
    renderer
  );
  return expectRadiance(frame, 1);
});

test('a floor is lit by the sun, without acne, and shadowed unless shadows are off', async () => {
  const light = [context.anari.newLight('directional', {direction: [-1, -2, -1], irradiance: 3})];
  const lit = (ALBEDO * 3 * 2) / Math.sqrt(6) / Math.PI;
  const wide = {...SPECK, position: [0, 5, 0], height: 300};
  await expectRadiance(frameOf({surface: [floor()], light}, wide), lit, 1e-5);
  const shaded = frameOf({surface: [floor(), sheet(1, 2, BLACK)], light}, SPECK);
  await expectRadiance(shaded, 0);
  change(shaded, 'renderer', {shadows: false});
  await expectRadiance(shaded, lit, 1e-5);
});

test('an edge that halves a large sun lets half of it through', () => {
  const sun = {direction: [0, -1, 0], angularDiameter: 0.5, irradiance: 2};
  const edge = put(sheet(1, 2, BLACK), placed({at: [2, 0, 0]}));
  const world = {
    surface: [floor()],
    instance: [edge],
    light: [context.anari.newLight('directional', sun)]
  };
  return expectRadiance(frameOf(world, SPECK, {samplesPerPixel: 64}), ALBEDO / Math.PI);
});

test.each([0.05, 3])(
  'a quad light and an emitting quad, %d wide, both give their form factor',
  async half => {
    const expected = ALBEDO * 2 * formFactorOfSquare(half);
    const quad = {position: [-half, 1, -half], edge1: [2 * half, 0, 0], edge2: [0, 0, 2 * half]};
    const light = [context.anari.newLight('quad', {...quad, radiance: 2, side: 'both'})];
    await expectRadiance(frameOf({surface: [floor()], light}, SPECK), expected);
    const emitter = sheet(1, half, {...BLACK, emissive: [2, 2, 2]});
    await expectRadiance(frameOf({surface: [floor(), emitter]}, SPECK), expected);
  }
);

test('a single-sided emitter shines forwards only, also when it is mirrored', async () => {
  const emitter = () => sheet(0, 0.5, {...BLACK, emissive: [2, 2, 2], doubleSided: false});
  const hung = scale => ({
    surface: [floor()],
    instance: [put(emitter(), placed({at: [0, 1, 0], scale}))]
  });
  await expectRadiance(frameOf(hung([-1, 1, 1]), SPECK), 0);
  await expectRadiance(frameOf(hung([1, -1, 1]), SPECK), ALBEDO * 2 * formFactorOfSquare(0.5));
});

test('an emitter lights the floor once it is shown, and from wherever it moves or grows', async () => {
  const lamp = put(sheet(0, 0.5, {...BLACK, emissive: [2, 2, 2]}), placed({at: [0, 1, 0]}));
  const frame = frameOf({surface: [floor()], instance: [lamp]}, SPECK);
  for (const [parameters, formFactor] of [
    [{visible: false}, 0],
    [{visible: true}, formFactorOfSquare(0.5)],
    [{transform: placed({at: [0, 2, 0]})}, formFactorOfSquare(0.25)],
    [{transform: placed({at: [0, 2, 0], scale: [2, 2, 2]})}, formFactorOfSquare(0.5)]
  ]) {
    lamp.setParameters(parameters).commitParameters();
    await expectRadiance(frame, ALBEDO * 2 * formFactor);
  }
});

test('a sphere light, an emitting sphere and an emitting mesh of one give the same', async () => {
  const expected = ALBEDO * 50 * (0.2 / 2) ** 2;
  const light = [context.anari.newLight('point', {position: [0, 2, 0], radius: 0.2, radiance: 50})];
  const glow = {...BLACK, emissive: [1, 1, 1], emissiveStrength: 50};
  const faceted = put(mesh(blob(12, 0), glow), placed({at: [0, 2, 0], scale: [0.2, 0.2, 0.2]}));
  const samples = {samplesPerPixel: 64};
  await expectRadiance(frameOf({surface: [floor()], light}, SPECK), expected);
  await expectRadiance(
    frameOf({surface: [floor(), ball([0, 2, 0], 0.2, glow)]}, SPECK, samples),
    expected,
    0.02
  );
  await expectRadiance(
    frameOf({surface: [floor()], instance: [faceted]}, SPECK, samples),
    expected,
    0.02
  );
});

const ceiling = radiance =>
  context.anari.newLight('quad', {
    position: [-3, 1, -3],
    edge1: [6, 0, 0],
    edge2: [0, 0, 6],
    side: 'both',
    radiance
  });

test('two lights in one place add up', () =>
  expectRadiance(
    frameOf({surface: [floor()], light: [ceiling(0.5), ceiling(0.5)]}, SPECK),
    ALBEDO * formFactorOfSquare(3)
  ));

test('without shadows, a wide light shines through a roof', () => {
  const world = {surface: [floor(), sheet(0.5, 9, BLACK)], light: [ceiling(1)]};
  return expectRadiance(
    frameOf(world, SPECK, {shadows: false, samplesPerPixel: 64}),
    ALBEDO * formFactorOfSquare(3)
  );
});

test.each([0, 1])('an emitter shown only at placement %d counts once', shown => {
  const {anari} = context;
  const lamp = anari.newInstance({
    group: anari.newGroup({surface: [sheet(1, 1, {...BLACK, emissive: [1, 1, 1]})]}),
    transform: Float64Array.from(Array.from({length: 32}, () => [...placed()]).flat()),
    visible: Array.from({length: 32}, (_, at) => at === shown)
  });
  return expectRadiance(
    frameOf({surface: [floor()], instance: [lamp]}, SPECK, {samplesPerPixel: 32}),
    ALBEDO * formFactorOfSquare(1)
  );
});

function lamps(count) {
  const random = seededRandom(3);
  const placedLamps = Array.from({length: count}, () => ({
    position: [8 * random() - 4, 0.3 + random(), 8 * random() - 4],
    intensity: 10 ** (2 * random() - 2)
  }));
  const irradiance = placedLamps.reduce(
    (sum, {position, intensity}) => sum + (intensity * position[1]) / Math.hypot(...position) ** 3,
    0
  );
  const light = placedLamps.map(lamp => context.anari.newLight('point', lamp));
  return {light, radiance: (ALBEDO * irradiance) / Math.PI};
}

test('300 lamps, a sun and an emitter add up', () => {
  const {light, radiance} = lamps(300);
  light.push(context.anari.newLight('directional', {direction: [-3, -4, 0], irradiance: 5}));
  const surface = [floor(), sheet(3, 1, {...BLACK, emissive: [4, 4, 4]})];
  const expected = radiance + (ALBEDO * 4) / Math.PI + ALBEDO * 4 * formFactorOfSquare(1 / 3);
  return expectRadiance(frameOf({surface, light}, SPECK, {samplesPerPixel: 16}), expected);
});

test('in motion, pixels reuse the lamps that others chose, and keep their mean', async () => {
  const {light, radiance} = lamps(300);
  const renderer = {denoise: true, samplesPerPixel: 1, maxBounces: 0};
  const frame = frameOf({surface: [floor()], light}, SPECK, renderer, [48, 48]);
  await frame.settle();
  for (let step = 1; step <= 12; step++) {
    change(frame, 'camera', {position: [step * 1e-5, 0.01, 0]});
    frame.render();
  }
  const {data} = await frame.map('radiance');
  const mean = data.reduce((sum, value, at) => (at % 4 === 0 ? sum + value : sum), 0) / 48 ** 2;
  expect(Math.abs(mean / radiance - 1)).toBeLessThan(0.03);
});

const REFLECTANCE = 0.04;
const HEAD_ON = {position: [0, 5, 0], direction: [0, -1, 0], up: [0, 0, -1], height: 0.1};

test('a slab of glass absorbs by its depth, and reflects at both faces', () => {
  const tinted = {...GLASS, thickness: 1, attenuationColor: [0.5, 0.8, 1], attenuationDistance: 1};
  const world = {surface: [mesh(cube(), tinted), sheet(-2, 9, {unlit: true})]};
  const expected = [0.5, 0.8, 1].map(color => {
    const passed = color ** 2;
    return ((1 - REFLECTANCE) ** 2 * passed) / (1 - (REFLECTANCE * passed) ** 2);
  });
  return expectRadiance(frameOf(world, HEAD_ON), expected);
});

/** Of light that falls head on through a stack of clear media, with all its reflections. */
function transmittanceOf(iors) {
  const reflectances = iors.slice(1).map((ior, at) => ((ior - iors[at]) / (ior + iors[at])) ** 2);
  return 1 / reflectances.reduce((sum, share) => sum + share / (1 - share), 1);
}

const slab = (top, bottom, parameters) =>
  put(
    mesh(cube(), {...GLASS, thickness: 1, ...parameters}),
    placed({at: [0, (top + bottom) / 2, 0], scale: [1, (top - bottom) / 2, 1]})
  );
const behindSlabs = instance =>
  frameOf({instance, surface: [sheet(-2, 9, {unlit: true})]}, HEAD_ON, {samplesPerPixel: 32});

test.each([
  ['inside another', [1, -1, 2.4], [0.5, -0.5, 2], [1, 2.4, 2, 2.4, 1]],
  ['that is a bubble', [1, -1, 1.5], [0.5, -0.5, 1], [1, 1.5, 1, 1.5, 1]],
  ['that overlaps another', [1, -0.1, 2.4], [0.1, -1, 2], [1, 2.4, 2, 1]]
])('a solid %s reflects by the ratio of their indices', (_, first, second, iors) => {
  const slabs = [first, second].map(([top, bottom, ior]) => slab(top, bottom, {ior}));
  return expectRadiance(behindSlabs(slabs), transmittanceOf(iors));
});

test('a solid absorbs on both sides of one inside it, and not within that', () => {
  const tinted = {ior: 1, attenuationColor: [0.5, 0.8, 1], attenuationDistance: 1};
  return expectRadiance(
    behindSlabs([slab(1, -1, tinted), slab(0.5, -0.5, {ior: 1})]),
    [0.5, 0.8, 1]
  );
});

/** Black, but for a cap about `up` that reaches an eighth of the way to the other pole. */
function cappedSky(up, radiance) {
  const data = new Float32Array(3 * 64 * 32).fill(radiance, 0, 3 * 64 * 4);
  return {radiance: context.anari.newArray({data, dimensions: [64, 32]}), up};
}

test("an environment's bright cap lights a floor by its form factor", () => {
  const light = [context.anari.newLight('hdri', cappedSky([0, 1, 0], 10))];
  const expected = ALBEDO * 10 * Math.sin(Math.PI / 8) ** 2;
  return expectRadiance(frameOf({surface: [floor()], light}, SPECK), expected, 0.02);
});

test.each([
  ['directional', () => ({direction: [0, 1, 0], angularDiameter: 0.3})],
  ['hdri', () => cappedSky([0, -1, 0], 10)]
])('frosted glass shows the background, and a light (%s) if visible', async (subtype, below) => {
  const surface = [sheet(0, 9, {transmission: 1, roughness: 0.5})];
  const [hidden, visible, none] = [false, true, undefined].map(visible => {
    const light =
      visible === undefined ? [] : [context.anari.newLight(subtype, {...below(), visible})];
    return frameOf({surface, light}, HEAD_ON, {background: [0.2, 0.2, 0.2, 1]});
  });
  const [background] = await meanRadianceOf(none);
  await expectRadiance(hidden, background);
  expect((await meanRadianceOf(visible))[0]).toBeGreaterThan(2 * background);
});

test('a ball of glass turns the picture behind it round', async () => {
  const half = put(sheet(0, 4, {unlit: true}), placed({at: [4, -6, 0]}));
  const world = {surface: [ball([0, 0, 0], 1, {...GLASS, thickness: 1})], instance: [half]};
  const frame = frameOf(world, {...HEAD_ON, position: [-0.3, 5, 0]});
  expect((await meanRadianceOf(frame))[0]).toBeGreaterThan(0.9);
  change(frame, 'camera', {position: [0.3, 5, 0]});
  expect((await meanRadianceOf(frame))[0]).toBeLessThan(0.01);
});

test('sun and lamps shine through clear panes in their tint, and through blended sheets by chance', async () => {
  const {anari} = context;
  const light = [anari.newLight('directional', {direction: [0, -1, 0], irradiance: Math.PI})];
  const tint = {baseColor: [1, 0.5, 0.25], transmission: 1, roughness: 0};
  const panes = [floor(), sheet(1, 9, tint), sheet(2, 9, tint)];
  const throughBoth = tint.baseColor.map(channel => channel ** 2 * ALBEDO);
  await expectRadiance(frameOf({surface: panes, light}, SPECK), throughBoth);

  const quad = {
    position: [-3, 3, -3],
    edge1: [6, 0, 0],
    edge2: [0, 0, 6],
    radiance: 1,
    side: 'both'
  };
  const underQuad = throughBoth.map(channel => channel * formFactorOfSquare(1));
  await expectRadiance(
    frameOf({surface: panes, light: [anari.newLight('quad', quad)]}, SPECK),
    underQuad
  );

  const veil = sheet(1, 2, {...BLACK, alphaMode: 'blend', opacity: 0.25});
  await expectRadiance(frameOf({surface: [floor(), veil], light}, SPECK), 0.75 * ALBEDO, 0.02);
});

test('a blended surface lies over the background, alpha included', () => {
  const veil = sheet(0, 2, {unlit: true, baseColor: [1, 0, 0], alphaMode: 'blend', opacity: 0.5});
  const frame = frameOf({surface: [veil]}, HEAD_ON, {background: [0.1, 0.2, 0.4, 0.5]});
  return expectRadiance(frame, [0.55, 0.1, 0.2, 0.75], 0.03);
});

test('the camera looks through the back of a single-sided roof, which still casts its shadow', async () => {
  const roof = put(sheet(0, 2, {doubleSided: false}), placed({at: [0, 1, 0], scale: [1, -1, 1]}));
  const light = [context.anari.newLight('directional', {direction: [0, -1, 0]})];
  const frame = frameOf({surface: [floor()], instance: [roof], light}, HEAD_ON, {maxBounces: 0});
  await expectRadiance(frame, 0);
  expect((await frame.pick(16, 16)).distance).toBeCloseTo(5, 5);
});

test('a lens blurs an edge by its circle of confusion, and not where it is focused', async () => {
  const half = put(sheet(0, 4, {unlit: true}), placed({at: [4, 0, 0]}));
  // The middle of the picture is half of the circle's radius from the edge.
  const {direction, up} = HEAD_ON;
  const lens = {
    position: [0.1, 4, 0],
    direction,
    up,
    fovy: 1e-4,
    apertureRadius: 0.2,
    focusDistance: 2
  };
  const frame = frameOf({instance: [half]}, lens);
  const segment = (Math.acos(0.5) - 0.5 * Math.sqrt(0.75)) / Math.PI;
  await expectRadiance(frame, 1 - segment);
  change(frame, 'camera', {focusDistance: 4});
  await expectRadiance(frame, 1, 1e-5);
});

test('spheres are exact, however few segments they are given', async () => {
  const sphere = shape('sphere', {segments: 4}, {});
  const instance = [put(sphere, placed({scale: [2, 1, 0.5]}))];
  const frame = frameOf({instance}, {position: [0, 0, 3], height: 2}, {samplesPerPixel: 1});
  const {position, normal} = await frame.pick(27, 9);
  const [x, y] = [(27.5 - 16) / 16, (16 - 9.5) / 16];
  const z = 0.5 * Math.sqrt(1 - (x / 2) ** 2 - y ** 2);
  expect(position[2]).toBeCloseTo(z, 5);
  expect(normal[2] / normal[1]).toBeCloseTo((4 * z) / y, 2);
});

test('stratified samples converge faster than independent ones could', async () => {
  const edge = put(sheet(1, 2, BLACK), placed({at: [2, 0, 0]}));
  const renderer = {ambientRadiance: 1, maxBounces: 0, samplesPerPixel: 64};
  const frame = frameOf({surface: [floor()], instance: [edge]}, SPECK, renderer, [8, 8]);
  const [mean] = await meanRadianceOf(frame);
  const reds = (await frame.map('radiance')).data.filter((_, at) => at % 4 === 0);
  const variance = reds.reduce((sum, red) => sum + (red - mean) ** 2, 0) / reds.length;
  expect(variance).toBeLessThan((mean * (ALBEDO - mean)) / 64 / 4);
});
