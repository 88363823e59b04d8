import {describe, expect, test} from 'vitest';
import {torus} from '../clusters/meshes.ts';
import {closeTo} from '../support/close-to.ts';
import {useDevice} from '../support/gpu.ts';
import {instanceOf, surfaceOf} from '../support/scenes.ts';
import {cube, placed} from '../support/shapes.ts';
import {commit, geometryOf, inspect, twoJoints} from './support.ts';

const STILL = [0, 0, 0];
const along = (...places) => places.map(x => placed({at: [x, 0, 0]}));

describe('motion', () => {
  const context = useDevice({portable: true});

  function stage(surface = surfaceOf(context.anari, cube()), transforms = along(0, 10, 20)) {
    const inspector = inspect(context.anari);
    const instance = instanceOf(context.anari, surface, transforms);
    const world = context.anari.newWorld({instance: [instance]});
    const frame = inspector.frameOf(world);
    const displacements = async (of = frame) =>
      (await inspector.firstCorners(of)).map(({displacement}) => displacement);
    const move = transforms => commit(instance, {transform: Float64Array.from(transforms.flat())});
    return {inspector, instance, world, frame, displacements, move};
  }

  /** Each point's displacement leads to where the frame last had it. */
  async function expectToLeadBack({inspector, frame}, change) {
    const before = await inspector.firstCorners(frame);
    change();
    const after = await inspector.firstCorners(frame);
    for (const [at, {position, displacement}] of after.entries()) {
      expect(position).not.toEqual(closeTo(before[at].position, 3));
      expect(position.map((value, axis) => value + displacement[axis])).toEqual(
        closeTo(before[at].position, 3)
      );
    }
    for (const {displacement} of await inspector.firstCorners(frame))
      expect(displacement).toEqual(STILL);
  }

  test('only what moved has any, and only until it stops', async () => {
    const {displacements, move} = stage();
    expect(await displacements()).toEqual([STILL, STILL, STILL]);
    move(along(1, 10, 23));
    expect(await displacements()).toEqual([[-1, 0, 0], STILL, [-3, 0, 0]]);
    expect(await displacements()).toEqual([STILL, STILL, STILL]);
  });

  test('each frame measures from its own last render, however long ago', async () => {
    const {inspector, world, frame, displacements, move} = stage(undefined, along(0));
    const idle = inspector.frameOf(world);
    idle.render();
    for (let step = 0; step <= 50; step++) {
      move(along(step));
      frame.render();
    }
    move(along(52));
    expect(await displacements(idle)).toEqual([[-52, 0, 0]]);
    expect(await displacements(frame)).toEqual([[-2, 0, 0]]);
  });

  test('many scattered placements move together', async () => {
    const places = Array.from({length: 200}, (_, at) => 10 * at);
    const {inspector, frame, move} = stage(undefined, along(...places));
    const before = await inspector.firstCorners(frame);
    const shiftOf = at => (at > 150 || at % 3 > 0 ? at : 0);
    move(along(...places.map((x, at) => x + shiftOf(at))));
    for (const [at, {position, displacement}] of (await inspector.firstCorners(frame)).entries()) {
      expect(position[0] - before[at].position[0]).toBeCloseTo(shiftOf(at), 3);
      expect(-displacement[0]).toBeCloseTo(shiftOf(at), 3);
    }
  });

  test('a small move far from the origin is exact', async () => {
    const {displacements, move} = stage(undefined, along(6.4e6));
    await displacements();
    move(along(6.4e6 + 0.002));
    expect((await displacements())[0][0]).toBeCloseTo(-0.002, 6);
  });

  test('placements are followed through a new layout', async () => {
    const {instance, world, displacements, move} = stage();
    await displacements();
    move(along(0, 12, 20, 30));
    commit(world, {
      instance: [instanceOf(context.anari, surfaceOf(context.anari, cube()), along(5)), instance]
    });
    expect(await displacements()).toEqual([STILL, STILL, [-2, 0, 0], STILL, STILL]);
  });

  test('of spheres in a list', async () => {
    const {anari} = context;
    const geometry = anari.newGeometry('sphere', {
      'vertex.position': [0, 0, 0, 3, 0, 0],
      segments: 6
    });
    const staged = stage(anari.newSurface({geometry, material: anari.newMaterial('matte')}));
    await expectToLeadBack(staged, () =>
      commit(geometry, {'vertex.position': [0, 1, 0, 3, 0, 2], radius: 2})
    );
  });

  test('of a skin whose placement turns as well', async () => {
    const {anari} = context;
    const mesh = torus(12, 8);
    const skin = at => ({jointMatrices: [placed({at}), placed({at, turn: [at[0], 0, 0]})].flat()});
    const surface = anari.newSurface({
      geometry: geometryOf(anari, mesh, twoJoints(mesh)),
      material: anari.newMaterial('matte'),
      skin: skin([0, 0, 0])
    });
    const staged = stage(surface, [placed({scale: [2, 1, 1]})]);
    await expectToLeadBack(staged, () => commit(surface, {skin: skin([1, 0, 0])}));
    await expectToLeadBack(staged, () => {
      commit(surface, {skin: skin([100, 2, 0])});
      staged.move([placed({turn: [0, 1, 0]})]);
    });
  });

  test('of new positions, from their first change', async () => {
    const mesh = torus(12, 8);
    const surface = surfaceOf(context.anari, mesh);
    const staged = stage(surface);
    for (const shift of [1, 3]) {
      const positions = mesh.positions.map(value => value + shift);
      await expectToLeadBack(staged, () =>
        commit(surface.state.geometry, {'vertex.position': positions})
      );
    }
  });

  test('a watch has boxes where things were and are', async () => {
    const {inspector, instance, world, frame, move} = stage();
    frame.render();
    const watch = inspector.scene.world.watch();
    const centers = (most = 10) => {
      frame.render();
      return watch.takeBoxes(most).map(({min, max}) => (min[0] + max[0]) / 2);
    };
    expect(centers()).toEqual([]);
    move(along(0, 11, 20));
    frame.render();
    move(along(0, 12, 20));
    expect(centers()).toEqual([10, 12]);
    commit(instance, {visible: [1, 1, 0]});
    expect(centers()).toEqual([20]);
    const [surface] = instance.state.groups[0].state.surface;
    commit(surface.state.geometry, {'vertex.position': cube().positions.map(value => value + 1)});
    expect(centers()).toEqual([0, 1, 12, 13]);
    commit(world, {instance: []});
    expect(centers(1)).toEqual([7]);
  });
});
