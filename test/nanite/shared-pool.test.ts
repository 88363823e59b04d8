// One pool serves all the frames and meshes of a device, while they come and go.

import {setTimeout as sleep} from 'node:timers/promises';
import {buildClusters, encodeClusters} from 'lumanari/clusters';
import {beforeAll, expect, test, vi} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {change, frameOf, instanceOf, lookingAt} from '../support/scenes.ts';
import {blob, placed} from '../support/shapes.ts';
import {streamedFrom, streamedSurface} from './streamed-meshes.ts';

const PAGE_BYTES = 65536;
const EVERYTHING = {pixelError: 0, occlusionCulling: false};
const context = useDevice({portable: true});
let large;
let small;

beforeAll(async () => {
  [large, small] = await Promise.all([blob(48), blob(6)].map(mesh => buildClusters(mesh)));
});

function frameShowing(mesh, renderer = {}) {
  const {anari} = context;
  const world = anari.newWorld({surface: streamedSurface(anari, mesh)});
  return frameOf(anari, world, lookingAt([0, 0, 3]), {...EVERYTHING, ...renderer});
}

function draw(frame) {
  frame.render();
  return frame.readStatistics();
}

async function settled(frame) {
  await frame.settle();
  return frame.readStatistics();
}

function placedAt(mesh, at) {
  return instanceOf(context.anari, streamedSurface(context.anari, mesh), [placed({at})]);
}

test('frames with different budgets settle together, and take turns without reading again', async () => {
  let readCount = 0;
  const mesh = streamedFrom(large, () => {
    readCount++;
    return sleep(2);
  });
  const frames = [frameShowing(mesh), frameShowing(mesh, {geometryBudgetBytes: 2 * PAGE_BYTES})];
  await Promise.all(frames.map(frame => frame.settle()));
  readCount = 0;
  for (let turn = 0; turn < 4; turn++) {
    await draw(frames[1]);
    expect((await draw(frames[0])).drawnTriangleCount).toBe(large.triangleCount);
  }
  expect(readCount).toBe(0);
});

test("an idle frame's budget and wishes have no hold on one that settles", async () => {
  const geometryBudgetBytes = (await settled(frameShowing(streamedFrom(large)))).geometryBytes;
  const limits = {geometryBudgetBytes: geometryBudgetBytes + PAGE_BYTES};
  const statistics = await settled(frameShowing(streamedFrom(large), limits));
  expect(statistics.geometryBytes).toBeLessThanOrEqual(limits.geometryBudgetBytes);
  expect(statistics.drawnTriangleCount).toBe(large.triangleCount);
});

test("a frame settles while another's pages never arrive", async () => {
  const stuck = frameShowing(streamedFrom(large, () => new Promise(() => {})));
  // It ends when its device is destroyed.
  stuck.settle().catch(() => {});
  await vi.waitFor(() => expect(stuck.render().pendingPageCount).toBeGreaterThan(0), 20_000);
  const {drawnTriangleCount} = await settled(frameShowing(streamedFrom(large)));
  expect(drawnTriangleCount).toBe(large.triangleCount);
});

test('a frame that settles keeps its claim while another is drawn again and again', async () => {
  let release;
  const released = new Promise(resolve => (release = resolve));
  const signals = [];
  const mesh = streamedFrom(small, (_, signal) => signals.push(signal) && released);
  const settling = settled(frameShowing(mesh));
  const other = frameShowing(streamedFrom(small));
  for (let turn = 0; turn < 24; turn++) await draw(other);
  release();
  expect((await settling).drawnTriangleCount).toBe(small.triangleCount);
  expect(signals.map(({aborted}) => aborted)).toEqual([false]);
});

test('each of many frames in a loop gets its pages', async () => {
  const frames = Array.from({length: 18}, () => frameShowing(streamedFrom(small)));
  for (let turn = 0; turn < 4; turn++) {
    for (const frame of frames) frame.render();
    await frames.at(-1).readStatistics();
    await sleep(5);
  }
  expect((await frames[0].readStatistics()).drawnTriangleCount).toBe(small.triangleCount);
});

test('a lower budget, or a new mesh in a full pool, takes only the room that it needs', async () => {
  const frame = frameShowing(streamedFrom(large));
  const whole = (await settled(frame)).geometryBytes;
  change(frame, 'renderer', {geometryBudgetBytes: whole - PAGE_BYTES});
  expect((await draw(frame)).geometryBytes).toBeGreaterThan(whole / 2);

  const full = (await settled(frame)).geometryBytes;
  expect(full).toBeLessThanOrEqual(whole - PAGE_BYTES);
  change(frame, 'renderer', {geometryBudgetBytes: full + 64});
  await frame.settle();
  change(frame, 'world', {instance: [placedAt(streamedFrom(small), [0, 0, 50])]});
  const {geometryBytes} = await draw(frame);
  expect(geometryBytes).toBeGreaterThan(full - 2 * PAGE_BYTES);
  expect(geometryBytes).toBeLessThanOrEqual(full + 64);
});

test('a mesh keeps its pages when the frame gets another world that has it too', async () => {
  const frame = frameShowing(streamedFrom(large));
  await frame.settle();
  const surface = frame.getParameter('world').getParameter('surface');
  frame.setParameter('world', context.anari.newWorld({surface})).commitParameters();
  expect((await draw(frame)).drawnTriangleCount).toBe(large.triangleCount);
});

test('a near mesh gets room, though the pages that can be spared are small and scattered', async () => {
  const {anari} = context;
  const distant = Array.from({length: 60}, (_, index) =>
    placedAt(streamedFrom(small), [0, 0, -10 - index])
  );
  const medium = await buildClusters(blob(14));
  const near = placedAt(streamedFrom(medium), [100, 0, 0]);
  const world = anari.newWorld({instance: [near, ...distant]});
  const frame = frameOf(anari, world, lookingAt([0, 0, 3]), EVERYTHING);
  const geometryBudgetBytes = (await settled(frame)).geometryBytes + 64;
  change(frame, 'renderer', {geometryBudgetBytes});

  const moveTo = (instance, at) =>
    instance.setParameter('transform', placed({at})).commitParameters();
  for (const [index, instance] of distant.entries())
    moveTo(instance, [0, 0, -10 - ((index * 37) % 60)]);
  moveTo(near, [0, 0, 0]);
  expect((await settled(frame)).geometryBytes).toBeGreaterThan(geometryBudgetBytes - PAGE_BYTES);
  for (const instance of distant) moveTo(instance, [100, 0, 0]);
  const {drawnTriangleCount, geometryBytes} = await draw(frame);
  expect(drawnTriangleCount).toBe(medium.triangleCount);
  expect(geometryBytes).toBeLessThanOrEqual(geometryBudgetBytes);
});

test('settles though failures take longer than the wait before a retry, and recovers', async () => {
  // Each failure takes a minute by the clock that times the retries.
  let skipped = 0;
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + skipped);
  let isDown = true;
  const failLate = async index => {
    if (!isDown) return;
    await sleep(10 + 7 * index);
    skipped += 60_000;
    throw new Error('The server is down.');
  };
  const instance = [0, 1, 2].map(index =>
    placedAt(
      streamedFrom(small, () => failLate(index)),
      [0, 0, -index]
    )
  );
  const {anari} = context;
  const frame = frameOf(anari, anari.newWorld({instance}), lookingAt([0, 0, 5]), EVERYTHING);
  expect((await settled(frame)).drawnTriangleCount).toBeLessThan(small.triangleCount);
  isDown = false;
  expect((await settled(frame)).drawnTriangleCount).toBe(3 * small.triangleCount);
});

test('of a file with several meshes, says how to draw the rest, and settles on one that is not there', async () => {
  const frame = frameShowing(await encodeClusters({meshes: [small, large]}));
  expect((await frame.settle()).triangleCount).toBe(small.triangleCount);
  expect(context.statuses.at(-1).message).toMatch(/2 meshes.*loadScene\(anari, source\)/);

  const surface = streamedSurface(context.anari, await encodeClusters({meshes: [small]}), {
    mesh: 1
  });
  change(frame, 'world', {surface});
  expect(await frame.settle()).toMatchObject({triangleCount: 0, pendingGeometryCount: 0});
  expect(context.statuses.at(-1).message).toMatch(/no mesh 1/);
});
