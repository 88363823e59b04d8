import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {change, frameOf, instanceOf, pixelOf} from '../support/scenes.ts';
import {blob, cube, placed, scattered} from '../support/shapes.ts';

const context = useDevice({portable: true});

/** Sixteen pixels a unit, from -2 to 2. */
const SIZE = [64, 64];
const camera = {position: [0, 0, 10], direction: [0, 0, -1], height: 4};
const SQUARE = {
  positions: Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0),
  indices: Uint32Array.of(0, 1, 2, 0, 2, 3)
};
const WEDGE = {
  positions: Float32Array.of(...SQUARE.positions, -1, -1, -1, -1, 1, -1),
  indices: Uint32Array.of(...SQUARE.indices, 1, 4, 5, 1, 5, 2)
};
const BALL = {...blob(12, 0), normals: blob(12, 0).positions};
const GLASS = {baseColor: [1, 1, 1], metallic: 0, roughness: 0, transmission: 1};
/** What a face of glass lets through head on. */
const PAST_FRESNEL = 0.96;

const paint = baseColor => ({baseColor, unlit: true});
const film = (baseColor, opacity) => ({...paint(baseColor), opacity, alphaMode: 'blend'});
const pane = (material, pose = {}, mesh = SQUARE) => ({mesh, material, transform: placed(pose)});

/** Out of sight, so that every world has the same features, and so the same shaders. */
const OF_EACH_KIND = [film([1, 1, 1], 0.5), {...GLASS, doubleSided: false}].map(material =>
  pane(material, {at: [9, 0, 0]})
);

function sceneOf(objects, renderer = {}, view = camera, size = SIZE) {
  const {anari} = context;
  const instances = [...objects, ...OF_EACH_KIND].map(({mesh, material, transform}) => {
    const geometry = anari.newGeometry('triangle', {
      'vertex.position': mesh.positions,
      'vertex.normal': mesh.normals,
      'primitive.index': mesh.indices
    });
    const surface = anari.newSurface({
      geometry,
      material: anari.newMaterial('physicallyBased', material)
    });
    return instanceOf(anari, surface, [transform]);
  });
  const world = anari.newWorld({instance: instances});
  const frame = frameOf(anari, world, view, {pixelError: 0, ...renderer}, size);
  return {frame, instances};
}

const radianceOf = (objects, renderer) => sceneOf(objects, renderer).frame.map('radiance');

function expectColor(actual, expected, tolerance = 2e-3) {
  for (const [channel, value] of expected.entries())
    expect(Math.abs(actual[channel] - value), `${actual} for ${expected}`).toBeLessThan(tolerance);
}

test('surfaces that cross are each in front on their own side', async () => {
  const picture = await radianceOf([
    pane(film([1, 0, 0], 0.5), {turn: [0, 0.5, 0]}),
    pane(film([0, 1, 0], 0.5), {turn: [0, -0.5, 0]}),
    pane(paint([0, 0, 1]), {at: [0, 0, -2]}),
    pane(film([1, 1, 1], 0.9), {at: [0, 0, -3]})
  ]);
  expectColor(pixelOf(picture, 24, 32), [0.5, 0.25, 0.25, 1]);
  expectColor(pixelOf(picture, 40, 32), [0.25, 0.5, 0.25, 1]);
});

test('a mesh that overlaps itself has each layer once, and those past the limit count too', async () => {
  const count = 30;
  const stack = scattered(SQUARE, count, index => placed({at: [0, 0, ((index * 7) % count) / 10]}));
  const objects = [
    pane(film([1, 0, 0], 0.05), {}, stack),
    pane(film([0, 1, 0], 0.5), {at: [0, 0, 4]})
  ];
  const through = 0.5 * 0.95 ** count;
  for (const translucentLayers of [2, 8, 32]) {
    const picture = await radianceOf(objects, {translucentLayers, background: [0, 0, 1, 1]});
    // On the diagonal that the triangles share, and off it.
    for (const x of [31, 40]) expectColor(pixelOf(picture, x, 32), [0.5 - through, 0.5, through]);
  }
});

test('a small triangle is one layer, however many tall ones a world of few clusters has', async () => {
  const slats = scattered(SQUARE, 24, index =>
    placed({at: [index / 128 - 0.2, 0, 0], scale: [1 / 256, 1.9, 1]})
  );
  const chips = scattered(SQUARE, 8, index =>
    placed({at: [0.1, index / 4 - 1, index - 7], turn: [1.3, 0.2, 0], scale: [0.012, 0.03, 1]})
  );
  const objects = [slats, chips].map(mesh => pane(film([1, 1, 1], 0.5), {}, mesh));
  const {frame} = sceneOf(objects, {background: [0, 0, 0, 0]}, camera, [128, 1024]);
  const {data} = await frame.map('radiance');
  const alphas = new Set(data.filter((_, at) => at % 4 === 3));
  // Division may be off in its last place.
  expect(new Set(Array.from(alphas, alpha => alpha.toFixed(6)))).toEqual(
    new Set(['0.000000', '0.500000'])
  );
});

test('over a transparent background, alpha is what the layers cover', async () => {
  const objects = [0, 1].map(z => pane(film([1, 1, 1], 0.4), {at: [z, 0, z]}));
  const picture = await radianceOf(objects, {background: [0, 0, 0, 0]});
  const alphas = [4, 24, 40].map(x => pixelOf(picture, x, 32)[3]);
  expectColor(alphas, [0, 0.4, 1 - 0.6 ** 2]);
});

test('depth, ids and picks report the nearest surface that is not fully transparent', async () => {
  const {frame, instances} = sceneOf([
    pane(paint([1, 1, 1]), {scale: [2, 2, 1]}),
    pane(film([1, 1, 1], 0.1), {at: [0, 0, 1]}),
    pane(film([1, 1, 1], 0), {at: [0, 0, 2], scale: [2, 2, 1]})
  ]);
  const [depth, instanceId] = [await frame.map('depth'), await frame.map('instanceId')];
  expectColor(
    [32, 4].map(x => pixelOf(depth, x, 32)[0]),
    [9, 10]
  );
  expect([32, 4].map(x => pixelOf(instanceId, x, 32)[0])).toEqual([1, 0]);
  expect((await frame.pick(32, 32)).instance).toBe(instances[1]);
});

test('fog lies before and between the layers', async () => {
  const fog = {fogColor: [0, 0, 1], fogDensity: 0.1};
  const front = pane(film([1, 0, 0], 0.5), {at: [0, 0, 6]});
  const opaqueFront = {...front, material: paint([1, 0, 0])};
  const back = pane(paint([0, 1, 0]));
  const colors = [];
  for (const objects of [[front, back], [opaqueFront], [back]])
    colors.push(pixelOf(await radianceOf(objects, fog), 32, 32));
  const [both, near, far] = colors;

  expect(near[2]).toBeGreaterThan(0.1);
  expectColor(
    both,
    near.map((value, channel) => (value + far[channel]) / 2)
  );
});

test('thin glass tints what is behind it, and a solid absorbs along its true depth', async () => {
  const absorbing = {
    ...GLASS,
    thickness: 9,
    attenuationColor: [0.5, 0.8, 1],
    attenuationDistance: 1
  };
  const picture = await radianceOf([
    pane({...GLASS, baseColor: [1, 0.5, 0.25]}, {at: [-1, 0, 0], scale: [0.5, 1, 1]}),
    pane({...absorbing, doubleSided: false}, {at: [1, 0, 0], scale: [0.5, 1, 1]}, cube()),
    pane(paint([1, 1, 1]), {at: [0, 0, -2], scale: [2, 2, 1]})
  ]);
  expectColor(
    pixelOf(picture, 16, 32),
    [1, 0.5, 0.25].map(tint => tint * PAST_FRESNEL),
    0.01
  );
  expectColor(
    pixelOf(picture, 48, 32),
    [0.25, 0.64, 1].map(left => left * PAST_FRESNEL ** 2),
    0.01
  );
});

/** A wall that turns from black to white at x = 0, well behind the origin. */
const EDGE = [0, 1].map(grey =>
  pane(paint([grey, grey, grey]), {at: [4 * grey - 2, 0, -3], scale: [2, 2, 1]})
);

/** The middle row across x = 0, as shares of its right end. */
function profileOf(picture) {
  const row = Array.from({length: 28}, (_, x) => pixelOf(picture, 18 + x, 32)[0]);
  return row.map(value => value / row.at(-1));
}

test('a tilted slab shifts what is behind it as Snell has it', async () => {
  const [tilt, thickness] = [Math.PI / 4, 0.8];
  const slab = {turn: [0, tilt, 0], scale: [2.5, 1, thickness / 2]};
  const profile = profileOf(await radianceOf([pane({...GLASS, thickness}, slab, cube()), ...EDGE]));

  const refracted = Math.asin(Math.sin(tilt) / 1.5);
  const shift = (16 * thickness * Math.sin(tilt - refracted)) / Math.cos(refracted);
  const whiteWidth = profile.reduce((sum, value) => sum + value);
  expect(Math.abs(14 - shift - whiteWidth)).toBeLessThan(0.2);
});

test('a glass ball turns a far wall around, as a lens does', async () => {
  const wall = EDGE.map((half, side) => ({
    ...half,
    transform: placed({at: [8 * side - 4, 0, -6], scale: [4, 4, 1]})
  }));
  const picture = await radianceOf([pane({...GLASS, thickness: 2}, {}, BALL), ...wall]);
  const greys = [8, 28, 36, 56].map(x => pixelOf(picture, x, 32)[0]);
  expectColor(greys, [0, PAST_FRESNEL ** 2, 0, 1], 0.01);
});

test('rougher glass blurs more, and keeps the light', async () => {
  const widths = [];
  for (const roughness of [0, 0.1, 0.2]) {
    const profile = profileOf(await radianceOf([pane({...GLASS, roughness}), ...EDGE]));
    widths.push(profile.filter(value => value > 0.05 && value < 0.95).length);
    expect(Math.abs(profile.reduce((sum, value) => sum + value) - 14)).toBeLessThan(0.5);
  }
  expect(widths[0]).toBe(0);
  expect(widths[1]).toBeGreaterThan(1);
  expect(widths[2]).toBeGreaterThan(2 * widths[1]);
});

/** The objects, with their paint blended at full opacity. */
const asFilms = objects =>
  objects.map(object => ({...object, material: film(object.material.baseColor, 1)}));

const SLAB = {turn: [0, Math.PI / 4, 0], scale: [2.5, 1, 0.4]};

test.each([
  ['a slab', pane({...GLASS, thickness: 0.8}, SLAB, cube())],
  ['a ball', pane({...GLASS, thickness: 2}, {}, BALL)],
  ['frosted glass', pane({...GLASS, roughness: 0.2})]
])('%s bends and blurs a blended surface as it does an opaque one', async (_, glass) => {
  const card = [pane(paint([1, 1, 1]), {at: [2.1, 0, -3], scale: [2, 2, 1]})];
  // Much farther, so that the card has a shift and a blur of its own.
  const wall = pane(paint([0, 0, 0]), {at: [0, 0, -9], scale: [20, 20, 1]});
  const nearWall = {...wall, transform: placed({at: [0, 0, -3.001], scale: [20, 20, 1]})};
  const opaque = await radianceOf([glass, ...card, nearWall]);
  const blended = await radianceOf([glass, ...asFilms(card), wall]);
  const bare = await radianceOf([...card, nearWall]);
  const differenceFrom = picture =>
    Array.from({length: 24}, (_, x) =>
      Math.abs(pixelOf(picture, 20 + x, 32)[0] - pixelOf(opaque, 20 + x, 32)[0])
    ).reduce((sum, value) => sum + value);
  expect(differenceFrom(blended)).toBeLessThan(0.1 * differenceFrom(bare));
});

test('a ray that passes behind a thing does not show it', async () => {
  const picture = await radianceOf([
    pane({...GLASS, specular: 0, thickness: 1}, {scale: [0.2, 1, 0.2]}, WEDGE),
    ...[-3.2, 3.2].map(x => pane(paint([1, 0, 0]), {at: [x, 0, -0.5], scale: [2, 2, 1]})),
    pane(paint([0, 0, 1]), {at: [0, 0, -9], scale: [20, 20, 1]})
  ]);
  expectColor(pixelOf(picture, 32, 32), [0, 0, 1], 0.01);
});

test('a film in front of glass tints it once, wherever its rays go', async () => {
  const picture = await radianceOf([
    pane(film([1, 0, 0], 0.5), {at: [0, 0, 4], scale: [3, 3, 1]}),
    pane({...GLASS, specular: 0, thickness: 0.8}, {...SLAB, scale: [0.7, 1, 0.4]}, cube()),
    pane(paint([0, 0, 1]), {at: [0, 0, -3], scale: [20, 20, 1]})
  ]);
  for (let x = 16; x < 48; x++) expectColor(pixelOf(picture, x, 32), [0.5, 0, 0.5], 0.01);
});

test('a film in a solid is dimmed by as much of it as lies in front', async () => {
  const water = {...GLASS, thickness: 9, attenuationColor: [0.5, 0.8, 1], attenuationDistance: 1};
  const picture = await radianceOf([
    pane(water, {at: [-1, 0, 1], scale: [0.5, 1, 1]}),
    pane(water, {at: [1, 0, 0], scale: [0.5, 1, 1]}, cube()),
    pane(film([1, 1, 1], 1), {scale: [2, 0.5, 1]}),
    pane(paint([0, 0, 0]), {at: [0, 0, -3], scale: [2, 2, 1]})
  ]);
  const dimmed = water.attenuationColor.map(left => left * PAST_FRESNEL);
  for (const x of [16, 48]) expectColor(pixelOf(picture, x, 32), dimmed, 0.01);
});

test('what moves behind a still layer leaves no trail in the antialiased picture', async () => {
  const bars = scattered(SQUARE, 12, index =>
    placed({at: [index / 4 - 1.5, 0, 0], scale: [1 / 16, 1, 1]})
  );
  const objects = [
    pane(paint([1, 1, 1]), {}, bars),
    pane(film([1, 0, 0], 0.2), {at: [0, 0, 1], scale: [3, 3, 1]})
  ];
  const {frame, instances} = sceneOf(objects, {temporalAntialiasing: true});
  await frame.settle({frames: 16});
  // By a bar's width, so that bars and gaps change places and each looks like its neighbourhood.
  instances[0].setParameter('transform', placed({at: [1 / 8, 0, 0]})).commitParameters();
  frame.render();
  const moved = await frame.map('radiance');
  change(frame, 'renderer', {temporalAntialiasing: false});
  frame.render();
  const truth = await frame.map('radiance');

  for (let x = 20; x < 44; x++) expectColor(pixelOf(moved, x, 32), pixelOf(truth, x, 32), 0.02);
});

test('a world gives up its layers with its last translucent surface', async () => {
  const {frame, instances} = sceneOf([pane(paint([1, 1, 1]))]);
  const {drawCount} = await frame.settle();
  frame.getParameter('world').setParameter('instance', [instances[0]]).commitParameters();
  expect(frame.render().drawCount).toBe(drawCount - 2);
});

test('a ray that a prism turns out of the picture shows the background, not the sky that lights', async () => {
  const objects = [pane({...GLASS, specular: 0, thickness: 1}, {}, WEDGE)];
  const picture = await radianceOf(objects, {background: [0.2, 0.4, 0.6], ambientRadiance: 1});
  expectColor(pixelOf(picture, 32, 32), [0.2, 0.4, 0.6], 0.01);
});

test('a frame with more large triangles than their queue holds has each layer once', async () => {
  const sliver = placed({at: [1.5, 1.5, 0], turn: [0, 0, 1], scale: [0.3, 0.001, 1]});
  const slivers = scattered(SQUARE, 128, () => sliver);
  const {frame, instances} = sceneOf(
    [pane(film([1, 0, 0], 0.5), {}, BALL), pane(film([0, 1, 0], 0.5), {}, slivers)],
    {softwareRasterLimit: 4}
  );
  await frame.settle();
  const transform = Array.from({length: 1100}, () => [...placed()]).flat();
  instances[1].setParameter('transform', transform).commitParameters();
  frame.render();
  const [picture, statistics] = await Promise.all([frame.map('radiance'), frame.readStatistics()]);
  expect(statistics.drawnTriangleCount).toBeGreaterThan(2 ** 18);
  for (let y = 24; y < 40; y++) {
    for (let x = 24; x < 40; x++) expectColor(pixelOf(picture, x, y), [0.75, 0, 0]);
  }
});
