import {buildClusters} from 'lumanari/clusters';
import {expect, test, vi} from 'vitest';
import {Gpu} from '../../src/runtimes/gpu/index.ts';
import {streamedFrom, streamedSurface} from '../nanite/streamed-meshes.ts';
import {useDevice} from '../support/gpu.ts';
import {castRays} from '../support/ray-cast.ts';
import {change, countWhere, lookingAt, surfaceOf, worldOf} from '../support/scenes.ts';
import {blob, cube, placed, seededRandom} from '../support/shapes.ts';
import {meanRadianceOf, tracedFrameOf} from './traced.ts';

const context = useDevice({portable: true});
const SIZE = [48, 32];
const CAMERA = lookingAt([0, 0, 5]);
const NO_WORK = {clusterTreeCount: 0, meshTreeCount: 0, placementTree: 'kept'};

function swarm(count, seed) {
  const random = seededRandom(seed);
  return Array.from({length: count}, () =>
    placed({at: [6 * random() - 3, 4 * random() - 2, random()], scale: [0.1, 0.1, 0.1]})
  );
}

async function expectPlacements(frame, mesh, transforms) {
  const truth = castRays([{mesh, transforms}], CAMERA, SIZE).instanceId;
  const {data} = await frame.map('instanceId');
  expect(countWhere(data, (id, pixel) => id !== truth[pixel])).toBeLessThanOrEqual(1);
}

async function swarmFrame(count) {
  const {anari} = context;
  const sun = anari.newLight('directional');
  const world = worldOf(anari, [{mesh: cube(), transforms: swarm(count, 1)}], [sun]);
  const frame = tracedFrameOf(anari, world, CAMERA, {maxBounces: 1}, SIZE);
  await frame.settle();
  const [instance] = world.getParameter('instance');
  const move = transforms =>
    instance.setParameter('transform', Float64Array.from(transforms.flat())).commitParameters();
  return {frame, world, sun, instance, move};
}

test('overlapping meshes with spikes are hit as they are hidden, moved, reshaped and cut anew', async () => {
  const {anari} = context;
  const spiked = seed => {
    const {positions, indices} = blob(12);
    const random = seededRandom(seed);
    for (let spike = 0; spike < 12; spike++)
      positions[Math.floor(random() * positions.length)] += 6 * (random() - 0.5);
    return {positions, indices};
  };
  const objects = [spiked(1), spiked(1), cube(), spiked(1), spiked(1)].map((mesh, index) => ({
    mesh,
    transforms: [placed({turn: [index / 10, 1, 0], scale: [1, 1 + index / 10, 1]})]
  }));
  const world = worldOf(anari, objects);
  const frame = tracedFrameOf(anari, world, CAMERA, {maxBounces: 0}, SIZE);
  const instances = world.getParameter('instance');
  const place = (index, pose) => {
    objects[index].transforms = [placed(pose)];
    instances[index].setParameter('transform', placed(pose)).commitParameters();
  };
  const expectHits = async shown => {
    await frame.settle();
    const truth = castRays(shown, CAMERA, SIZE).depth;
    const {data} = await frame.map('depth');
    const isWrong = (depth, at) => !(depth === truth[at] || Math.abs(depth - truth[at]) < 2e-3);
    expect(countWhere(data, isWrong)).toBeLessThanOrEqual(1);
  };

  instances[0].setParameter('visible', false).commitParameters();
  place(2, {scale: [0, 0, 0]});
  await expectHits([objects[1], ...objects.slice(3)]);

  instances[0].setParameter('visible', true).commitParameters();
  place(2, {at: [1, 0, 0], scale: [-1, 0.5, 1]});
  await expectHits(objects);

  change(frame, 'renderer', {lodLevel: 2});
  await frame.settle();
  change(frame, 'renderer', {lodLevel: 0});
  await expectHits(objects);
  expect(frame.render().rayTracing.acceleration).toEqual(NO_WORK);

  const [surface] = instances[0].getParameter('group').getParameter('surface');
  for (const seed of [3, 4]) {
    objects[0].mesh = spiked(seed);
    change(surface, 'geometry', {'vertex.position': objects[0].mesh.positions});
    await expectHits(objects);
  }
});

test('cameras, lights and materials encode no acceleration work, and start the picture afresh', async () => {
  const {frame, sun, instance} = await swarmFrame(40);
  const [surface] = instance.getParameter('group').getParameter('surface');
  const edits = [
    () => change(frame, 'camera', {position: [0.2, 0, 5]}),
    () => sun.setParameter('irradiance', 2).commitParameters(),
    () => change(surface, 'material', {color: [1, 0, 0]})
  ];
  for (const edit of edits) {
    frame.render();
    edit();
    const {rayTracing} = frame.render();
    expect(rayTracing).toMatchObject({acceleration: NO_WORK, accumulatedSamples: 1});
    expect(Object.keys(rayTracing.stages)).toEqual([
      'primary',
      'guides',
      'paths',
      'accumulate',
      'present'
    ]);
  }
});

test('a commit of the same values, or of the exposure, keeps the samples', async () => {
  const {frame} = await swarmFrame(4);
  change(frame, 'camera', CAMERA);
  change(frame, 'renderer', {exposure: 2});
  expect(frame.render().rayTracing.accumulatedSamples).toBe(2);
  expect((await frame.settle({frames: 3})).rayTracing.accumulatedSamples).toBe(5);
});

test('moved and hidden placements refit the tree', async () => {
  const {frame, instance, move} = await swarmFrame(700);
  const transforms = swarm(700, 1).map(matrix => matrix.with(12, matrix[12] + 0.3));
  move(transforms);
  const {acceleration, stages} = frame.render().rayTracing;
  expect(acceleration).toEqual({...NO_WORK, placementTree: 'refitted'});
  expect(stages.refit).toEqual({passCount: 1, cpuMilliseconds: expect.any(Number)});
  await expectPlacements(frame, cube(), transforms);

  instance
    .setParameter(
      'visible',
      transforms.map((_, index) => index < 100)
    )
    .commitParameters();
  expect(frame.render().rayTracing.acceleration.placementTree).toBe('refitted');
  await expectPlacements(frame, cube(), transforms.slice(0, 100));
});

test('the tree is rebuilt once its placements are shuffled, but not while they drift together', async () => {
  const {frame, move} = await swarmFrame(700);
  const workAfter = async transforms => {
    const seen = [];
    for (let step = 0; step < 4; step++) {
      move(transforms.map(matrix => matrix.with(14, matrix[14] + step / 100 + 0.01)));
      seen.push(frame.render().rayTracing.acceleration.placementTree);
      await frame.map('depth');
    }
    return seen.filter(work => work === 'rebuilt').length;
  };
  expect(await workAfter(swarm(700, 1))).toBe(0);
  expect(await workAfter(swarm(700, 2))).toBe(1);
  move(swarm(700, 2));
  frame.render();
  await expectPlacements(frame, cube(), swarm(700, 2));
});

test('a new instance builds no tree for the meshes that were there', async () => {
  const {frame, world, instance} = await swarmFrame(4);
  const another = context.anari.newInstance({group: instance.getParameter('group')});
  world.setParameter('instance', [instance, another]).commitParameters();
  expect(frame.render().rayTracing.acceleration).toEqual({...NO_WORK, placementTree: 'rebuilt'});
  expect((await frame.pick(24, 16)).instance).toBe(another);
});

test("frames share their clusters' trees, and all memory goes with the world", async () => {
  const {anari} = context;
  const world = worldOf(anari, [{mesh: blob(30), transforms: [placed()]}]);
  const [first, second] = [0, 1].map(() => tracedFrameOf(anari, world, CAMERA, {}, SIZE));
  const {geometryBytes} = await first.readStatistics();
  expect((await second.readStatistics()).geometryBytes).toBeLessThan(1.02 * geometryBytes);
  first.destroy();
  expect((await second.pick(24, 16)).distance).toBeCloseTo(4, 0);
  second.setParameter('world', anari.newWorld({})).commitParameters();
  second.render();
  expect((await second.readStatistics()).geometryBytes).toBeLessThan(256);
});

const bumpy = blob(64);
const built = await buildClusters(bumpy);

function insideStreamed(intercept, renderer = {}) {
  const {anari} = context;
  const world = anari.newWorld({surface: [streamedSurface(anari, streamedFrom(built, intercept))]});
  const lit = {ambientRadiance: 1, background: [1, 1, 1, 1], maxBounces: 2, ...renderer};
  return tracedFrameOf(anari, world, lookingAt([0, 0, 0.1], [0, 0, -1]), lit, SIZE);
}

async function largestDepthError(frame) {
  const camera = frame.getParameter('camera').getParameters();
  const truth = castRays([{mesh: bumpy, transforms: [placed()]}], camera, SIZE).depth;
  const {data} = await frame.map('depth');
  return Math.max(...data.map((distance, pixel) => Math.abs(distance - truth[pixel])));
}

test('a streamed mesh is traced from its root at once, and asks for the rest', async () => {
  const frame = insideStreamed();
  frame.render();
  expect(await largestDepthError(frame)).toBeGreaterThan(0.02);
  expect((await frame.settle()).pendingPageCount).toBe(0);
  expect(await largestDepthError(frame)).toBeLessThan(1e-4);
  expect(context.statuses).toEqual([]);
});

test('pages that never come leave no crack', async () => {
  const frame = insideStreamed(page => {
    if (page > 4 && page % 3 === 0) throw new Error('lost');
  });
  expect(await meanRadianceOf(frame, 2)).toEqual([0, 0, 0, 1]);
  expect(await largestDepthError(frame)).toBeGreaterThan(1e-4);
});

test('a small budget lowers detail, says so, and holds while pages come and go', async () => {
  const frame = insideStreamed(undefined, {geometryBudgetBytes: 900_000});
  await frame.settle();
  for (const position of [
    [0.6, 0, 0],
    [-0.6, 0, 0],
    [0, 0.6, 0]
  ]) {
    change(frame, 'camera', {position});
    for (let step = 0; step < 6; step++) {
      frame.render();
      const {data} = await frame.map('radiance');
      expect(data.every((value, at) => value === (at % 4 === 3 ? 1 : 0))).toBe(true);
      expect((await frame.readStatistics()).geometryBytes).toBeLessThanOrEqual(900_000);
    }
  }
  expect(context.statuses.map(({message}) => message).join()).toContain('geometryBudgetBytes');
  change(frame, 'renderer', {geometryBudgetBytes: 64 << 20});
  await frame.settle();
  expect(await largestDepthError(frame)).toBeLessThan(1e-4);
});

test('a mesh in memory keeps to the budget too', async () => {
  const {anari} = context;
  const world = worldOf(anari, [{mesh: bumpy, transforms: [placed()]}]);
  const frame = tracedFrameOf(anari, world, CAMERA, {geometryBudgetBytes: 1_200_000}, SIZE);
  const {pixelError, geometryBytes} = await frame.readStatistics();
  expect(geometryBytes).toBeLessThanOrEqual(1_200_000);
  expect(pixelError).toBeLessThan(1);
  expect((await frame.pick(24, 16)).distance).toBeCloseTo(4, 0);
});

test('one of a far crowd that comes near gets a finer cut', async () => {
  const {anari} = context;
  const group = anari.newGroup({surface: [surfaceOf(anari, bumpy)]});
  const instance = Array.from({length: 8}, (_, rank) =>
    anari.newInstance({group, transform: placed({at: [0, 0, -500 - 10 * rank]})})
  );
  const frame = tracedFrameOf(anari, anari.newWorld({instance}), CAMERA, {pixelError: 0.1}, SIZE);
  await frame.settle();
  instance[7].setParameter('transform', placed()).commitParameters();
  // A cut that could only be better waits for its turn.
  await vi.waitUntil(() => frame.render().rayTracing.acceleration.meshTreeCount > 0, 20_000);
  await frame.settle();
  expect((await frame.pick(24, 16)).instance).toBe(instance[7]);
});

test('placements that fit in no gap of the buffer move the meshes, and then coarsen them', async () => {
  const {anari} = context;
  // Filling a real binding would take a million placements.
  vi.spyOn(Gpu.prototype, 'largestBinding', 'get').mockReturnValue(3 << 19);
  const objects = Array.from({length: 7}, () => ({mesh: blob(17), transforms: [placed()]}));
  const world = worldOf(anari, objects);
  const frame = tracedFrameOf(anari, world, CAMERA, {}, SIZE);
  await frame.settle();
  const kept = world.getParameter('instance').filter((_, index) => index % 2 === 0);
  world.setParameter('instance', kept).commitParameters();
  frame.render();

  const errorWith = async count => {
    const row = Array.from({length: count}, (_, at) => placed({at: [3 * at, 0, 0]}));
    kept[0].setParameter('transform', Float64Array.from(row.flat())).commitParameters();
    frame.render();
    expect((await frame.pick(24, 16)).distance).toBeCloseTo(4, 0);
    return (await frame.readStatistics()).pixelError;
  };
  expect(await errorWith(4000)).toBe(0);
  expect(await errorWith(12_000)).toBeGreaterThan(0);
  await expect(errorWith(24_000)).rejects.toThrow(/24003 placements.*RECOMMENDED_DEVICE_PROPS/);
  expect(await errorWith(1)).toBe(0);
});
