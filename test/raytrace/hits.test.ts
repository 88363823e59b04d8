import {NO_ID} from 'lumanari';
import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {castRays} from '../support/ray-cast.ts';
import {change, countWhere, lookingAt, pixelOf, worldOf} from '../support/scenes.ts';
import {blob, cube, knot, placed, scattered, seededRandom} from '../support/shapes.ts';
import {meanRadianceOf, tracedFrameOf} from './traced.ts';

const context = useDevice({portable: true});
const SIZE = [64, 48];

/** A ray that passes an edge within the grid's step may take the other side. */
async function expectRayCast(objects, camera, {unit = 1, ids = true} = {}) {
  const world = worldOf(context.anari, objects);
  const frame = tracedFrameOf(context.anari, world, camera, {maxBounces: 0}, SIZE);
  const truth = castRays(objects, camera, SIZE);
  const {data: depth} = await frame.map('depth');
  const {data: primitiveId} = await frame.map('primitiveId');
  const {data: instanceId} = await frame.map('instanceId');
  const wrong = countWhere(
    depth,
    (distance, pixel) =>
      !(distance === truth.depth[pixel] || Math.abs(distance - truth.depth[pixel]) < 2e-4 * unit) ||
      (ids && primitiveId[pixel] !== truth.primitiveId[pixel]) ||
      (ids && instanceId[pixel] !== truth.instanceId[pixel])
  );
  expect(countWhere(truth.depth, Number.isFinite)).toBeGreaterThan(200);
  expect(wrong).toBeLessThanOrEqual(1);
}

function stillLife(unit = 1, origin = [0, 0, 0]) {
  const put = ({at, turn = [0, 0, 0], scale = [1, 1, 1]}) =>
    placed({
      at: at.map((value, axis) => origin[axis] + value * unit),
      turn,
      scale: scale.map(value => value * unit)
    });
  const sheared = put({at: [2, 1, 0], scale: [0.5, 0.5, 0.5]});
  sheared[4] += 0.4 * unit;
  const objects = [
    {mesh: blob(14), transforms: [put({at: [-1.5, 0, 0], turn: [1, 2, 3]}), sheared]},
    {mesh: knot(90, 8), transforms: [put({at: [0.6, -0.4, 1], scale: [-1, 1.3, 0.7]})]},
    {mesh: cube(), transforms: [put({at: [0, -1.5, 0], scale: [40, 0.01, 40]})]}
  ];
  const eye = [0.3, 1, 4].map((value, axis) => origin[axis] + value * unit);
  return {objects, camera: lookingAt(eye, origin)};
}

test.each([
  ['at unit size', 1, [0, 0, 0]],
  ['a ten-thousandth of that', 1e-4, [0, 0, 0]],
  ['a million times that', 1e6, [0, 0, 0]],
  ["at the Earth's radius", 1, [6.4e6, -2e6, 1e6]]
])(
  'turned, mirrored and sheared meshes are hit where a ray cast hits them, %s',
  (_, unit, origin) => {
    const {objects, camera} = stillLife(unit, origin);
    return expectRayCast(objects, camera, {unit});
  }
);

test.each([
  ['an orthographic camera', {height: 5}],
  ['clipping planes', {near: 3.3, far: 4.6}]
])('with %s', (_, lens) => {
  const {objects, camera} = stillLife();
  return expectRayCast(objects, {...camera, ...lens});
});

test('so is a mesh whose clusters mix a few long spikes with many small triangles', () => {
  const {positions, indices} = blob(24);
  const random = seededRandom(3);
  for (let spike = 0; spike < 40; spike++) {
    const at = 3 * Math.floor((random() * positions.length) / 3);
    for (let axis = 0; axis < 3; axis++) positions[at + axis] += 6 * (random() - 0.5);
  }
  const objects = [{mesh: {positions, indices}, transforms: [placed({turn: [1, 2, 3]})]}];
  return expectRayCast(objects, lookingAt([0.3, 1, 4]));
});

test('so are meshes of all sizes of tree that fill the same space', () => {
  const triangle = {
    positions: Float32Array.of(-1, -1, 0, 1, -1, 1, 0, 1, -1),
    indices: Uint32Array.of(0, 1, 2)
  };
  const meshes = [knot(90, 8), knot(20, 3), blob(14), cube(), triangle];
  const objects = meshes.map((mesh, index) => ({
    mesh,
    transforms: [placed({turn: [index, 0, 0], scale: index === 3 ? [0.1, 1, 1] : [1, 1, 1]})]
  }));
  return expectRayCast(objects, lookingAt([0.3, 1, 3]));
});

test('an orthographic camera sees behind itself, as far as its near plane', async () => {
  const {objects} = stillLife();
  const camera = {position: [0, 0.1, 0], direction: [-0.3, -1, -4], height: 5, near: -1.2};
  const frame = tracedFrameOf(context.anari, worldOf(context.anari, objects), camera, {}, SIZE);
  const {data} = await frame.map('instanceId');
  const along = camera.near / Math.hypot(...camera.direction);
  const position = camera.position.map((value, axis) => value + along * camera.direction[axis]);
  const truth = castRays(objects, {...camera, position, near: 0}, SIZE);
  expect(countWhere(data, (id, pixel) => id !== truth.instanceId[pixel])).toBeLessThanOrEqual(1);
});

test('a placement that is flattened to a plane is still there', () => {
  const transforms = [placed({turn: [0.3, 0.5, 0], scale: [1, 1, 0]})];
  return expectRayCast([{mesh: blob(6), transforms}], lookingAt([0, 0, 3]), {ids: false});
});

// One chunk, just over one, and enough for three tiers and for sorting across workgroups.
test.each([2, 256, 257, 2300])('each of %i scattered placements is found', count => {
  const random = seededRandom(count);
  const size = 0.9 / Math.cbrt(count);
  const transforms = Array.from({length: count}, () =>
    placed({
      at: [4 * random() - 2, 3 * random() - 1.5, 2 * random() - 1],
      turn: [6 * random(), 6 * random(), 0],
      scale: [size, size * (0.3 + random()), size]
    })
  );
  return expectRayCast([{mesh: cube(), transforms}], lookingAt([0, 0, 4]));
});

test('from within 600 nested shells, the innermost is seen', () => {
  const transforms = Array.from({length: 600}, (_, shell) =>
    placed({scale: Array(3).fill(1.02 ** ((shell * 7) % 600))})
  );
  return expectRayCast([{mesh: cube(), transforms}], lookingAt([0.1, 0.2, 0.3], [1, 0, 0]));
});

test('one huge triangle among tiny ones, and thousands that coincide', () => {
  const triangle = {
    positions: Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0),
    indices: Uint32Array.of(0, 1, 2)
  };
  const random = seededRandom(5);
  const mesh = scattered(triangle, 3000, copy => {
    if (copy === 0) return placed({at: [0, 0, -1], scale: [900, 900, 900]});
    if (copy < 2000) return placed({scale: [0.3, 0.3, 0.3]});
    return placed({
      at: [4 * random() - 2, 3 * random() - 1.5, random()],
      scale: [0.04, 0.04, 0.04]
    });
  });
  // On the grid of so large a mesh, so that the ray cast has the same triangles.
  mesh.positions = mesh.positions.map(value => Math.round(value * 512) / 512);
  return expectRayCast([{mesh, transforms: [placed()]}], lookingAt([0, 0, 4]), {ids: false});
});

test('no ray passes between triangles, even straight through their edges and vertices', async () => {
  const cells = 32;
  const positions = [];
  const indices = [];
  for (let y = 0; y <= cells; y++) {
    for (let x = 0; x <= cells; x++) {
      positions.push(x - cells / 2, y - cells / 2, Math.sin(x * y));
      const at = y * (cells + 1) + x;
      if (x < cells && y < cells)
        indices.push(at, at + 1, at + cells + 2, at, at + cells + 2, at + cells + 1);
    }
  }
  const mesh = {positions: Float32Array.from(positions), indices: Uint32Array.from(indices)};
  // Pixel centres fall on every vertex and on the middle of every edge.
  const camera = {position: [0, 0, 5], height: 31.5};
  const world = worldOf(context.anari, [{mesh, transforms: [placed()]}]);
  const frame = tracedFrameOf(context.anari, world, camera, {}, [63, 63]);
  expect(countWhere((await frame.map('depth')).data, Number.isFinite)).toBe(63 * 63);
});

test.each([0, 0.5, 4])('no path leaves a closed mesh at a pixel error of %d', async pixelError => {
  const transforms = [placed({turn: [1, 2, 3], scale: [3, 1, 1]})];
  const world = worldOf(context.anari, [
    {mesh: blob(40), transforms, material: {color: [1, 1, 1]}}
  ]);
  const renderer = {pixelError, ambientRadiance: 1, background: [1, 1, 1, 1], maxBounces: 6};
  const frame = tracedFrameOf(context.anari, world, lookingAt([0.1, 0.2, 0.3]), renderer, [96, 96]);
  expect(await meanRadianceOf(frame, 2)).toEqual([0, 0, 0, 1]);
});

async function hueCountOf(frame) {
  await frame.settle();
  const {data: colors} = await frame.map('radiance');
  const hues = new Set();
  for (let at = 0; at < colors.length; at += 4) {
    const rgb = [...colors.subarray(at, at + 3)];
    if (Math.max(...rgb) > 0)
      hues.add(rgb.map(value => Math.round((3 * value) / Math.max(...rgb))).join());
  }
  return hues.size;
}

test('a cut mixes levels by distance, and stays within its error', async () => {
  const objects = [{mesh: knot(1200, 16), transforms: [placed({scale: [6, 6, 6]})]}];
  const camera = lookingAt([0, -2.4, 1.8], [0, 3, 0]);
  const world = worldOf(context.anari, objects);
  const frame = tracedFrameOf(context.anari, world, camera, {debugView: 'clusters'}, SIZE);
  const full = await frame.readStatistics();
  change(frame, 'renderer', {pixelError: 0.2});
  change(frame, 'camera', {position: [0, -100, 0]});
  frame.render();
  expect((await frame.readStatistics()).geometryBytes).toBeLessThan(0.6 * full.geometryBytes);
  change(frame, 'camera', camera);
  await frame.settle();
  const truth = castRays(objects, camera, SIZE);
  const {data} = await frame.map('instanceId');
  const covered = countWhere(truth.depth, Number.isFinite);
  expect(countWhere(data, (id, pixel) => id !== truth.instanceId[pixel])).toBeLessThan(
    covered / 25
  );

  change(frame, 'renderer', {debugView: 'lodLevel'});
  expect(await hueCountOf(frame)).toBeGreaterThan(1);
  change(frame, 'renderer', {lodLevel: 0});
  expect(await hueCountOf(frame)).toBe(1);
});

test('the cluster view gives a cluster one colour, and the triangle view several', async () => {
  const hueCountIn = (debugView, mesh) => {
    const world = worldOf(context.anari, [{mesh, transforms: [placed()]}]);
    return hueCountOf(tracedFrameOf(context.anari, world, lookingAt([0, 0, 4]), {debugView}));
  };
  expect(await hueCountIn('clusters', cube())).toBe(1);
  expect(await hueCountIn('triangles', cube())).toBe(2);
  expect(await hueCountIn('clusters', blob(14))).toBeGreaterThan(4);
});

test('the cost view is hotter on a mesh than beside it', async () => {
  const world = worldOf(context.anari, [{mesh: blob(14), transforms: [placed()]}]);
  const frame = tracedFrameOf(context.anari, world, lookingAt([0, 0, 4]), {
    debugView: 'traversalCost'
  });
  const picture = await frame.map('color');
  expect(pixelOf(picture, 0, 0)).toEqual([0, 0, 255, 255]);
  expect(pixelOf(picture, 32, 24)[1]).toBeGreaterThan(100);
});

test('a stray placement does not make rays visit all the others', async () => {
  const row = Array.from({length: 200}, (_, at) => placed({at: [3 * at, 0, 0]}));
  const costWith = async strays => {
    const world = worldOf(context.anari, [{mesh: cube(), transforms: [...row, ...strays]}]);
    const renderer = {debugView: 'traversalCost'};
    const frame = tracedFrameOf(context.anari, world, lookingAt([0, 0, 4]), renderer, [1, 1]);
    return pixelOf(await frame.map('color'), 0, 0);
  };
  const [red] = await costWith([]);
  for (const far of [1e12, -1e38])
    expect((await costWith([placed({at: [far, 0, 0]})]))[0]).toBe(red);
});

test('an empty world shows its background, and picks nothing', async () => {
  const renderer = {background: [0.1, 0.2, 0.3, 0.5]};
  const frame = tracedFrameOf(context.anari, context.anari.newWorld({}), {}, renderer, [1, 1]);
  const mean = await meanRadianceOf(frame);
  expect(mean.map(value => Number(value.toFixed(6)))).toEqual(renderer.background);
  expect(await frame.pick(0, 0)).toBeNull();
  expect((await frame.map('objectId')).data[0]).toBe(NO_ID);
});
