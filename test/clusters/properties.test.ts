import fc from 'fast-check';
import {buildClusters, decodeCluster} from 'lumanari/clusters';
import {expect, test} from 'vitest';
import {
  checkFullDetail,
  checkStructure,
  checkWatertight,
  cutAtLevel,
  digestOf
} from './invariants.ts';
import {
  flatShaded,
  merged,
  moved,
  scatteredTetrahedra,
  shuffled,
  soup,
  terrain,
  texturedTorus,
  torus,
  unwelded
} from './meshes.ts';

const HERE = {workers: 0};
const seeds = fc.nat();
const between = (min: number, max: number) => fc.noBias(fc.integer({min, max}));

const tori = fc.tuple(between(3, 90), between(3, 50));
const closedMeshes = fc.oneof(
  tori.map(size => torus(...size)),
  tori.map(size => texturedTorus(...size)),
  tori.map(size => flatShaded(torus(...size))),
  fc.tuple(tori, seeds).map(([size, seed]) => shuffled(unwelded(torus(...size)), seed)),
  fc.tuple(tori, tori).map(([a, b]) => merged([torus(...a), moved(torus(...b), 0.3, [1, 0, 0])]))
);
const anyMeshes = fc.oneof(
  closedMeshes,
  fc.tuple(between(1, 60), seeds).map(values => terrain(...values)),
  fc.tuple(between(1, 900), seeds).map(values => scatteredTetrahedra(...values)),
  fc.tuple(between(1, 2000), seeds).map(values => soup(...values)),
  fc.tuple(between(20, 4000), seeds, between(4, 500)).map(values => soup(...values))
);

test('any mesh gives a well-formed DAG with all of its triangles', async () => {
  const property = fc.asyncProperty(anyMeshes, async source => {
    const mesh = await buildClusters(source, HERE);
    checkStructure(mesh);
    checkFullDetail(mesh, source);
  });
  await fc.assert(property, {seed: 1, numRuns: 30, endOnFailure: true});
});

test('every cut of a closed mesh is watertight', async () => {
  const property = fc.asyncProperty(closedMeshes, seeds, async (source, seed) => {
    checkWatertight(await buildClusters(source, HERE), seed, 2);
  });
  await fc.assert(property, {seed: 2, numRuns: 15, endOnFailure: true});
});

test('the same input gives the same bytes, and is left as it was', async () => {
  const property = fc.asyncProperty(anyMeshes, async source => {
    const copy = structuredClone(source);
    const first = await buildClusters(source, HERE);
    await buildClusters(torus(9, 9), HERE);
    expect(digestOf(await buildClusters(copy, HERE))).toBe(digestOf(first));
    expect(digestOf(await buildClusters(source, HERE))).toBe(digestOf(first));
  });
  await fc.assert(property, {seed: 3, numRuns: 8, endOnFailure: true});
});

test('attributes survive on every level', async () => {
  const unit = (vector: number[]) => vector.map(value => value / Math.hypot(...vector));
  const attributes = {
    normals: {tolerance: 3e-3, at: ([x, y, z]) => unit([x, y, z])},
    tangents: {tolerance: 3e-3, at: ([x, y]) => [...unit([-y, x, 0.1]), x > 0 ? 1 : -1]},
    uv0: {tolerance: 2 ** -16, at: ([x, y]) => [x, y]},
    uv1: {tolerance: 2 ** -16, at: ([x, , z]) => [40 * z, x - 7]},
    colors: {tolerance: 2e-3, at: ([x, y, z]) => [x * x, y * y, z * z, 0.5]}
  };
  const property = fc.asyncProperty(tori, async size => {
    const source = torus(...size);
    const points = Array.from({length: source.positions.length / 3}, (_, vertex) => [
      ...source.positions.subarray(vertex * 3, vertex * 3 + 3)
    ]);
    for (const [name, {at}] of Object.entries(attributes)) {
      source[name] = Float32Array.from(points.flatMap(at));
    }
    const mesh = await buildClusters(source, {...HERE, vertexIds: true});
    checkStructure(mesh);
    for (let level = 0; level < mesh.levelCount; level++) {
      for (const record of cutAtLevel(mesh, level)) {
        const cluster = decodeCluster(mesh, record);
        expect(Math.max(...cluster.primitiveIds)).toBeLessThan(source.indices.length / 3);
        for (const [name, {tolerance, at}] of Object.entries(attributes)) {
          const wanted = [...cluster.vertexIds].flatMap(vertex => at(points[vertex]));
          const errors = wanted.map((value, index) => Math.abs(value - cluster[name][index]));
          expect(Math.max(...errors), name).toBeLessThan(tolerance);
        }
      }
    }
  });
  await fc.assert(property, {seed: 4, numRuns: 5, endOnFailure: true});
});
