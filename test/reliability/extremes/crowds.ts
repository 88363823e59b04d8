// Scenes with very many of one thing, and extremes that need shaders of their own.

import {expect, test} from 'vitest';
import {differenceOf} from '../../../bench/harness/difference.ts';
import {change, instanceOf, lookingAt, surfaceOf} from '../../support/scenes.ts';
import {placed} from '../../support/shapes.ts';
import {expectSameSurfaces, settledPictureOf} from '../life/pictures.ts';
import {newFrame, newStage} from '../life/stage.ts';
import {
  ALBEDO,
  addTo,
  expectOpenFloor,
  expectPlainStage,
  expectRadiance,
  MATTE,
  newFloor,
  newSunlitWorld,
  OVER_FLOOR,
  SQUARE
} from './answers.ts';

/** The two triangles of a square of the floor. Its side is a power of two, so neighbours meet exactly. */
function tileAt(x: number, z: number, side: number): number[] {
  return Array.from(SQUARE.indices).flatMap(corner => {
    const [right, , front] = SQUARE.positions.subarray(3 * corner);
    return [(x + (right + 1) / 2) * side, 0, (z + (front + 1) / 2) * side];
  });
}

function tilesOf(across: number, along: number, [left, back]: number[], side: number) {
  return Array.from({length: across * along}, (_, at) =>
    tileAt(left + (at % across), back + Math.floor(at / across), side)
  );
}

function spheresOf(anari, positions, radius: number) {
  const geometry = anari.newGeometry('sphere', {'vertex.position': positions, radius});
  const surface = anari.newSurface({geometry, material: anari.newMaterial('matte', MATTE)});
  return instanceOf(anari, surface, [placed()]);
}

/** A square of spheres a unit apart, whose last one is at the origin. */
function sphereField(anari, side: number) {
  const positions = new Float32Array(3 * side ** 2);
  for (let at = 0; at < side ** 2; at++)
    positions.set([(at % side) + 1 - side, 0, Math.floor(at / side) + 1 - side], 3 * at);
  return newSunlitWorld(anari, spheresOf(anari, positions, 0.45));
}

/** @param thinning Divides how many there are each way. */
export function describeCrowds(context, runtime, {thinning}) {
  const [tileRows, meshRows, sphereRows] = [1024, 100, 1000].map(
    rows => 2 * Math.round(rows / thinning / 2)
  );

  test(`one huge triangle and ${tileRows ** 2} tiny ones make one floor`, () => {
    const huge = [0, 0, -1000, 0, 0, 1000, 1000, 0, 0];
    const half = tileRows / 2;
    const tiny = tilesOf(half, tileRows, [-half, -half], 1 / half);
    const positions = Float32Array.from([...tiny, huge].flat());
    const world = newFloor(context.anari, {positions});
    return expectOpenFloor(newFrame(context.anari, runtime, world, OVER_FLOOR));
  });

  test(`${2 * meshRows ** 2} distinct meshes make one floor`, () => {
    const {anari} = context;
    const material = anari.newMaterial('matte', MATTE);
    const surface = tilesOf(2 * meshRows, meshRows, [-meshRows, -meshRows / 2], thinning / 64).map(
      positions =>
        anari.newSurface({
          geometry: anari.newGeometry('triangle', {'vertex.position': positions}),
          material
        })
    );
    const world = newSunlitWorld(anari, anari.newInstance({group: anari.newGroup({surface})}));
    return expectOpenFloor(newFrame(anari, runtime, world, OVER_FLOOR));
  });

  test(`the corner of ${sphereRows ** 2} spheres looks as that of 400`, async () => {
    const {anari} = context;
    // Off the rows, whose outlines would pass exactly through pixel centres, where front and back tie.
    const view = {...lookingAt([-2.1, 4, -1], [-2, 0, -2]), fovy: 0.8};
    const few = await settledPictureOf(
      newFrame(anari, runtime, sphereField(anari, 20), view, [25, 25])
    );
    const frame = newFrame(anari, runtime, sphereField(anari, sphereRows), view, [25, 25]);
    const many = await settledPictureOf(frame);
    expectSameSurfaces(many, few);
    expect(differenceOf(many.radiance, few.radiance, {cells: 4}).error).toBeLessThan(0.04);
    expect(await frame.pick(12, 12)).toMatchObject({
      primitiveId: (sphereRows - 3) * (sphereRows + 1)
    });
  });
}

export function describeOddSurfaces(context, runtime) {
  test('spheres at NaN, 1e15 and 1e38 change nothing', () => {
    const {anari} = context;
    const {world} = newStage(anari);
    const inSlab = [0, -0.3, 0];
    const positions = [inSlab, ...[Number.NaN, 1e15, 1e38].map(far => [far, 0, 0])];
    addTo(world, 'instance', spheresOf(anari, positions, 0.1));
    return expectPlainStage(newFrame(anari, runtime, world), runtime);
  });

  test.each([{scale: [1, -1, 1]}, {scale: [-1, 1, 1], turn: [Math.PI, 0, 0]}])(
    'a one-sided emitter that is mirrored by %j shines from its front',
    async mirror => {
      const {anari} = context;
      const world = newSunlitWorld(anari, [
        instanceOf(anari, surfaceOf(anari, SQUARE, MATTE), [placed()])
      ]);
      const panel = surfaceOf(anari, SQUARE, {
        color: [0, 0, 0],
        emissive: [1, 1, 1],
        doubleSided: false
      });
      addTo(world, 'instance', instanceOf(anari, panel, [placed({at: [0, 1, 0], ...mirror})]));
      world.getParameter('light')[0].setParameter('irradiance', 0).commitParameters();
      const view = {position: [0, 0.5, 0], direction: [0, 1, 0], up: [1, 0, 0], fovy: 0.2};
      const frame = newFrame(anari, runtime, world, view);
      change(frame, 'renderer', {ambientRadiance: 0});
      await expectRadiance(frame, 1);
      if (!['lumen', 'raytrace'].includes(runtime.subtype)) return;

      // The form factor of a square, from half its side below its centre.
      const formFactor = (4 / Math.PI) * Math.SQRT1_2 * Math.atan(Math.SQRT1_2);
      change(frame, 'camera', {direction: [0, -1, 0]});
      // Emitters are sampled at random, and a frame has few pixels.
      await frame.settle({frames: 32});
      await expectRadiance(frame, ALBEDO * formFactor, 0.05);
    }
  );
}
