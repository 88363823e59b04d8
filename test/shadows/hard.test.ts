import {Matrix4} from '@math.gl/core';
import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {countWhere, lookingAt} from '../support/scenes.ts';
import {blob, placed, seededRandom} from '../support/shapes.ts';
import {
  CAMERA,
  compareWithRays,
  floor,
  litShares,
  pointsOf,
  SUN,
  shadowedFrame,
  shape,
  shapes
} from './stage.ts';

const LIGHTS = {
  'a sun': ['directional', SUN],
  'a sun overhead': ['directional', {direction: [0, -1, 0]}],
  'a sun at 6°': ['directional', {direction: [-1, -0.105, 0.1]}],
  'a point among the shapes': ['point', {position: [0.2, 1.6, -0.2]}],
  'a point far away': ['point', {position: [3000, 4000, 0], intensity: 1e7}],
  'a spot': ['spot', {position: [3, 4, 1], direction: [-3, -4, -1], openingAngle: 1.4}]
};

describe('hard shadows', () => {
  const context = useDevice({portable: true});

  async function expectAsRays(objects, light, {reach, ...settings} = {}, leastShadowed = 20) {
    const options = {reach, camera: settings.camera};
    const frame = shadowedFrame(context.anari, objects, [light], settings);
    await frame.settle();
    const {shadowed, ...faults} = await compareWithRays(
      context.anari,
      frame,
      objects,
      light[1],
      options
    );
    expect(shadowed).toBeGreaterThan(leastShadowed);
    expect(faults).toEqual({acne: 0, leaks: 0});
    return frame;
  }

  test.each(Object.entries(LIGHTS))('of %s lie where rays find them', async (_, light) => {
    await expectAsRays(shapes(), light);
    expect(context.statuses).toEqual([]);
  });

  test.each([
    [1e-4, 0],
    [1e6, 0],
    [1, 6.4e6]
  ])('are the same at scale %d, %d from the origin', async (scale, distance) => {
    const move = new Matrix4().translate([distance, -distance / 2, distance / 3]).scale(scale);
    const objects = shapes().map(object => ({
      ...object,
      transforms: [[...new Matrix4(move).multiplyRight(object.transforms[0])]]
    }));
    const camera = {...CAMERA, position: move.transformAsPoint(CAMERA.position)};
    const position = move.transformAsPoint([0.2, 1.6, -0.2]);
    await expectAsRays(objects, ['directional', SUN], {camera});
    await expectAsRays(objects, ['point', {position, intensity: scale ** 2}], {camera});
  });

  test.each([1e4, 2 ** 22])('of small things show on a floor %d times their size', side =>
    expectAsRays(
      [shape('box', {at: [0, -1, 0], scale: [side, 1, side]}), ...shapes().slice(1)],
      ['directional', SUN]
    )
  );

  test('come from casters far outside the view', () =>
    expectAsRays([floor(), shape('ball', {at: [400, 600, 160]})], ['directional', SUN]));

  test('come from a caster that follows more placements than a row of workgroups takes', () => {
    const buried = shape('box', {at: [0, -4, 0], scale: [1e-5, 1e-5, 1e-5]});
    buried.transforms = Array(2 ** 18).fill(buried.transforms[0]);
    return expectAsRays([floor(), buried, shape('ball', {at: [8, 12, 3.2]})], LIGHTS['a sun']);
  });

  test('are right for an orthographic camera far away', () =>
    expectAsRays(shapes(), ['directional', SUN], {
      camera: {...lookingAt([2e3, 1e4, 1e4]), height: 6}
    }));

  test('start at the foot of a thin wall', async () => {
    const objects = [floor(), shape('box', {at: [0, 1, 0], scale: [0.001, 1, 9]})];
    const camera = lookingAt([-3, 2, 0.5], [0, 0, 0]);
    const frame = shadowedFrame(context.anari, objects, [LIGHTS['a sun']], {camera});
    await frame.settle();
    const points = await pointsOf(frame, camera);
    const atFoot = (await litShares(context.anari, frame)).filter(
      (_, pixel) => points[pixel]?.x > -0.5 && points[pixel].x < -0.002
    );
    expect(atFoot.length).toBeGreaterThan(300);
    expect(countWhere(atFoot, ([share]) => share > 0.05)).toBe(0);
  });

  test('leave no light in a closed room', async () => {
    const room = [shape('box', {turn: [0.3, 0.2, 0.1], scale: [30, 20, 25]}, {doubleSided: false})];
    room.push(shape('ball', {scale: [2, 2, 2]}));
    const frame = shadowedFrame(context.anari, room, [LIGHTS['a sun'], LIGHTS['a point far away']]);
    await frame.settle();
    const {data} = await frame.map('radiance');
    expect(countWhere((await frame.map('depth')).data, Number.isFinite)).toBeGreaterThan(500);
    expect(countWhere(data, (value, at) => at % 4 < 3 && value > 0)).toBe(0);
  });

  const smooth = {mesh: blob(48, 0.02), transforms: [placed({scale: [3, 3, 3]})]};
  test.each([{pixelError: 0}, {pixelError: 1}, {pixelError: 6}, {lodLevel: 5}])(
    'leave a convex surface clean at %o',
    async detail => {
      for (const light of [LIGHTS['a sun'], ['point', {position: [2.5, 4, 1]}]]) {
        const frame = shadowedFrame(context.anari, [smooth], [light], detail);
        await frame.settle();
        const {data: normals} = await frame.map('normal');
        const toLight = [2.5, 4, 1].map(part => part / Math.hypot(2.5, 4, 1));
        const faces = pixel =>
          toLight.reduce((sum, part, axis) => sum + part * normals[3 * pixel + axis], 0);
        const least = light[0] === 'point' ? 0.8 : 0.35;
        const shares = (await litShares(context.anari, frame)).filter(
          (_, pixel) => faces(pixel) > least
        );
        expect(shares.length).toBeGreaterThan(200);
        expect(countWhere(shares, ([share]) => share < 0.95)).toBe(0);
      }
    }
  );

  test('are coarser in a full pool, but all there, and it is reported', async () => {
    const options = {size: [256, 192], shadowBudgetBytes: 0, reach: 8};
    const frame = await expectAsRays(shapes(), LIGHTS['a sun'], options, 5);
    expect((await frame.readStatistics()).residentShadowPageCount).toBeLessThanOrEqual(16);
    expect(context.statuses.map(({message}) => message)).toEqual([
      expect.stringContaining('shadowBudgetBytes')
    ]);
  });

  test('that overflow the lists of casters get their detail a part at a time', async () => {
    const pictures = [];
    for (const maxVisibleClusters of [1 << 22, 24]) {
      const frame = await expectAsRays(shapes(), LIGHTS['a sun'], {
        pixelError: 0,
        maxVisibleClusters
      });
      pictures.push((await frame.map('radiance')).data);
    }
    expect(countWhere(pictures[1], (value, at) => Math.abs(value - pictures[0][at]) > 0.01)).toBe(
      0
    );
    expect(context.statuses).toEqual([]);
  });

  test('of hundreds of lights are all there in the smallest pool', async () => {
    const random = seededRandom(1);
    const overRoof = () => [
      'point',
      {position: [8 * random() - 4, 8 + random(), 8 * random() - 4]}
    ];
    const roof = shape('box', {at: [0, 7, 0], scale: [20, 0.1, 20]});
    const lights = Array.from({length: 200}, overRoof);
    const frame = shadowedFrame(context.anari, [floor(), roof], lights, {
      shadowBudgetBytes: 0,
      size: [32, 32]
    });
    await frame.settle();
    const shares = (await litShares(context.anari, frame)).filter(([share]) => share >= 0);
    expect(shares.length).toBeGreaterThan(500);
    expect(countWhere(shares, ([share]) => share > 0)).toBe(0);
  });
});
