// Meshes large enough to be built in several chunks.

import {buildClusters, selectCut} from 'lumanari/clusters';
import {expect, test} from 'vitest';
import {StagedBuild} from '../../src/clusters/build.ts';
import {checkFullDetail, checkStructure, checkWatertight, cutAtLevel} from './invariants.ts';
import {meshOf, sheet, shuffled, soup, texturedTorus, torus, unwelded} from './meshes.ts';

const HERE = {workers: 0};

test.each([
  ['a textured mesh', () => texturedTorus(300, 170)],
  ['an unwelded mesh in random order', () => shuffled(unwelded(torus(200, 130)), 1)]
])('%s has no crack where chunks met', async (_, make) => {
  const source = make();
  const mesh = await buildClusters(source, HERE);
  checkStructure(mesh);
  checkFullDetail(mesh, source);
  checkWatertight(mesh, 1, 2);
});

test('a mesh of several stages has full clusters, halving levels, no crack and local pages', async () => {
  const mesh = await buildClusters(torus(1000, 420), HERE);
  let finer = mesh.triangleCount;
  for (let level = 1; level <= 8; level++) {
    const cut = cutAtLevel(mesh, level);
    const count = cut.reduce((sum, record) => sum + record.count, 0);
    expect(count / finer).toBeLessThan(0.55);
    expect(count / cut.length).toBeGreaterThan(110);
    finer = count;
  }
  // The tube's bumps are 0.05 high, and a border that stayed locked would cost far more.
  const coarse = selectCut(mesh, ({error, step}) => error * step > 0.01);
  expect(coarse.reduce((sum, record) => sum + record.count, 0)).toBeLessThan(4000);
  checkWatertight(mesh, 2, 1);

  const needed = new Set([mesh.pages.length - 1]);
  for (const page of needed) for (const other of mesh.dependencies[page]) needed.add(other);
  expect(needed.size).toBeLessThan(mesh.pages.length / 3);
});

test.each([
  ['a soup in which every vertex is on a border', () => soup(60_000, 1, 2000)],
  [
    'coincident triangles, which no plane divides',
    () =>
      meshOf(
        [0, 0, 0, 1, 0, 0, 0, 1, 0],
        Array.from({length: 180_000}, (_, at) => at % 3)
      )
  ]
])('%s still ends in a root', async (_, make) => {
  const source = make();
  const mesh = await buildClusters(source, HERE);
  checkStructure(mesh);
  checkFullDetail(mesh, source);
});

test('a large mesh of slivers is not taken for a scan, whose grid would collapse them', async () => {
  const {mesh: band} = sheet(50_000, 1, (u, v) => [Math.cos(6 * u), v, Math.sin(6 * u)]);
  expect((await buildClusters(band, HERE)).triangleCount).toBe(100_000);
});

test('a large mesh that the grid collapses has no pages', async () => {
  const mesh = await buildClusters(torus(200, 130), {...HERE, positionPrecision: 100});
  expect(mesh).toMatchObject({pages: [], triangleCount: 0});
});

test('no step of the calling thread reads more of a mesh than one chunk holds', () => {
  let reads = 0;
  const counted = array =>
    new Proxy(array, {
      get(target, key) {
        reads++;
        return target[key];
      }
    });
  const {positions, indices} = torus(600, 300);
  const most = steps => {
    for (let step = steps.next(); ; step = steps.next()) {
      // A chunk has about 100,000 indices and 50,000 coordinates; the mesh has eleven times that.
      expect(reads).toBeLessThan(200_000);
      reads = 0;
      if (step.done) return step.value;
    }
  };
  const build = most(
    StagedBuild.begin({positions: counted(positions), indices: counted(indices)}, {})
  );
  expect(build.chunkCount).toBe(11);
  most(build.gather(5));
});
