import {expect, test} from 'vitest';
import {coverageAt, silhouetteShift} from '../support/coverage.ts';
import {describeOnBothDevices} from '../support/gpu.ts';
import {change, countWhere, frameOf, lookingAt, renderChannel, worldOf} from '../support/scenes.ts';
import {blob, cube, knot, placed, scattered, seededRandom} from '../support/shapes.ts';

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
      expect(silhouetteShift(full.mask, coarse.mask, 160)).toBeLessThanOrEqual(2);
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

  const card = {positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], indices: [0, 1, 2, 0, 2, 3]};

  test.each([
    ['equal leaves', card, 8000, [0.012, 0.012, 1], 7],
    ['upright blades of grass', card, 5000, [0.003, 0.08, 1], 0.3],
    ['berries', blob(2, 0), 1200, [0.025, 0.025, 0.025], 7]
  ])(
    'a thicket of %s keeps its coverage within 10% as it recedes',
    async (_, part, count, scale, tilt) => {
      const {anari} = context;
      const random = seededRandom(9);
      const within = reach => (2 * random() - 1) * reach;
      const turn = () => [within(tilt), within(7), within(tilt)];
      const mesh = scattered(part, count, () =>
        placed({at: [within(1), within(1), within(1)], turn: turn(), scale})
      );
      const transforms = Array.from({length: 64}, (_, index) =>
        placed({at: [3.1 * (index % 8) - 11, 3.1 * (index >> 3) - 11, 0], turn: [0, within(7), 0]})
      );
      const frame = frameOf(
        anari,
        worldOf(anari, [{mesh, transforms}]),
        {...lookingAt([0, 0, 9]), height: 26},
        {},
        [240, 240]
      );
      const full = await coverageAt(frame, 0);
      // A larger error selects what a greater distance would, with pixels enough to measure it.
      for (const pixelError of [0.5, 1, 2, 4, 16]) {
        const coarse = await coverageAt(frame, pixelError);
        expect(
          Math.abs(countWhere(coarse.mask, Boolean) / countWhere(full.mask, Boolean) - 1)
        ).toBeLessThan(0.1);
        if (pixelError >= 2)
          expect(coarse.drawnTriangleCount).toBeLessThan(full.drawnTriangleCount / 8);
      }
    }
  );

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
