import {describe, expect, test} from 'vitest';
import {torus} from '../clusters/meshes.ts';
import {useDevice} from '../support/gpu.ts';
import {placed} from '../support/shapes.ts';
import {commit, geometryOf, inspect, mapPoints, skinned, twoJoints} from './support.ts';

const TRIANGLE = {positions: [0, 0, 0, 1, 0, 0, 0, 1, 0]};
const JOINTS = {'vertex.joint': [0, 1, 1], 'vertex.weight': [1, 1, 1]};

describe('deforming objects', () => {
  const context = useDevice({portable: true});
  const newSurface = (geometry, skin) =>
    context.anari.newSurface({geometry, material: context.anari.newMaterial('matte'), skin});

  test('have the bounds of their poses, which the committed world holds', () => {
    const {anari} = context;
    const mesh = torus(12, 8);
    const rigging = twoJoints(mesh);
    const offsets = mapPoints(mesh.positions, ([x, y]) => [y, 0, x]);
    const geometry = geometryOf(anari, mesh, {...rigging, morphTargets: [{POSITION: offsets}]});
    const surface = newSurface(geometry);
    const world = anari.newWorld({surface: [surface]});
    const frame = inspect(anari).frameOf(world);
    const boxOf = positions => {
      const along = pick =>
        [0, 1, 2].map(axis =>
          expect.closeTo(pick(...positions.filter((_, at) => at % 3 === axis)), 4)
        );
      return {min: along(Math.min), max: along(Math.max)};
    };
    for (const weight of [2, -1]) {
      const matrices = [placed({at: [0, 9 * weight, 0]}), placed({turn: [weight, 1, 0]})];
      commit(geometry, {morphWeights: [weight]});
      commit(surface, {skin: {jointMatrices: matrices.flat()}});
      const morphed = mesh.positions.map((value, at) => value + weight * offsets[at]);
      expect(geometry.bounds).toEqual(boxOf(morphed));
      expect(world.bounds).toEqual(boxOf(skinned(morphed, rigging, matrices)));
      for (const axis of [0, 1, 2]) {
        expect(frame.committedWorld.bounds.min[axis]).toBeLessThanOrEqual(
          world.bounds.min[axis] + 1e-6
        );
        expect(frame.committedWorld.bounds.max[axis]).toBeGreaterThanOrEqual(
          world.bounds.max[axis] - 1e-6
        );
      }
    }
  });

  test.each([
    [8, true],
    [900, false]
  ])('new positions keep the mesh of a torus of %d segments each way: %s', (segments, isKept) => {
    const mesh = torus(segments, segments);
    const geometry = geometryOf(context.anari, mesh);
    const before = geometry.state.mesh;
    commit(geometry, {'vertex.position': mesh.positions.map(value => 2 * value)});
    expect(geometry.state.mesh === before).toBe(isKept);
  });

  test('a vertex with no weight stays where it is', () => {
    const geometry = geometryOf(context.anari, TRIANGLE, {
      'vertex.joint': [0, 0, 0],
      'vertex.weight': [0, 5, 5]
    });
    const surface = newSurface(geometry, {jointMatrices: placed({at: [1, 1, 1]})});
    expect(context.anari.newGroup({surface}).bounds).toEqual({min: [0, 0, 0], max: [2, 2, 1]});
  });

  test('a pose or a field keeps the layout, and the same values change nothing', () => {
    const {anari} = context;
    const geometry = geometryOf(anari, TRIANGLE, JOINTS);
    const surface = newSurface(geometry);
    const frame = inspect(anari).frameOf(anari.newWorld({surface: [surface]}));
    const {layout} = frame.committedWorld;
    const changesOf = (object, parameters) => {
      const {version} = frame.committedWorld;
      commit(object, parameters);
      const {topology, transforms, materials} = frame.committedWorld.changesSince(version);
      return [topology, transforms, materials];
    };
    for (const isNew of [true, false]) {
      expect(changesOf(surface, {skin: {jointMatrices: [placed(), placed()].flat()}})).toEqual([
        false,
        isNew,
        false
      ]);
      expect(changesOf(geometry, {'vertex.position': [0, 0, 0, 2, 0, 0, 0, 2, 0]})).toEqual([
        false,
        isNew,
        false
      ]);
      expect(changesOf(geometry, {'vertex.attribute3': [1, 2, 3]})).toEqual([false, false, isNew]);
    }
    expect(frame.committedWorld.layout).toBe(layout);
  });

  test.each([
    [{'vertex.joint': [0, 0, 0]}, /"vertex.weight" is required/],
    [
      {...JOINTS, 'vertex.joint': [0, 0, 0, 0]},
      /"vertex.joint" must have as many joints for each of the 3/
    ],
    [{...JOINTS, 'vertex.joint': [0, 0.5, 0]}, /"vertex.joint" must hold whole numbers.*element 1/],
    [{...JOINTS, 'vertex.weight': [1, Number.NaN, 1]}, /"vertex.weight" must be finite/],
    [
      {morphTargets: [{position: [0, 0, 0]}]},
      /"morphTargets" must be a list of objects with the keys POSITION/
    ],
    [
      {morphTargets: [{POSITION: [0, 0, 0]}]},
      /"morphTargets\[0\].POSITION" must have 3 numbers for each of the 3/
    ],
    [
      {morphTargets: [{}], morphWeights: [1, 1]},
      /"morphWeights" must be a finite number for each of the 1/
    ],
    [{'primitive.attribute2': [1, 2, 3, 4, 5]}, /"primitive.attribute2" must have 1 or 2 or 3 or 4/]
  ])('a geometry refuses %j', (parameters, message) => {
    expect(() => geometryOf(context.anari, TRIANGLE, parameters)).toThrow(message);
  });

  test('a skin must fit its geometry', () => {
    const {anari, statuses} = context;
    const geometry = geometryOf(anari, TRIANGLE, JOINTS);
    expect(() => newSurface(geometry, {jointMatrices: placed()})).toThrow(
      /for each of the 2 joints/
    );
    expect(() => newSurface(geometry, {jointMatrices: Array(32).fill(1)})).toThrow(
      /"skin.jointMatrices" must be affine/
    );
    expect(() => newSurface(geometry, placed())).toThrow(/an object with "jointMatrices"/);
    newSurface(geometryOf(anari, TRIANGLE), {jointMatrices: placed()});
    expect(statuses.map(({message}) => message)).toEqual([
      expect.stringMatching(/"skin" does nothing/)
    ]);
  });
});
