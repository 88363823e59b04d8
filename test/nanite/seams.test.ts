import {expect, test} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {
  change,
  countWhere,
  frameOf,
  lookingAt,
  renderChannel,
  surfaceOf
} from '../support/scenes.ts';
import {blob, seededRandom} from '../support/shapes.ts';

const missesOf = depth => countWhere(depth, distance => distance === Infinity);

describeOnBothDevices('between the surfaces of one model', context => {
  test('no pixel misses along the borders that they share', async () => {
    const {anari} = context;
    const {positions, indices} = blob(72);
    const parts = Array.from({length: 12}, (_, part) =>
      indices.subarray((part * indices.length) / 12, ((part + 1) * indices.length) / 12)
    );
    const world = anari.newWorld({
      surface: parts.map(part => surfaceOf(anari, {positions, indices: part}))
    });
    const frame = frameOf(anari, world, {fovy: 1.5}, {}, [240, 180]);
    await frame.settle();
    const random = seededRandom(2);
    const point = reach => [0, 0, 0].map(() => (2 * random() - 1) * reach);
    const misses = [];
    for (let view = 0; view < 40; view++) {
      change(frame, 'camera', {position: point(0.3), direction: point(1)});
      misses.push(missesOf(await renderChannel(frame, 'depth')));
    }
    expect(misses).toEqual(Array(40).fill(0));
  });

  test.each([{height: 2}, {fovy: 2 * Math.atan(0.1)}])(
    'a real gap of a pixel stays open (%o)',
    async lens => {
      const {anari} = context;
      const {positions, indices} = blob(12, 0);
      const panel = side => {
        // The ball's vertices, pushed out to a thin box that ends a hundredth short of x = 0.
        const box = positions.map(
          (value, at) =>
            value / Math.max(...positions.subarray(at - (at % 3), at - (at % 3) + 3).map(Math.abs))
        );
        return surfaceOf(anari, {
          indices,
          positions: box.map((value, at) => [value + 1.01 * side, 2 * value, 0.01 * value][at % 3])
        });
      };
      const frame = frameOf(
        anari,
        anari.newWorld({surface: [panel(-1), panel(1)]}),
        {...lookingAt([0, 0, 10]), ...lens},
        {},
        [101, 101]
      );
      expect(missesOf((await frame.map('depth')).data)).toBe(101);
      expect((await frame.readStatistics()).drawnTriangleCount).toBeLessThan(
        indices.length / 3 / 4
      );
    }
  );
});
