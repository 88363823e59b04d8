import {buildClusters, decodeCluster, readRoot} from 'lumanari/clusters';
import {expect, test} from 'vitest';
import {checkFullDetail, checkStructure} from './invariants.ts';
import {
  flatShaded,
  merged,
  meshOf,
  moved,
  randomNumbers,
  scatteredTetrahedra,
  sheet,
  soup,
  terrain,
  texturedTorus,
  torus,
  unwelded
} from './meshes.ts';

const HERE = {workers: 0};
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

function islandPerTriangle() {
  const mesh = unwelded(torus(50, 30));
  const uv0 = Float32Array.from({length: mesh.indices.length * 2}, randomNumbers(1));
  return {...mesh, uv0};
}

function scanWithHoles() {
  const {positions, indices} = terrain(50);
  const random = randomNumbers(2);
  const isKept = Array.from({length: indices.length / 3}, () => random() < 0.8);
  return {positions, indices: indices.filter((_, corner) => isKept[Math.floor(corner / 3)])};
}

function finsOnOneSpine() {
  const fin = (angle: number) =>
    sheet(12, 30, (u, v) => [u * Math.cos(angle), v, u * Math.sin(angle)]).mesh;
  return merged([0, 1, 2, 3, 4, 5].map(fin));
}

const MESHES = {
  'a flat-shaded export': () => flatShaded(torus(50, 30)),
  'an unwelded export': () => unwelded(torus(50, 30)),
  'UV seams': () => texturedTorus(50, 30),
  'a UV island for each triangle': islandPerTriangle,
  'an open scan with holes': scanWithHoles,
  'non-manifold edges': finsOnOneSpine,
  'a surface with both of its sides': () => {
    const front = terrain(30);
    return merged([front, {...front, indices: front.indices.toReversed()}]);
  },
  'degenerate triangles among sound ones': () =>
    merged([
      torus(30, 20),
      meshOf(TRIANGLE, [0, 0, 0, 0, 1, 1]),
      meshOf([0, 0, 0, 1, 1, 1, 2, 2, 2])
    ]),
  'triangles that all lie on one line': () => sheet(300, 2, (u, v) => [u + 2 * v, 0, 0]).mesh,
  '10,000 coincident triangles': () =>
    meshOf(
      TRIANGLE,
      Array.from({length: 30_000}, (_, corner) => corner % 3)
    ),
  'a fan of 4,000 triangles': () =>
    sheet(4000, 1, (u, v) => [v * Math.cos(6 * u), v, v * Math.sin(6 * u)]).mesh,
  'many small parts': () => scatteredTetrahedra(1500),
  'a soup of separate triangles': () => soup(4000, 1),
  'a soup over shared vertices': () => soup(6000, 1, 300),
  'one huge triangle among tiny ones': () =>
    merged([moved(meshOf(TRIANGLE), 1e4, [0, 0, 0]), torus(50, 30)]),
  'a mesh 1e-4 across': () => moved(torus(40, 20), 1e-4, [0, 0, 0]),
  'a mesh 1e6 across': () => moved(torus(40, 20), 1e6, [0, 0, 0]),
  'a mesh 1e6 from the origin': () => moved(torus(40, 20), 1, [1e6, 0, -1e6]),
  'a mesh 6.4e6 from the origin': () => moved(torus(40, 20), 1, [3e5, 6.4e6, 0]),
  'one triangle': () => meshOf(TRIANGLE)
};

test.each(Object.keys(MESHES))('%s: at most 12 triangles at the root', async name => {
  const source = MESHES[name]();
  const mesh = await buildClusters(source, HERE);
  expect(readRoot(mesh).root.count).toBeLessThanOrEqual(12);
  checkStructure(mesh);
  checkFullDetail(mesh, source);
});

test.each([
  [1e-4, 0],
  [1e6, 0],
  [1, 6.4e6]
])('a mesh of size %d at %d loses no triangle to the grid', async (scale, offset) => {
  const mesh = await buildClusters(moved(torus(40, 20), scale, [offset, 0, 0]), HERE);
  expect(mesh.triangleCount).toBe(1600);
  expect(mesh.step).toBeLessThan(scale * 1e-5);
});

test('the huge triangle is what remains at the root', async () => {
  const mesh = await buildClusters(MESHES['one huge triangle among tiny ones'](), HERE);
  expect(Math.max(...decodeCluster(mesh, readRoot(mesh).root).positions)).toBeGreaterThan(9000);
});

test.each([
  ['no triangles', meshOf([])],
  ['only degenerate triangles', meshOf(TRIANGLE, [0, 0, 1, 2, 2, 2])]
])('a mesh with %s has no pages', async (_, source) => {
  expect(await buildClusters(source, HERE)).toMatchObject({pages: [], triangleCount: 0});
});

test('normals that only repeat their faces are left out', async () => {
  const mesh = await buildClusters(flatShaded(torus(20, 10)), HERE);
  expect(decodeCluster(mesh, readRoot(mesh).root).normals).toBeUndefined();
});

test('triangles report the primitive ids that they are given', async () => {
  const source = torus(30, 20);
  source.primitiveIds = Uint32Array.from({length: 1200}, (_, triangle) => 7 + (triangle >> 1));
  checkFullDetail(await buildClusters(source, HERE), source);
});

test('positionPrecision is rounded down to a power of two', async () => {
  const source = torus(30, 20);
  const mesh = await buildClusters(source, {...HERE, positionPrecision: 0.3});
  expect(mesh.step).toBe(0.25);
  checkFullDetail(mesh, source);
});
