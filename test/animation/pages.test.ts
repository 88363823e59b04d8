// Reads deformed pages back from the GPU, and holds them to all that is asked of built ones.

import {decodeCluster, readRoot, selectCut} from 'lumanari/clusters';
import {describe, expect, test} from 'vitest';
import {checkStructure, checkWatertight, cutAtLevel} from '../clusters/invariants.ts';
import {
  merged,
  moved,
  randomNumbers,
  scatteredTetrahedra,
  sheet,
  torus,
  unwelded
} from '../clusters/meshes.ts';
import {useDevice} from '../support/gpu.ts';
import {distance} from '../support/numbers.ts';
import {placed} from '../support/shapes.ts';
import {commit, geometryOf, inspect, mapPoints, skinned, twoJoints, vertexOf} from './support.ts';

const ring = torus(60, 30);
const twist = ([x, y, z]) => [
  x,
  y * Math.cos(x) - z * Math.sin(x),
  y * Math.sin(x) + z * Math.cos(x)
];

/** Full detail has each triangle once, and each of its corners where `positions` has one. */
function expectVertices(mesh, {indices}, positions) {
  const seen = new Set();
  let worst = 0;
  for (const record of cutAtLevel(mesh, 0)) {
    const cluster = decodeCluster(mesh, record);
    for (const [at, local] of cluster.indices.entries()) {
      const triangle = cluster.primitiveIds[Math.floor(at / 3)];
      const gaps = [0, 1, 2].map(corner =>
        distance(
          vertexOf(cluster.positions, local),
          vertexOf(positions, indices[triangle * 3 + corner])
        )
      );
      worst = Math.max(worst, Math.min(...gaps));
      seen.add(triangle);
    }
  }
  expect(seen.size).toBe(indices.length / 3);
  expect(worst / mesh.step).toBeLessThan(8);
}

describe('deformed pages', () => {
  const context = useDevice({portable: true});

  function stage(mesh, more = {}, skin = undefined) {
    const {anari} = context;
    const inspector = inspect(anari);
    const geometry = geometryOf(anari, mesh, more);
    const surface = anari.newSurface({geometry, material: anari.newMaterial('matte'), skin});
    const world = anari.newWorld({surface: [surface]});
    const frame = inspector.frameOf(world);
    const pages = async () => {
      // Lets the next small build happen on the spot.
      await null;
      while (frame.render().pendingGeometryCount) await inspector.scenes.builds.finish();
      return inspector.pagesOf();
    };
    return {inspector, geometry, surface, world, frame, pages};
  }

  test.each([
    ['twisted', twist],
    ['grown and far away', point => twist(point).map(value => value * 1e5 + 3e8)],
    ['shrunk', point => twist(point).map(value => value * 1e-6)]
  ])('a mesh that is %s stays nested and watertight, with no build', async (_, move) => {
    const {inspector, geometry, pages} = stage(ring);
    const {dependencies} = await pages();
    const positions = mapPoints(ring.positions, move);
    commit(geometry, {'vertex.position': positions});
    const mesh = await pages();
    expect(mesh.dependencies).toBe(dependencies);
    expect(inspector.scene.surfaces.meshes[0].deformationVersion).toBe(1);
    expectVertices(mesh, ring, positions);
    checkStructure(mesh, Infinity);
    checkWatertight(mesh, 1, 1);
  });

  test("the host's widened pages are a sound rest pose", async () => {
    const {inspector, geometry, pages} = stage(ring);
    await pages();
    commit(geometry, {'vertex.position': mapPoints(ring.positions, twist)});
    await pages();
    const {clusters} = inspector.scene.surfaces.meshes[0];
    expectVertices(clusters, ring, ring.positions);
    checkStructure(clusters, Infinity);
  });

  test('a rigid pose keeps the errors of the rest pose', async () => {
    const {geometry, pages} = stage(ring);
    const trianglesOf = (mesh, error) =>
      selectCut(mesh, record => record.error * record.step > error).reduce(
        (sum, {count}) => sum + count,
        0
      );
    const rest = await pages();
    commit(geometry, {
      'vertex.position': mapPoints(ring.positions, ([x, y, z]) => [2 * y + 5, -2 * x, 2 * z])
    });
    const posed = await pages();
    for (const error of [0.02, 0.05, 0.1]) {
      expect(trianglesOf(rest, error)).toBeLessThan(ring.indices.length / 3);
      expect(trianglesOf(posed, 2 * error * 1.01)).toBeLessThanOrEqual(trianglesOf(rest, error));
      expect(trianglesOf(posed, 2 * error * 0.99)).toBeGreaterThanOrEqual(trianglesOf(rest, error));
    }
  });

  test('one vertex that leaves a flat sheet raises the error to its height', async () => {
    const {mesh} = sheet(40, 40, (u, v) => [u, v, 0]);
    const {geometry, pages} = stage(mesh);
    await pages();
    for (const spike of [333, 820, 1201]) {
      commit(geometry, {
        'vertex.position': mapPoints(mesh.positions, ([x, y], at) => [x, y, at === spike ? 0.2 : 0])
      });
      const posed = await pages();
      const cut = selectCut(posed, ({error, step}) => error * step > 0.1);
      expect(
        Math.max(...cut.map(({boxMax}) => posed.origin[2] + boxMax[2] * posed.step))
      ).toBeCloseTo(0.2, 4);
    }
  });

  test('vertices that coincide at rest may part', async () => {
    const soup = unwelded(torus(16, 10));
    const {geometry, pages} = stage(soup);
    await pages();
    for (const spread of [0.3, 0.6]) {
      const positions = mapPoints(soup.positions, ([x, y, z], at) => [
        x,
        y,
        z + spread * Math.sin(Math.floor(at / 3))
      ]);
      commit(geometry, {'vertex.position': positions});
      expectVertices(await pages(), soup, positions);
    }
  });

  test('triangles with no area at rest open under a morph target', async () => {
    const small = torus(12, 8);
    const closed = {...small, positions: small.positions.map(() => 0)};
    const {pages} = stage(closed, {morphTargets: [{POSITION: small.positions}], morphWeights: [1]});
    expectVertices(await pages(), small, small.positions);
  });

  test('identical parts in one place follow their own joints', async () => {
    const part = torus(24, 12);
    const both = merged([part, part]);
    const count = part.positions.length / 3;
    const rigging = {
      'vertex.joint': Array.from({length: 8 * count}, (_, at) => Number(at >= 4 * count)),
      'vertex.weight': Array(8 * count).fill(0.25)
    };
    const matrices = [placed({at: [-2, 0, 0]}), placed({at: [2, 0, 0], turn: [1, 0, 0]})];
    const mesh = await stage(both, rigging, {jointMatrices: matrices.flat()}).pages();
    expectVertices(mesh, both, skinned(both.positions, rigging, matrices));
    checkStructure(mesh, Infinity);
  });

  test('coarse levels keep the coverage that they were given', async () => {
    const dust = scatteredTetrahedra(400);
    const {geometry, pages} = stage(dust);
    const rest = await pages();
    commit(geometry, {'vertex.position': dust.positions.map(value => value + 1)});
    const posed = await pages();
    for (let level = 1; level <= readRoot(rest).root.level; level++) {
      const [before, after] = [rest, posed].map(mesh =>
        cutAtLevel(mesh, level).flatMap(record => [...decodeCluster(mesh, record).positions])
      );
      expect(Math.max(...before.map((value, at) => Math.abs(value + 1 - after[at])))).toBeLessThan(
        1e-4
      );
    }
  });

  test('pages that arrive later get the pose', async () => {
    const rigging = twoJoints(ring);
    const matrices = [placed(), placed({turn: [1, 0, 0.3]})];
    const {inspector, pages} = stage(ring, rigging, {jointMatrices: matrices.flat()});
    inspector.geometryBudgetBytes = 20_000;
    await pages();
    expect(inspector.scenes.streamer.pool.missingCount).toBeGreaterThan(0);
    inspector.geometryBudgetBytes = 1 << 24;
    const mesh = await pages();
    expectVertices(mesh, ring, skinned(ring.positions, rigging, matrices));
    checkWatertight(mesh, 2, 1);
  });

  test('rigs and poses count towards the budget, and a new pose evicts nothing', async () => {
    const rigging = twoJoints(ring);
    const pose = turn => ({jointMatrices: [placed(), placed({turn: [turn, 0, 0]})].flat()});
    const {inspector, surface, pages} = stage(ring, rigging, pose(0));
    await pages();
    const {deformer, streamer} = inspector.scenes;
    const tableBytes = deformer.usedBytes;
    expect(tableBytes).toBeGreaterThan(ring.positions.byteLength);
    expect(inspector.scenes.geometryBytes).toBe(streamer.pool.heap.usedBytes + tableBytes);

    inspector.geometryBudgetBytes = inspector.scenes.geometryBytes - 1;
    const versions = [];
    for (let turn = 1; turn < 6; turn++) {
      commit(surface, pose(turn / 10));
      await pages();
      expect(inspector.scenes.geometryBytes).toBeLessThanOrEqual(inspector.geometryBudgetBytes);
      versions.push(streamer.pool.version);
    }
    expect(streamer.pool.missingCount).toBeGreaterThan(0);
    expect(new Set(versions.slice(1)).size).toBe(1);
  });

  test.each([1, 2, 3])(
    'any run of commits leaves the right poses and nothing else, seed %i',
    async seed => {
      const {anari} = context;
      const random = randomNumbers(seed);
      const pick = list => list[Math.floor(random() * list.length)];
      const inspector = inspect(anari);
      const material = anari.newMaterial('matte');
      const models = [false, true].map(isRigged => ({
        isRigged,
        mesh: undefined,
        geometry: geometryOf(anari, torus(3, 3))
      }));
      const reshape = (model, mesh) => {
        model.mesh = mesh;
        model.geometry.unsetParameter('vertex.color');
        commit(model.geometry, {
          'vertex.position': mesh.positions,
          'primitive.index': mesh.indices,
          ...(model.isRigged && twoJoints(mesh))
        });
      };
      for (const model of models) reshape(model, torus(6, 4));
      const actors = [0, 1, 1].map(at => ({
        model: models[at],
        matrices: [placed(), placed()],
        surface: anari.newSurface({geometry: models[at].geometry, material})
      }));
      const group = anari.newGroup();
      const instance = anari.newInstance({group});
      const world = anari.newWorld();
      const [frame, other] = [inspector.frameOf(world), inspector.frameOf(world)];
      frame.render();
      const used = () => [
        inspector.scenes.heap.usedBytes,
        inspector.scenes.streamer.pool.heap.usedBytes
      ];
      const empty = used();

      const some = () => actors.filter(() => random() < 0.7).map(({surface}) => surface);
      const moves = [
        () => commit(world, {surface: some(), instance: pick([[], [instance]])}),
        () => commit(group, {surface: some()}),
        () =>
          commit(instance, {
            transform: placed({at: [random(), 0, 0]}),
            color: pick([null, [random(), 0, 0]])
          }),
        ({model}) => reshape(model, torus(pick([6, 7]), 4)),
        ({model}) => reshape(model, moved(model.mesh, 0.5 + random(), [20 * random(), 0, 0])),
        ({model}) =>
          commit(model.geometry, {'vertex.color': pick([null, model.mesh.positions.map(random)])}),
        ({surface}) => commit(surface, {visible: random() < 0.8}),
        actor => {
          actor.model = pick(models);
          commit(actor.surface, {geometry: actor.model.geometry});
        },
        actor => {
          actor.matrices = [placed({at: [0, 30 * random(), 0]}), placed({turn: [random(), 0, 0]})];
          commit(actor.surface, {skin: {jointMatrices: actor.matrices.flat()}});
        },
        () => other.render()
      ];
      for (let step = 0; step < 40; step++) {
        for (let move = 0; move < 3; move++) pick(moves)(pick(actors));
        frame.render();
        for (const [slot, {surface}] of inspector.scene.world.layout.surfaces.entries()) {
          const {
            model: {mesh, isRigged},
            matrices
          } = actors.find(actor => actor.surface === surface);
          const positions = isRigged
            ? skinned(mesh.positions, twoJoints(mesh), matrices)
            : mesh.positions;
          expectVertices(await inspector.pagesOf(slot), mesh, positions);
        }
      }
      commit(world, {surface: [], instance: []});
      other.destroy();
      frame.render();
      expect(used()).toEqual(empty);
    }
  );

  test('an animation uploads its pose alone, and leaves nothing behind', async () => {
    const morphTargets = [{POSITION: ring.positions}, {POSITION: mapPoints(ring.positions, twist)}];
    const skin = step => ({jointMatrices: [placed(), placed({turn: [step, 0, 0]})].flat()});
    const {inspector, geometry, surface, world, frame, pages} = stage(
      ring,
      {...twoJoints(ring), morphTargets},
      skin(0)
    );
    commit(world, {surface: []});
    frame.render();
    const {heap, streamer} = inspector.scenes;
    const used = () => [heap.usedBytes, streamer.pool.heap.usedBytes];
    const empty = used();
    commit(world, {surface: [surface]});
    await pages();

    const sizes = [];
    for (let step = 1; step < 6; step++) {
      const before = inspector.gpu.uploads.byteCount;
      commit(surface, {skin: skin(step)});
      commit(geometry, {morphWeights: [step % 2, step / 10]});
      frame.render();
      expect(inspector.gpu.uploads.byteCount - before).toBeLessThan(1024);
      sizes.push(heap.usedBytes);
    }
    expect(sizes[4]).toBe(sizes[2]);
    const {shapeVersion} = inspector.scene.surfaces;
    frame.render();
    expect(inspector.scene.surfaces.shapeVersion).toBe(shapeVersion);

    commit(geometry, {'vertex.attribute2': ring.positions});
    frame.render();
    commit(world, {surface: []});
    frame.render();
    expect(used()).toEqual(empty);
  });
});
