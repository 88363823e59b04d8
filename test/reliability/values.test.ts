// Values that no renderer can draw end in the right picture, or in an error that leaves it intact.

import {ANARIDevice} from 'lumanari';
import {describe, expect, test, vi} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {change, instanceOf, surfaceOf} from '../support/scenes.ts';
import {blob, cube, placed} from '../support/shapes.ts';
import {
  addTo,
  expectOpenFloor,
  expectPlainStage,
  newFloor,
  OVER_FLOOR
} from './extremes/answers.ts';
import {settledPictureOf} from './life/pictures.ts';
import {ALL_RUNTIMES, FRONT, newFrame, newStage, RUNTIMES} from './life/stage.ts';

const context = useDevice({portable: true});

/** Far more than settling takes, unless it never finds the picture good enough and gives up. */
const MOST_SUBMITS = 2000;
const UNUSABLE = [Number.NaN, Infinity, -Infinity, 1e38];

/** Each must leave the stage looking as it did. The third item is the warnings that it earns. */
const HARMLESS = [
  [
    'triangles with NaN, infinite and 1e38 positions',
    (_, {ball}) => {
      const {positions, indices} = blob(3);
      const first = positions.length / 3;
      ball.state.geometry
        .setParameters({
          'vertex.position': [...positions, ...UNUSABLE.flatMap(value => [0, value, 0])],
          'primitive.index': [...indices, ...UNUSABLE.flatMap((_, at) => [0, 1, first + at])]
        })
        .commitParameters();
    },
    [/4 triangles .* skipped/]
  ],
  [
    'placements at 1e12 and 1e38, and a lamp there',
    (anari, {world, balls}) => {
      const strays = [1e12, -1e38].flatMap(far => placed({at: [far, 0, far / 2]}));
      balls.setParameter('transform', [...balls.getParameter('transform'), ...strays]);
      balls.commitParameters();
      addTo(world, 'light', anari.newLight('point', {position: [1e38, 0, 0]}));
    },
    []
  ],
  [
    'placements that are collapsed to a point or a line, or flattened out of sight',
    (anari, {world, ball}) => {
      const collapsed = [
        placed({at: [0, 2, 0], scale: [0, 0, 0]}),
        placed({at: [0, 2, 1], turn: [0, 1, 0], scale: [1, 0, 0]}),
        placed({at: [0, -0.3, 0], scale: [1, 0, 1]})
      ];
      addTo(world, 'instance', instanceOf(anari, ball, collapsed));
    },
    []
  ],
  [
    'empty instances, groups and meshes',
    (anari, {world, ball}) => {
      const meshOf = positions => instanceOf(anari, surfaceOf(anari, {positions}), [placed()]);
      const empties = [
        instanceOf(anari, ball, []),
        anari.newInstance({group: []}),
        anari.newInstance({group: anari.newGroup()}),
        meshOf([]),
        meshOf(Array(9).fill(1))
      ];
      addTo(world, 'instance', ...empties);
    },
    []
  ],
  [
    'arrays that their owner overwrites after the commit',
    (_, {world, ball, balls, sun, lamp}) => {
      const {geometry, material} = ball.state;
      for (const object of [geometry, material, balls, sun, lamp, world]) {
        for (const value of Object.values(object.getParameters())) value.fill?.(Number.NaN);
      }
    },
    []
  ]
];

/** A member of the stage or the frame, a parameter, its bad value and the error. */
const REFUSED = [
  ['geometry', 'primitive.index', [0, 1, 1e6], /element 2 is 1000000/],
  ['geometry', 'primitive.index', [0, 1], /3 vertices a primitive/],
  ['geometry', 'vertex.normal', [0, 1, 0], /3 numbers for each of the \d+ vertices/],
  ['balls', 'transform', placed().with(12, Number.NaN), /must be finite/],
  ['balls', 'transform', placed().with(0, 1e39), /must be finite/],
  ['balls', 'id', [1, 2, 3], /one for each of 2 placements/],
  ['sun', 'direction', [0, 0, 0], /must not be zero/],
  ['lamp', 'position', [0, Infinity, 0], /must be a finite number/],
  ['camera', 'position', [Number.NaN, 0, 0], /must be a finite number/],
  ['camera', 'direction', [0, 0, 0], /must not be zero/],
  ['camera', 'direction', [0, -3, 0], /must not be parallel/],
  ['frame', 'size', [0, 0], /at least 1/],
  ['frame', 'size', [8193, 1], /at most 8192/]
];

const warnings = () =>
  context.statuses.filter(({severity}) => severity !== 'info').map(({message}) => message);

describe.each(ALL_RUNTIMES)('$name', runtime => {
  test.each(HARMLESS)('%s change nothing', async (_, spoil, expected) => {
    const {anari, graphics} = context;
    const stage = newStage(anari);
    spoil(anari, stage);
    const submit = vi.spyOn(graphics, 'submit');
    await expectPlainStage(newFrame(anari, runtime, stage.world), runtime);
    expect(submit.mock.calls.length).toBeLessThan(MOST_SUBMITS);
    expect(warnings()).toEqual(expected.map(pattern => expect.stringMatching(pattern)));
  });

  test('bad values are refused, and the last good scene stays', async () => {
    const {anari, graphics} = context;
    const stage = newStage(anari);
    const frame = newFrame(anari, runtime, stage.world);
    const {size, camera} = frame.state;
    frame.render();
    frame.setParameter('size', [8192, 8192]).commitParameters();
    expect(() => frame.render()).toThrow(/8192 × 8192 is more than .* frame.exportTiles/);
    frame.setParameter('size', size).commitParameters();

    const objects = {...stage, geometry: stage.ball.state.geometry, camera, frame};
    const stranger = new ANARIDevice(graphics).newMaterial('matte');
    for (const [member, name, value, message] of [
      ...REFUSED,
      ['ball', 'material', stranger, /another device/]
    ]) {
      const object = objects[member];
      expect(() => object.setParameter(name, value).commitParameters()).toThrow(message);
      object.setParameter(name, object.getParameter(name));
    }
    await expectPlainStage(frame, runtime);
  });

  test('the background shows from 1e38 away, and once the world is emptied', async () => {
    const {anari} = context;
    const {world} = newStage(anari);
    const frame = newFrame(anari, runtime, world, {position: [0, 0, 1e38]}, [1, 1]);
    const background = [0.25, 0.5, 1, 1];
    change(frame, 'renderer', {background});
    expect([...(await settledPictureOf(frame)).radiance.data]).toEqual(background);
    change(frame, 'camera', FRONT);
    change(frame, 'world', {instance: []});
    expect([...(await settledPictureOf(frame)).radiance.data]).toEqual(background);
    expect(await frame.pick(0, 0)).toBeNull();
  });

  test.each(['frame', 'device'])(
    'a frame refuses all work after its %s is destroyed',
    async what => {
      const {anari} = context;
      const frame = newFrame(anari, runtime, newStage(anari).world);
      frame.render();
      (what === 'frame' ? frame : anari).destroy();
      expect(() => frame.render()).toThrow(/is destroyed/);
      const works = [frame.settle(), frame.map('color'), frame.pick(0, 0), frame.readStatistics()];
      await Promise.all(works.map(work => expect(work).rejects.toThrow(/is destroyed/)));
    }
  );
});

describe.each(RUNTIMES)('$name', runtime => {
  test('a box that is flattened is lit as a floor', () => {
    const world = newFloor(context.anari, cube(), placed({scale: [1, 0, 1]}));
    return expectOpenFloor(newFrame(context.anari, runtime, world, OVER_FLOOR));
  });

  test.each([
    [1, 1],
    [67, 3]
  ])('a frame of %d × %d is lit as any other', (...size) =>
    expectOpenFloor(newFrame(context.anari, runtime, newFloor(context.anari), OVER_FLOOR, size))
  );
});
