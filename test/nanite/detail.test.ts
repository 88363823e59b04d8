import {expect, test} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {change, countWhere, frameOf, lookingAt, renderChannel, worldOf} from '../support/scenes.ts';
import {blob, cube, knot, placed, seededRandom} from '../support/shapes.ts';

/** The farthest that a pixel covered in one mask is from those covered in the other. */
function farthestStray(mask, other, width) {
  const covered = [...other.keys()].filter(pixel => other[pixel]);
  const apart = (a, b) =>
    Math.hypot((a % width) - (b % width), Math.floor(a / width) - Math.floor(b / width));
  const strays = [...mask.keys()].filter(pixel => mask[pixel] && !other[pixel]);
  return Math.max(
    0,
    ...strays.map(pixel =>
      covered.reduce((least, near) => Math.min(least, apart(pixel, near)), Infinity)
    )
  );
}

async function coverageAt(frame, pixelError) {
  change(frame, 'renderer', {pixelError});
  await frame.settle();
  const mask = Uint8Array.from((await frame.map('depth')).data, Number.isFinite);
  return {mask, ...(await frame.readStatistics())};
}

describeOnBothDevices('level of detail', context => {
  test.each([
    ['blob', blob(48, 0.3)],
    ['knot', knot(600, 32)]
  ])('at pixelError 1, the silhouette of a %s moves by at most 2 pixels', async (_, mesh) => {
    const {anari} = context;
    const world = worldOf(anari, [
      {mesh, transforms: [placed({turn: [0.4, 0.7, 0], scale: [1.3, 0.8, -1]})]}
    ]);
    const frame = frameOf(anari, world, {}, {}, [160, 120]);
    for (const distance of [2.5, 4, 7, 12, 20, 40]) {
      // Off the axis, where perspective stretches most.
      change(frame, 'camera', lookingAt([0, 0, distance], [distance / 2.5, distance / 5, 0]));
      const [full, coarse] = [await coverageAt(frame, 0), await coverageAt(frame, 1)];
      expect(farthestStray(full.mask, coarse.mask, 160)).toBeLessThanOrEqual(2);
      expect(farthestStray(coarse.mask, full.mask, 160)).toBeLessThanOrEqual(2);
      expect(coarse.drawnTriangleCount).toBeLessThan(full.drawnTriangleCount);
    }
  });

  test.each([
    ['balls', blob(6, 0), true],
    ['knots', knot(48, 5), true],
    ['cubes', cube(), false]
  ])('a field of sub-pixel %s keeps its coverage within 2%', async (_, mesh, isSimplified) => {
    const {anari} = context;
    const random = seededRandom(3);
    const transforms = Array.from({length: 40_000}, () =>
      placed({
        at: [120 * random() - 60, 120 * random() - 60, 0],
        turn: [0.3, 7 * random(), 0],
        scale: [0.3, 0.3, 0.3]
      })
    );
    const world = worldOf(anari, [{mesh, transforms}]);
    const frame = frameOf(anari, world, {...lookingAt([0, 0, 10]), height: 120}, {}, [180, 180]);
    const [full, coarse] = [await coverageAt(frame, 0), await coverageAt(frame, 1)];
    const [expected, actual] = [full, coarse].map(({mask}) => countWhere(mask, Boolean));

    expect(full.pixelError).toBe(0);
    expect(expected / full.mask.length).toBeGreaterThan(0.2);
    expect(expected / full.mask.length).toBeLessThan(0.8);
    expect(Math.abs(actual / expected - 1)).toBeLessThan(0.02);
    expect(coarse.drawnTriangleCount / coarse.drawnClusterCount).toBeLessThanOrEqual(12);
    expect(coarse.drawnTriangleCount < full.drawnTriangleCount / 10).toBe(isSimplified);
  });

  test('lodLevel forces a level, each with about half the triangles, down to the root', async () => {
    const {anari} = context;
    const mesh = blob(32);
    const world = worldOf(anari, [{mesh, transforms: [placed()]}]);
    const frame = frameOf(
      anari,
      world,
      lookingAt([0, 0, 3]),
      {occlusionCulling: false},
      [200, 200]
    );
    await frame.settle();
    const counts = [];
    for (const lodLevel of [0, 1, 2, 3, 99]) {
      change(frame, 'renderer', {lodLevel});
      await renderChannel(frame, 'depth');
      counts.push((await frame.readStatistics()).drawnTriangleCount);
    }
    expect(counts[0]).toBe(mesh.indices.length / 3);
    for (const level of [1, 2, 3]) expect(counts[level] / counts[level - 1]).toBeCloseTo(0.5, 1);
    expect(counts[4]).toBeLessThanOrEqual(12);
  });
});
