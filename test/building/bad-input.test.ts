import {buildClusters} from 'lumanari/clusters';
import {expect, test} from 'vitest';
import {checkStructure, digestOf} from '../clusters/invariants.ts';
import {meshOf, texturedTorus, torus} from '../clusters/meshes.ts';

const HERE = {workers: 0};
const triangle = meshOf([0, 0, 0, 1, 0, 0, 0, 1, 0]);

test.each([
  [{positions: [0, 0, 0]}, '"positions" must be a Float32Array or Float64Array, not Array'],
  [{indices: undefined}, '"indices" must be a Uint32Array, not Undefined'],
  [{indices: new Uint16Array(3)}, '"indices" must be a Uint32Array, not Uint16Array'],
  [{positions: new Float32Array(10)}, '"positions" has 10 numbers, which is not a multiple of 3'],
  [{indices: new Uint32Array(4)}, '"indices" has 4 numbers, which is not a multiple of 3'],
  [{colors: new Float32Array(9)}, '"colors" has 9 numbers, but 3 vertices need 12'],
  [{primitiveIds: new Uint32Array(3)}, '"primitiveIds" has 3 numbers, but 1 triangles need 1'],
  [{indices: Uint32Array.of(0, 1, 3)}, 'Triangle 0 uses vertex 3, but "positions" holds only 3'],
  [{positions: triangle.positions.with(4, Number.NaN)}, 'Vertex 1 is at (1, NaN, 0)'],
  [{positions: triangle.positions.with(6, -Infinity)}, 'Vertex 2 is at (-Infinity, 1, 0)']
])('a bad source is refused (%#)', async (change, message) => {
  await expect(buildClusters({...triangle, ...change}, HERE)).rejects.toThrow(message);
});

test.each([
  [{positionPrecision: 0}, '"positionPrecision" must be a positive number, not 0'],
  [{positionPrecision: Number.NaN}, '"positionPrecision" must be a positive number, not NaN'],
  [{workers: -1}, '"workers" must be a whole number'],
  [{workers: 1.5}, '"workers" must be a whole number']
])('the option %o is refused', async (options, message) => {
  await expect(buildClusters(triangle, options)).rejects.toThrow(message);
});

test('the last index of a large mesh is checked too', async () => {
  const source = torus(200, 130);
  source.indices[source.indices.length - 1] = 2 ** 32 - 1;
  await expect(buildClusters(source)).rejects.toThrow('Triangle 51999 uses vertex 4294967295');
});

test('vertices that no triangle uses may hold anything', async () => {
  const clean = torus(20, 10);
  const dirty = meshOf([...clean.positions, Number.NaN, 1e38, Infinity], clean.indices);
  expect(digestOf(await buildClusters(dirty, HERE))).toBe(
    digestOf(await buildClusters(clean, HERE))
  );
});

test('attributes that are not finite count as 0', async () => {
  const [clean, dirty] = [texturedTorus(20, 10), texturedTorus(20, 10)];
  clean.uv0.set([0, 0], 50);
  dirty.uv0.set([Number.NaN, Infinity], 50);
  const mesh = await buildClusters(dirty, HERE);
  checkStructure(mesh);
  expect(digestOf(mesh)).toBe(digestOf(await buildClusters(clean, HERE)));
});
