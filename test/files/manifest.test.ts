import {encodeClusters, openClusters, streamClusters} from 'lumanari/clusters';
import {expect, test} from 'vitest';
import {randomNumbers} from '../clusters/meshes.ts';
import {serveFiles} from '../support/file-server.ts';
import {city} from './city.ts';
import {isWhole, smallModel, translation} from './models.ts';

const content = await city();
const {meshes: _, ...model} = content;
const bytes = await encodeClusters(content, {openingBytes: 3000});

/** The radius of each placed surface. */
function sizesIn({instances, surfaces, meshes}) {
  return instances.flatMap(({surfaces: own, transforms}) =>
    own.flatMap(surface => {
      const {min, max} = meshes[surfaces[surface].mesh].bounds;
      const radius = Math.hypot(...max.map((high, axis) => high - min[axis])) / 2;
      return [...transforms].filter((_, at) => at % 16 === 0).map(scale => scale * radius);
    })
  );
}

test('a file of many chunks opens whole and in its own order, unused objects too', async () => {
  const file = await openClusters(bytes);
  expect(file).toMatchObject(model);
  expect(await isWhole(file, content)).toBe(true);
});

test('a stream has the largest objects at each step, and takes few steps', async () => {
  const all = sizesIn(await openClusters(bytes)).sort((a, b) => b - a);
  const file = await streamClusters(bytes);
  const counts = [];
  for (; !file.isComplete; await file.readMore()) {
    const sizes = sizesIn(file).sort((a, b) => b - a);
    expect(sizes).toEqual(all.slice(0, sizes.length));
    counts.push(sizes.length);
  }
  expect(counts[0]).toBeLessThan(all.length / 4);
  expect(counts.length).toBeLessThan(7);
  expect(file).toMatchObject(model);
  expect(await file.readMore()).toEqual([]);
});

test('opening takes half a megabyte, however many placements there are', async () => {
  const random = randomNumbers(1);
  const placement = () => translation(0, 0, 0).map((value, at) => (at % 4 < 3 ? random() : value));
  const transforms = Float64Array.from(Array.from({length: 40_000}, placement).flat());
  const file = await encodeClusters({
    meshes: content.meshes.slice(0, 1),
    instances: [{surfaces: [0], transforms}]
  });
  const server = await serveFiles({'model.clusters': file});
  try {
    const stream = await streamClusters(server.url('model.clusters'));
    expect(file.length).toBeGreaterThan(2e6);
    expect(server.bytesServed).toBeLessThan(520_000);
    await stream.readRest();
    const got = stream.instances[0].transforms;
    expect(transforms.every((value, at) => value === got[at])).toBe(true);
  } finally {
    await server.close();
  }
});

test('a damaged chunk fails by name, and leaves what came before it', async () => {
  const damaged = bytes.slice();
  damaged[bytes.length - 200] ^= 1;
  const file = await streamClusters(damaged);
  const before = sizesIn(file);
  const failure = {code: 'corrupt', message: expect.stringMatching(/chunk \d+ of the manifest/)};
  await expect(file.readRest()).rejects.toMatchObject(failure);
  await expect(openClusters(damaged)).rejects.toMatchObject(failure);
  expect(sizesIn(file)).toEqual(before);
});

test('any parameter of a material comes back, infinite ones too', async () => {
  const parameters = {
    attenuationDistance: Infinity,
    range: [-Infinity, 2],
    sheenColorTexture: {subtype: 'image2D', image: 0},
    yetToBeInvented: 'text'
  };
  const materials = [0, 1].map(() => ({subtype: 'physicallyBased', parameters}));
  const file = await openClusters(await encodeClusters({...(await smallModel()), materials}));
  expect(file.materials).toEqual(materials);
});
