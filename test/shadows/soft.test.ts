import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {countWhere} from '../support/scenes.ts';
import {floor, litShares, pointsOf, shadowedFrame, shape} from './stage.ts';

const SIZE = [128, 48];
const LIGHT_HEIGHT = 20;
const HALF_WIDTH = 2;

/** The share of a disc of radius 1 that lies below `x`. */
function discShare(x) {
  const limited = Math.min(Math.max(x, -1), 1);
  return 0.5 + (limited * Math.sqrt(1 - limited ** 2) + Math.asin(limited)) / Math.PI;
}

const localReach = height => (HALF_WIDTH * height) / (LIGHT_HEIGHT - height);
const LIGHTS = {
  sun: {
    light: ['directional', {direction: [0, -1, 0], angularDiameter: 0.2}],
    shareAt: (x, height) => discShare(x / (height * Math.tan(0.1)))
  },
  sphere: {
    light: ['point', {position: [0, LIGHT_HEIGHT, 0], radius: HALF_WIDTH}],
    shareAt: (x, height) => discShare(x / localReach(height))
  },
  quad: {
    light: [
      'quad',
      {position: [-2, LIGHT_HEIGHT, -2], edge1: [0, 0, 4], edge2: [4, 0, 0], side: 'both'}
    ],
    shareAt: (x, height) => Math.min(Math.max(0.5 + x / localReach(height) / 2, 0), 1)
  }
};

describe('soft shadows', () => {
  const context = useDevice({portable: true});
  // Below every caster, looking down on the floor.
  const camera = {position: [0, 0.5, 0.01], direction: [0, -0.5, -0.01], height: 1.5};

  test.each(Object.entries(LIGHTS))(
    'of a %s widen with the height of an edge',
    async (_, {light, shareAt}) => {
      for (const height of [1.5, 8]) {
        const roof = shape('box', {at: [-10, height, 0], scale: [10, 0.001, 10]});
        const frame = shadowedFrame(context.anari, [floor(), roof], [light], {camera, size: SIZE});
        await frame.settle();
        const points = await pointsOf(frame, camera);
        const shares = await litShares(context.anari, frame);
        const errors = new Float64Array(SIZE[0]);
        for (const [pixel, [x]] of points.entries())
          errors[pixel % SIZE[0]] += (shares[pixel][0] - shareAt(x, height)) / SIZE[1];
        expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.1);
        expect(countWhere(shares, ([share]) => share > 0.1 && share < 0.9)).toBeGreaterThan(200);
      }
    }
  );

  test('are not cast by what is inside a light, or in its plane', async () => {
    const bulb = shape('ball', {at: [0, LIGHT_HEIGHT, 0]});
    const panel = shape('box', {at: [0, LIGHT_HEIGHT + 1, 0], scale: [5, 1, 5]});
    for (const [fitting, {light}] of [
      [bulb, LIGHTS.sphere],
      [panel, LIGHTS.quad]
    ]) {
      const frame = shadowedFrame(context.anari, [floor(), fitting], [light], {camera, size: SIZE});
      await frame.settle();
      expect(countWhere(await litShares(context.anari, frame), ([share]) => !(share > 0.999))).toBe(
        0
      );
    }
  });
});
