import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {frameOf, lookingAt} from '../support/scenes.ts';
import {placed} from '../support/shapes.ts';

const context = useDevice({portable: true});

/** Picks along -z at (x, y) in the world, on a grid of tenths. */
function probeOf(subtype, parameters, transform = placed()) {
  const {anari} = context;
  const surface = anari.newSurface({
    geometry: anari.newGeometry(subtype, parameters),
    material: anari.newMaterial('matte', {color: 'color'})
  });
  const instance = anari.newInstance({group: anari.newGroup({surface}), transform});
  const frame = frameOf(
    anari,
    anari.newWorld({instance}),
    {...lookingAt([0, 0, 20]), height: 10.1},
    {pixelError: 0},
    [101, 101]
  );
  return async (x, y) => {
    const [column, row] = [Math.round(50 + 10 * x), Math.round(50 - 10 * y)];
    const hit = await frame.pick(column, row);
    const albedo = (await frame.map('albedo')).data.subarray((row * 101 + column) * 3);
    return (
      hit && {
        ...hit,
        z: hit.position[2],
        albedo: [...albedo.subarray(0, 3)].map(part => Math.round(part * 50) / 50)
      }
    );
  };
}

test('the single shapes are centred on the y axis', async () => {
  const sphere = probeOf('sphere', {radius: 2});
  expect((await sphere(1.2, 0)).z).toBeCloseTo(1.6, 2);
  expect(await sphere(1.5, 1.5)).toBeNull();

  const cylinder = probeOf('cylinder', {radius: 1, height: 4, segments: 128});
  expect((await cylinder(0.6, 1.9)).z).toBeCloseTo(0.8, 2);
  expect(await cylinder(0, 2.1)).toBeNull();

  const cone = probeOf('cone', {radius: 2, height: 4, segments: 128});
  expect((await cone(0, 1)).z).toBeCloseTo(0.5, 2);
  expect((await cone(0, -1)).normal[1]).toBeCloseTo(1 / Math.sqrt(5), 2);

  const faceOn = placed({turn: [Math.PI / 2, 0, 0]});
  expect((await probeOf('cylinder', {height: 4}, faceOn)(0.3, 0.3)).z).toBeCloseTo(2, 4);
  const quad = probeOf('quad', {width: 4, height: 2}, faceOn);
  expect(await quad(1.9, 0.9)).toMatchObject({primitiveId: 0});
  expect(await quad(0, 1.1)).toBeNull();
});

test('a list of spheres has its own radii, colours and ids under every placement', async () => {
  const spheres = {
    'vertex.position': [
      [9, 9, 9],
      [-2, 0, 0],
      [1, 1, 1]
    ],
    'vertex.radius': [1, 0.5, 1],
    'vertex.color': [0, 0, 0, 1, 0, 0, 0, 0.5, 1],
    'primitive.index': [2, 1]
  };
  const probe = probeOf('sphere', spheres, [
    ...placed(),
    ...placed({at: [0, -3, 0], scale: [1, 1, 2]})
  ]);
  expect(await probe(1, 1)).toMatchObject({primitiveId: 0, placementId: 0, albedo: [0, 0.5, 1]});
  const stretched = await probe(-2.3, -3);
  expect(stretched).toMatchObject({primitiveId: 1, placementId: 1, albedo: [1, 0, 0]});
  expect(stretched.z).toBeCloseTo(0.8, 2);
});

test('a list of cylinders runs between its vertices, open unless it has caps', async () => {
  const cylinders = {
    'vertex.position': [-4, 2, 0, 0, 2, 0, 2, 0, -1, 2, 0, 3],
    'primitive.radius': [0.5, 1],
    'primitive.color': [1, 0, 0, 0, 1, 0],
    segments: 128
  };
  const open = probeOf('cylinder', cylinders);
  expect(await open(-3, 2.3)).toMatchObject({
    primitiveId: 0,
    albedo: [1, 0, 0],
    z: expect.closeTo(0.4, 2)
  });
  expect(await open(2.2, 0.1)).toBeNull();
  expect(await probeOf('cylinder', {...cylinders, caps: 'first'})(2.2, 0.1)).toMatchObject({
    primitiveId: 1,
    z: expect.closeTo(-1)
  });
  expect(
    (await probeOf('cylinder', {...cylinders, 'vertex.cap': [0, 0, 0, 1]})(2.2, 0.1)).z
  ).toBeCloseTo(3);
});

test('a list of cones tapers, and blends its colours, from vertex to vertex', async () => {
  const probe = probeOf('cone', {
    'vertex.position': [-2, 0, 0, 2, 0, 0],
    'vertex.radius': [2, 1],
    'vertex.color': [1, 0, 0, 0, 0, 1],
    segments: 128
  });
  expect(await probe(0, 0)).toMatchObject({albedo: [0.5, 0, 0.5], z: expect.closeTo(1.5, 2)});
});

test('quads keep their ids and face colours, and a concave one keeps its notch', async () => {
  const probe = probeOf('quad', {
    'vertex.position': [
      [-4, -1, 0],
      [-2, -1, 0],
      [-2, 1, 0],
      [-4, 1, 0],
      [0, -2, 0],
      [2, 0, 0],
      [4, -2, 0],
      [2, 2, 0]
    ],
    'primitive.color': [1, 1, 0, 0, 1, 1]
  });
  expect(await probe(-3.8, 0.8)).toMatchObject({primitiveId: 0, albedo: [1, 1, 0]});
  expect(await probe(2.1, 1)).toMatchObject({primitiveId: 1, albedo: [0, 1, 1]});
  expect(await probe(2, -1)).toBeNull();
});

test('triangles with unusable positions are skipped and reported, and the rest keep their ids', async () => {
  const probe = probeOf('triangle', {
    'vertex.position': [
      NaN,
      0,
      0,
      1,
      0,
      0,
      0,
      1,
      0,
      0,
      0,
      3e38,
      1,
      0,
      0,
      0,
      1,
      0,
      -2,
      -2,
      0,
      2,
      -2,
      0,
      0,
      2,
      0
    ],
    'faceVarying.normal': Array(9).fill([0.6, 0, 0.8])
  });
  expect(await probe(0, 0)).toMatchObject({
    primitiveId: 2,
    normal: [expect.closeTo(0.6), expect.closeTo(0), expect.closeTo(0.8)]
  });
  expect(context.statuses.map(({message}) => message)).toEqual([
    expect.stringMatching(/2 triangles .* skipped/)
  ]);
});
