import {expect, test} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {change, countWhere, frameOf, lookingAt, renderChannel, worldOf} from '../support/scenes.ts';
import {blob, placed, seededRandom} from '../support/shapes.ts';

const mesh = blob(64);
const ONE_LAYER = new Uint32Array(Uint8Array.of(0, 0, 255, 255).buffer)[0];

describeOnBothDevices('from inside a closed mesh', context => {
  test('no pixel misses, at any error and whichever rasteriser draws each triangle', async () => {
    const {anari} = context;
    const random = seededRandom(1);
    const point = reach => [0, 0, 0].map(() => (2 * random() - 1) * reach);
    // Long, so that one view holds many levels.
    const world = worldOf(anari, [{mesh, transforms: [placed({scale: [-1, 1.5, 4]})]}]);
    const frame = frameOf(anari, world, {}, {}, [200, 150]);
    await frame.settle();

    const drawn = [];
    for (const pixelError of [0, 0.25, 1, 2, 4, 8, 16, 32]) {
      for (const softwareRasterLimit of [4, 12, 1024]) {
        change(frame, 'renderer', {pixelError, softwareRasterLimit});
        change(frame, 'camera', {position: point(0.45), direction: point(1), fovy: 1 + random()});
        expect(countWhere(await renderChannel(frame, 'depth'), depth => depth === Infinity)).toBe(
          0
        );
        drawn.push(await frame.readStatistics());
      }
    }
    const isMixed = ({hardwareTriangleCount: hardware, drawnTriangleCount: all}) =>
      hardware > 20 && hardware < all / 2;
    expect(drawn.filter(isMixed).length).toBeGreaterThan(5);
    expect(drawn.at(-1).drawnTriangleCount).toBeLessThan(drawn[0].drawnTriangleCount);
  });

  test('each pixel is written exactly once, so the rasterisers share one fill rule', async () => {
    const {anari} = context;
    const world = worldOf(anari, [{mesh: blob(24, 0), transforms: [placed()]}]);
    const renderer = {pixelError: 0, debugView: 'overdraw', softwareRasterLimit: 7};
    // Along an axis from the centre, many edges run exactly through pixel centres.
    const frame = frameOf(
      anari,
      world,
      {...lookingAt([0, 0, 0], [0, 0, -1]), fovy: 1.8},
      renderer,
      [151, 151]
    );
    const colors = new Uint32Array((await frame.map('color')).data.buffer);
    const {hardwareTriangleCount, drawnTriangleCount} = await frame.readStatistics();

    expect(countWhere(colors, color => color !== ONE_LAYER)).toBe(0);
    expect(hardwareTriangleCount).toBeGreaterThan(200);
    expect(hardwareTriangleCount).toBeLessThan(drawnTriangleCount / 2);
  });

  test.each([
    [2, 1024],
    [3, 300]
  ])(
    'and once by large triangles, %i to a side, of up to %i pixels in software',
    async (side, softwareRasterLimit) => {
      const {anari} = context;
      const world = worldOf(anari, [{mesh: blob(side, 0), transforms: [placed()]}]);
      const renderer = {pixelError: 0, debugView: 'overdraw', softwareRasterLimit};
      const frame = frameOf(anari, world, {}, renderer, [701, 401]);
      const random = seededRandom(2);
      for (const direction of [
        [0, 0, -1],
        ...[1, 2, 3].map(() => [random(), random(), random()])
      ]) {
        change(frame, 'camera', {position: [0, 0, 0], direction, fovy: 1.1});
        const colors = new Uint32Array((await renderChannel(frame, 'color')).buffer);
        expect(countWhere(colors, color => color !== ONE_LAYER)).toBe(0);
      }
    }
  );

  test.each([1, 6, 40])(
    'with room for only %i clusters, detail drops and no pixel misses',
    async maxVisibleClusters => {
      const {anari, statuses} = context;
      const world = worldOf(anari, [{mesh, transforms: [placed()]}]);
      const frame = frameOf(anari, world, lookingAt([0, 0, 0.1]), {pixelError: 0});
      await frame.settle();

      change(frame, 'renderer', {maxVisibleClusters});
      expect(countWhere(await renderChannel(frame, 'depth'), depth => depth === Infinity)).toBe(0);
      await frame.settle();
      const {drawnClusterCount, pixelError} = await frame.readStatistics();
      expect(countWhere((await frame.map('depth')).data, depth => depth === Infinity)).toBe(0);
      expect(drawnClusterCount).toBeLessThanOrEqual(maxVisibleClusters + 1);
      expect(pixelError).toBeGreaterThan(0);
      for (let rest = 0; rest < 8; rest++) {
        frame.render();
        expect(await frame.readStatistics()).toMatchObject({drawnClusterCount, pixelError});
      }
      expect(statuses.map(({message}) => message).join()).toMatch(
        /lists of visible clusters are full/
      );
    }
  );

  test('a level that fits is drawn after one that did not', async () => {
    const {anari} = context;
    const world = worldOf(anari, [{mesh, transforms: [placed()]}]);
    const renderer = {pixelError: 1, lodLevel: 0, maxVisibleClusters: 40};
    const frame = frameOf(anari, world, lookingAt([0, 0, 30]), renderer);
    const errorAtRest = async () => {
      await frame.settle();
      return (await frame.readStatistics()).pixelError;
    };
    expect(await errorAtRest()).toBeGreaterThan(1);
    change(frame, 'renderer', {lodLevel: 5});
    expect(await errorAtRest()).toBe(1);
  });

  test('a view that overflows for one frame does not leave the next one coarse', async () => {
    const {anari} = context;
    const world = worldOf(anari, [{mesh, transforms: [placed()]}]);
    const [near, far] = [lookingAt([0, 0, 2]), lookingAt([0, 0, 30])];
    const frame = frameOf(anari, world, near, {pixelError: 0.05, maxVisibleClusters: 6});
    await frame.settle();
    for (const view of [far, near, far]) {
      change(frame, 'camera', view);
      frame.render();
      await frame.readStatistics();
    }
    await frame.settle();
    const fresh = frameOf(anari, world, far, {pixelError: 0.05, maxVisibleClusters: 6});
    await fresh.settle();
    const [{pixelError}, wanted] = [await frame.readStatistics(), await fresh.readStatistics()];
    expect(pixelError).toBeLessThan(4 * wanted.pixelError);
  });
});
