import {expect, test} from 'vitest';
import {describeOnBothDevices, useDevice} from '../support/gpu.ts';
import {change, countWhere, frameOf, lookingAt, renderChannel, worldOf} from '../support/scenes.ts';
import {blob, cube, placed, seededRandom} from '../support/shapes.ts';

const random = seededRandom(7);
const crowd = Array.from({length: 144}, (_, index) =>
  placed({
    at: [(index % 12) * 2.6 - 14, 0, Math.floor(index / 12) * -2.6],
    turn: [random(), 6 * random(), 0]
  })
);
const objects = [
  {mesh: blob(24), transforms: crowd},
  {mesh: cube(), transforms: [placed({at: [-3, 0, 3], scale: [4, 3, 0.1]})]}
];
const behindWall = lookingAt([-1, 0.5, 7], [-2, 0, 0]);
const cuts = [
  behindWall,
  lookingAt([4, 0.3, -33]),
  lookingAt([0, 25, -10], [0, 0, -12]),
  behindWall,
  lookingAt([1.2, 0, -6], [9, 0, -9])
];

describeOnBothDevices('occlusion culling', context => {
  async function pairOfFrames(camera) {
    const world = worldOf(context.anari, objects);
    const frames = [true, false].map(occlusionCulling =>
      frameOf(context.anari, world, camera, {occlusionCulling}, [157, 93])
    );
    for (const frame of frames) await frame.settle({frames: 2});
    return frames;
  }

  async function expectSameDepth([culled, whole]) {
    const [ours, truth] = [
      await renderChannel(culled, 'depth'),
      await renderChannel(whole, 'depth')
    ];
    expect(countWhere(truth, Number.isFinite)).toBeGreaterThan(truth.length / 10);
    expect(countWhere(ours, (depth, pixel) => depth !== truth[pixel])).toBe(0);
  }

  test.each([{}, {height: 9}])('leaves depth as it is, also right after a cut (%o)', async lens => {
    const frames = await pairOfFrames({...behindWall, ...lens});
    for (const camera of cuts) {
      for (const frame of frames) change(frame, 'camera', camera);
      await expectSameDepth(frames);
      await expectSameDepth(frames);
    }
  });

  test('shows at once what a moved occluder uncovers', async () => {
    const frames = await pairOfFrames(behindWall);
    const [, wall] = frames[0].getParameter('world').getParameter('instance');
    wall.setParameter('visible', false).commitParameters();
    await expectSameDepth(frames);
  });

  test('skips most of what is hidden', async () => {
    const frames = await pairOfFrames(behindWall);
    const [culled, whole] = await Promise.all(frames.map(frame => frame.readStatistics()));
    expect(culled.drawnTriangleCount).toBeLessThan(whole.drawnTriangleCount / 2);
  });

  test('two frames before one submit each get their own camera', async () => {
    const [first, second] = await pairOfFrames(behindWall);
    const camera = first.getParameter('camera');
    second.setParameter('camera', camera).commitParameters();
    const expected = [];
    for (const view of cuts.slice(1, 3)) {
      change(first, 'camera', view);
      expected.push(await renderChannel(first, 'depth'));
    }

    change(first, 'camera', cuts[1]);
    first.render();
    change(first, 'camera', cuts[2]);
    second.render();
    context.graphics.submit();
    expect(expected[0]).not.toEqual(expected[1]);
    expect((await first.map('depth')).data).toEqual(expected[0]);
    expect((await second.map('depth')).data).toEqual(expected[1]);
  });
});

const narrow = useDevice({portable: true});
const wide = useDevice();

test('the 32-bit and 64-bit paths give the same picture', async ({skip}) => {
  skip(!wide.graphics.handle.features.has('atomic-vec2u-min-max'), 'no 64-bit atomics here');
  const pictures = [];
  for (const {anari} of [narrow, wide]) {
    const sun = anari.newLight('directional', {direction: [-1, -2, -1], irradiance: 3});
    const frame = frameOf(anari, worldOf(anari, objects, [sun]), cuts[1], {}, [200, 120]);
    await frame.settle();
    change(frame, 'camera', lookingAt([3, 3, 7]));
    frame.render();
    const channels = ['color', 'depth', 'primitiveId', 'instanceId'].map(channel =>
      frame.map(channel)
    );
    pictures.push({channels: await Promise.all(channels), drawCount: frame.render().drawCount});
  }
  expect(pictures.map(({drawCount}) => drawCount)).toEqual([4, 2]);
  expect(new Set(pictures[0].channels[3].data).size).toBeGreaterThan(20);
  expect(pictures[0].channels).toEqual(pictures[1].channels);
});
