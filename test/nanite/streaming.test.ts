import {mkdtemp, rm, writeFile} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {buildClusters, encodeClusters, openClusters} from 'lumanari/clusters';
import {beforeAll, expect, onTestFinished, test} from 'vitest';
import {serveFiles} from '../support/file-server.ts';
import {describeOnBothDevices} from '../support/gpu.ts';
import {
  change,
  countWhere,
  frameOf,
  instanceOf,
  lookingAt,
  renderChannel,
  surfaceOf
} from '../support/scenes.ts';
import {blob, placed, seededRandom} from '../support/shapes.ts';
import {streamedFrom, streamedSurface} from './streamed-meshes.ts';

const PAGE_BYTES = 65536;
const source = blob(96);
/** From inside, any hole or crack is a pixel that misses. */
const inside = {...lookingAt([0.1, 0.2, 0], [1, 0.5, -1]), fovy: 1.2};
let built;
let bytes;

beforeAll(async () => {
  built = await buildClusters(source);
  bytes = await encodeClusters({meshes: [built]});
});

const missesOf = depth => countWhere(depth, distance => distance === Infinity);

async function serve(behave, file = bytes) {
  const server = await serveFiles({'blob.clusters': file}, behave);
  onTestFinished(() => server.close());
  return server;
}

describeOnBothDevices('streamed geometry', context => {
  const messages = severity =>
    context.statuses
      .filter(status => status.severity === severity)
      .map(({message}) => message)
      .join('\n');

  function streamedFrame(from, renderer = {}) {
    const {anari} = context;
    const surface = streamedSurface(anari, from);
    return frameOf(anari, anari.newWorld({surface}), inside, {pixelError: 0, ...renderer});
  }

  async function wholeDepth() {
    const {anari} = context;
    const frame = frameOf(anari, anari.newWorld({surface: surfaceOf(anari, source)}), inside, {
      pixelError: 0
    });
    const {data} = await frame.map('depth');
    frame.destroy();
    return data;
  }

  test('from bytes, a Blob, a path and HTTP, settles to the picture of the mesh in memory', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'lumanari-'));
    onTestFinished(() => rm(folder, {recursive: true}));
    await writeFile(join(folder, 'blob.clusters'), bytes);
    const [ranged, plain] = [await serve(), await serve(() => ({ignoreRange: true}))];
    const expected = await wholeDepth();

    const urls = [ranged, plain].map(server => server.url('blob.clusters'));
    for (const from of [bytes, new Blob([bytes]), join(folder, 'blob.clusters'), ...urls]) {
      const frame = streamedFrame(from);
      expect((await frame.settle()).triangleCount).toBe(source.indices.length / 3);
      expect((await frame.map('depth')).data).toEqual(expected);
      expect(frame.getParameter('world').bounds.max[0]).toBeCloseTo(1.05, 0);
      frame.destroy();
    }
    expect(messages('warning') + messages('error')).toBe('');
  });

  test("counts the source's triangles, those that the grid collapses too", async () => {
    const {positions, indices} = blob(8);
    const mesh = await buildClusters({positions, indices}, {positionPrecision: 0.5});
    expect(mesh.triangleCount).toBeLessThan(indices.length / 3);
    const frame = streamedFrame(await encodeClusters({meshes: [mesh]}));
    expect((await frame.settle()).triangleCount).toBe(indices.length / 3);
  });

  test('reads only what the view needs', async () => {
    const read = new Set();
    const frame = streamedFrame(
      streamedFrom(built, page => read.add(page)),
      {pixelError: 1}
    );
    change(frame, 'camera', lookingAt([0, 0, 10]));
    await frame.settle();
    expect([...read]).toEqual([1]);
    change(frame, 'camera', {...inside, fovy: 0.1});
    await frame.settle();
    expect(read.size).toBeGreaterThan(4);
    expect(read.size).toBeLessThan(built.pages.length * 0.75);
  });

  test('has no hole or crack in any frame, while replies are slow, reordered and failing', async () => {
    const expected = await wholeDepth();
    const random = seededRandom(5);
    const faults = [{}, {}, {}, {status: 503}, {drop: true}, {cutAfter: 100}];
    const server = await serve(() => ({
      delay: 40 * random(),
      ...faults[Math.floor(random() * faults.length)]
    }));
    const frame = streamedFrame((await openClusters(server.url('blob.clusters'))).meshes[0]);
    const drawn = new Set();
    for (let step = 0; step < 40; step++) {
      change(frame, 'camera', {direction: [Math.sin(step / 4), 0.3, Math.cos(step / 4)]});
      expect(missesOf(await renderChannel(frame, 'depth'))).toBe(0);
      drawn.add((await frame.readStatistics()).geometryBytes);
      await sleep(10);
    }
    expect(drawn.size).toBeGreaterThan(2);
    server.behave = () => undefined;
    change(frame, 'camera', inside);
    await frame.settle();
    expect((await frame.map('depth')).data).toEqual(expected);
  });

  test('draws on while pages never arrive, and gives their reads up when it is destroyed', async () => {
    const signals = [];
    const hang = signal => new Promise(() => signals.push(signal));
    const frame = streamedFrame(
      streamedFrom(built, (page, signal) => page > 3 && page % 3 === 0 && hang(signal))
    );
    for (let step = 0; step < 12; step++)
      expect(missesOf(await renderChannel(frame, 'depth'))).toBe(0);
    expect(frame.render().pendingPageCount).toBeGreaterThan(0);
    expect((await frame.readStatistics()).drawnTriangleCount).toBeGreaterThan(1000);
    frame.destroy();
    expect(signals.length).toBeGreaterThan(0);
    expect(signals.every(({aborted}) => aborted)).toBe(true);
  });

  test.each([0, 3, 9])(
    'keeps within a pool of %i pages, whole and without churn',
    async pageCount => {
      let readCount = 0;
      const geometryBudgetBytes = pageCount * PAGE_BYTES;
      const frame = streamedFrame(
        streamedFrom(built, () => readCount++),
        {geometryBudgetBytes}
      );
      for (const direction of [
        [1, 0, 0],
        [-1, 0.5, 0],
        [0, 0, 1]
      ]) {
        change(frame, 'camera', {direction});
        expect(missesOf(await renderChannel(frame, 'depth'))).toBe(0);
        await frame.settle();
        const settledCount = readCount;
        for (let step = 0; step < 5; step++)
          expect(missesOf(await renderChannel(frame, 'depth'))).toBe(0);
        expect(readCount).toBe(settledCount);
        const {geometryBytes, drawnTriangleCount} = await frame.readStatistics();
        // The root and the page table are resident whatever the budget.
        expect(geometryBytes).toBeLessThanOrEqual(Math.max(geometryBudgetBytes, 1024));
        expect(drawnTriangleCount).toBeGreaterThan(pageCount * 100);
      }
      expect(messages('warning')).toMatch(/geometry pool is full/);
    }
  );

  test('evicts what was seen longest ago, so that each view in turn gets full detail', async () => {
    const {anari} = context;
    const places = [0, 1, 2].map(index => [10 * index, 0, 0]);
    const instance = places.map((at, index) =>
      instanceOf(anari, surfaceOf(anari, blob(40 + index)), [placed({at})])
    );
    const world = anari.newWorld({instance});
    const frame = frameOf(anari, world, lookingAt([0, 0, 3]), {
      pixelError: 0,
      occlusionCulling: false
    });
    // Room for two of the meshes and the gaps between pages of unequal size, but not for three.
    const geometryBudgetBytes = Math.round((await frame.readStatistics()).geometryBytes * 0.85);
    change(frame, 'renderer', {geometryBudgetBytes});
    const drawnAt = async index => {
      change(frame, 'camera', {position: [10 * index, 0, 3]});
      frame.render();
      return (await frame.readStatistics()).drawnTriangleCount;
    };
    const fullDetail = index => 12 * (40 + index) ** 2;

    for (const index of [0, 1, 2]) {
      await drawnAt(index);
      await frame.settle();
      expect(await drawnAt(index)).toBe(fullDetail(index));
      expect((await frame.readStatistics()).geometryBytes).toBeLessThanOrEqual(geometryBudgetBytes);
    }
    expect(await drawnAt(1)).toBe(fullDetail(1));
    expect(await drawnAt(0)).toBeLessThan(fullDetail(0));
  });

  test.each([
    ['cut short', () => bytes.subarray(0, bytes.length >> 1)],
    [
      'damaged',
      () => bytes.map((byte, at) => (at > bytes.length / 3 && at % 20_000 === 0 ? ~byte : byte))
    ]
  ])('from a file that is %s, settles with a warning on a coarser level', async (_, spoil) => {
    const expected = await wholeDepth();
    const frame = streamedFrame((await serve(undefined, spoil())).url('blob.clusters'));
    const {data} = await frame.map('depth');
    expect(messages('warning')).toMatch(/drawn coarser.*blob\.clusters/);
    expect(data).not.toEqual(expected);
    expect(countWhere(data, (depth, pixel) => !(Math.abs(depth - expected[pixel]) < 0.03))).toBe(0);
  });

  test('a mesh that lacks a member is refused by its name, and leaves the last one drawn', async () => {
    const [mesh] = (await openClusters(bytes)).meshes;
    const frame = streamedFrame(mesh, {pixelError: 4});
    const geometry = frame.getParameter('world').getParameter('surface').getParameter('geometry');
    for (const member of Object.keys(mesh)) {
      for (const nothing of [undefined, null]) {
        geometry.setParameter('source', {...mesh, [member]: nothing});
        expect(() => geometry.commitParameters()).toThrow(`"source" is a mesh without "${member}"`);
      }
    }
    await frame.settle();
    expect(missesOf((await frame.map('depth')).data)).toBe(0);
  });

  test('a file that cannot be opened is an error that leaves the last one drawn, and can be tried again', async () => {
    const server = await serve();
    const frame = streamedFrame(bytes, {pixelError: 4});
    await frame.settle();
    const geometry = frame.getParameter('world').getParameter('surface').getParameter('geometry');
    geometry.setParameter('source', server.url('late.clusters')).commitParameters();
    expect((await frame.settle()).triangleCount).toBe(source.indices.length / 3);
    expect(messages('error')).toMatch(
      /clusters geometry .* cannot be opened: .*late\.clusters.*404/
    );

    server.files.set(
      'late.clusters',
      await encodeClusters({meshes: [await buildClusters(blob(2))]})
    );
    geometry.commitParameters();
    expect((await frame.settle()).triangleCount).toBe(48);
  });
});
