// No size, place or crowding of a scene changes how it looks. test/long has the crowds at full size.

import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {change, instanceOf, lookingAt, surfaceOf} from '../support/scenes.ts';
import {blob, placed} from '../support/shapes.ts';
import {
  ALBEDO,
  addTo,
  expectOpenFloor,
  expectPlainStage,
  expectRadiance,
  MATTE,
  newFloor,
  OVER_FLOOR,
  SQUARE
} from './extremes/answers.ts';
import {describeCrowds, describeOddSurfaces} from './extremes/crowds.ts';
import {expectSameLight, expectSameSurfaces, settledPictureOf} from './life/pictures.ts';
import {ALL_RUNTIMES, FRONT, HISTORY_RUNTIMES, newFrame, newStage, RUNTIMES} from './life/stage.ts';

const context = useDevice({portable: true});
const DEPTHS = {name: 'debugDepth', subtype: 'debugDepth', parameters: {}};

/** The stage under a scale and then an offset, with the scale in its vertices or in its placements. */
function movedStageFrame(runtime, {scale = 1, offset = 0, isInVertices = false}) {
  const {anari} = context;
  const {world, slab, balls, lamp} = newStage(anari);
  const moved = point => point.map(value => value * scale + offset);
  const commit = (object, name, edit) =>
    object.setParameter(name, edit(object.getParameter(name))).commitParameters();
  for (const instance of [slab, balls]) {
    const {geometry} = instance.state.groups[0].getParameter('surface')[0].state;
    if (isInVertices) commit(geometry, 'vertex.position', all => all.map(value => value * scale));
    commit(instance, 'transform', matrices =>
      matrices.map((value, at) => {
        if (at % 4 === 3) return value;
        return at % 16 >= 12 ? value * scale + offset : value * (isInVertices ? 1 : scale);
      })
    );
  }
  commit(lamp, 'position', moved);
  commit(lamp, 'intensity', intensity => intensity * scale ** 2);
  return newFrame(anari, runtime, world, {...FRONT, position: moved(FRONT.position)});
}

const MOVES = [{scale: 1e-4, isInVertices: true}, {scale: 1e-4, offset: 6.4e6}, {scale: 1e6}];

describe.each([...ALL_RUNTIMES, DEPTHS])('$name', runtime => {
  test.each(MOVES)('the stage looks the same with %j', move =>
    expectPlainStage(movedStageFrame(runtime, move), runtime, move.scale)
  );
});

describe.each(HISTORY_RUNTIMES)('$subtype with history', runtime => {
  test.each(MOVES)('the stage looks the same with %j', move =>
    expectSameLight(movedStageFrame(runtime, move), movedStageFrame(runtime, {}), runtime)
  );
});

describe.each(RUNTIMES)('$name', runtime => {
  describeCrowds(context, runtime, {thinning: 10});
  describeOddSurfaces(context, runtime);

  test('a planet at 1e12 takes nothing from what is near, and a depth buffer says that it is clipped', async () => {
    const {anari} = context;
    const {world, ball} = newStage(anari);
    const planet = placed({at: [1e12, 0, 0], scale: [1e9, 1e9, 1e9]});
    addTo(world, 'instance', instanceOf(anari, ball, [planet]));
    await expectPlainStage(newFrame(anari, runtime, world), runtime);
    expect(context.statuses.some(({message}) => /too deep/.test(message))).toBe(
      runtime.subtype !== 'raytrace'
    );
  });

  test('10,000 coincident triangles are lit as one', () => {
    const indices = Uint32Array.from({length: 30_000}, (_, at) => SQUARE.indices[at % 6]);
    const world = newFloor(context.anari, {...SQUARE, indices});
    return expectOpenFloor(newFrame(context.anari, runtime, world, OVER_FLOOR, [4, 3]));
  });

  test('a camera inside a ball sees the lamp in there, its bounces, and no sun', async () => {
    const {anari} = context;
    const {world, lamp} = newStage(anari);
    const ball = instanceOf(anari, surfaceOf(anari, blob(8, 0), MATTE), [placed()]);
    world.setParameter('instance', ball).commitParameters();
    lamp.setParameters({position: [0, 0, 0], intensity: Math.PI}).commitParameters();
    const frame = newFrame(anari, runtime, world, lookingAt([0.2, 0.3, 0.4]));
    change(frame, 'renderer', {ambientRadiance: 0});
    const gain = {raytrace: 1 + ALBEDO, lumen: 1 / (1 - ALBEDO)}[runtime.subtype] ?? 1;
    await expectRadiance(frame, ALBEDO * gain, 0.05);
  });
});

// The depth range is all that is at stake here, and lumen has nanite's.
describe.each(RUNTIMES.filter(({subtype}) => subtype !== 'lumen'))('$name', runtime => {
  test.each([
    ['perspective', {}],
    ['orthographic', {height: 6}]
  ])('the %s camera sees a ball as well after both have strayed to 1e12', async (subtype, lens) => {
    const {anari} = context;
    const {world, slab, balls} = newStage(anari);
    const pictureAt = far => {
      balls.setParameter('transform', placed({at: [far, 0, 0]})).commitParameters();
      const camera = anari.newCamera(subtype, {position: [far, 0.25, 3], ...lens});
      return settledPictureOf(frame.setParameter('camera', camera).commitParameters());
    };
    const frame = newFrame(anari, runtime, world);
    world.setParameter('instance', [balls, slab]).commitParameters();
    const near = await pictureAt(64);
    expect(near.instanceId.data).toContain(0);
    expectSameSurfaces(await pictureAt(1e12), near);
  });
});
