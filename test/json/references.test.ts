import {readFileSync} from 'node:fs';
import {loadScene} from 'lumanari/scene';
import {expect, onTestFinished, test} from 'vitest';
import {folderWith, QUADRANT_COLORS, quadrantsPng, squareDocument} from '../scene/files.ts';
import {hdrFile} from '../scene/images.ts';
import {closeTo} from '../support/close-to.ts';
import {serveFiles} from '../support/file-server.ts';
import {useDevice} from '../support/gpu.ts';
import {linearFromSrgb} from '../support/numbers.ts';
import {pixelOf} from '../support/scenes.ts';
import {edited, pictureOf, placesOf, room} from './scenes.ts';

const context = useDevice({portable: true});

const CLUSTERS = readFileSync('test/files/version-1.clusters');
const load = (description, files = {}) =>
  loadScene(context.anari, folderWith({...files, 'a.json': JSON.stringify(description)})('a.json'));
const placing = entry => room({instances: [{'@@id': 'a', surface: 'ball', ...entry}]});

test('one entry gives many placements, from lists, rows or a file', async () => {
  const rows = [
    [1, 2, 3],
    [6378137.001, 5, 6]
  ];
  const matrices = rows.map(row => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...row, 1]);
  const arrays = {
    listed: {data: rows},
    stored: {source: 'a.bin', componentType: 'float64', byteOffset: 8}
  };
  const files = {'a.bin': Float64Array.of(0, ...rows.flat())};
  for (const entry of [
    {position: rows},
    {position: rows.flat()},
    {position: 'listed'},
    {position: 'stored'},
    {matrix: matrices},
    {transform: matrices.flat()}
  ]) {
    const {instances} = await load({...placing(entry), arrays}, files);
    expect(instances.map(placesOf)).toEqual([rows]);
  }
});

test('an id is the same however its accents are stored', async () => {
  const [joined, apart] = ['NFC', 'NFD'].map(form => 'doré'.normalize(form));
  const {objects} = await load(
    edited(room(), {[`materials/${apart}`]: {'@@type': 'matte'}, 'surfaces/ball/material': joined})
  );
  expect(objects.get('ball', 'surface').state.material).toBe(objects.get(apart));
});

test('placements scale, then turn about z, y and x, then move', async () => {
  const quarter = Math.PI / 2;
  const axesOf = async entry =>
    Array.from((await load(placing(entry))).instances[0].state.transforms);
  const expected = closeTo([0, 0, 2, 0, -3, 0, 0, 0, 0, -4, 0, 0, 7, 8, 9, 1]);
  const common = {position: [7, 8, 9], scale: [2, 3, 4]};
  expect(await axesOf({...common, rotation: [quarter, 0, quarter]})).toEqual(expected);
  expect(await axesOf({...common, rotation: [0.5, -0.5, 0.5, 0.5]})).toEqual(expected);
  const two = await axesOf({...common, rotation: [0, 0, 0, quarter, 0, quarter]});
  expect(two.slice(16)).toEqual(expected);
});

test('each placement has its own colour, id and visibility', async () => {
  const scene = await load(
    edited(
      placing({
        position: [-2, 0, 0, 0, 0, 0, 2, 0, 0],
        color: [0, 1, 0, 1, 1, 1, 0, 0, 1],
        id: [7, 8, 9],
        visible: [true, false, true]
      }),
      {
        camera: {'@@type': 'orthographic', position: [0, 0, 5], height: 6},
        'materials/red/color': [1, 1, 1]
      }
    )
  );
  const {radiance, instanceId} = await pictureOf(context.anari, scene);
  const at = (data, x) => pixelOf({data, width: 32, height: 24}, x, 12);
  expect([8, 16, 24].flatMap(x => at(instanceId, x))).toEqual([7, 0xffffffff, 9]);
  expect([8, 24].map(x => at(radiance, x).slice(0, 3).map(Math.sign))).toEqual([
    [0, 1, 0],
    [0, 0, 1]
  ]);
});

test('a model is placed many times, with its own placements and lights inside each', async () => {
  const {document, extension, material, mesh, node, scene, glb} = squareDocument();
  material.setName('Émail'.normalize('NFD'));
  const bulb = extension('KHR_lights_punctual').createLight().setType('point');
  node.setTranslation([0, 1, 0]).setExtension('KHR_lights_punctual', bulb);
  scene.addChild(document.createNode().setMesh(mesh).setTranslation([0, 3, 0]));
  const {instances, lights, bounds} = await load(
    room({
      models: {sign: {source: 'my models/Schild ä.GLB', materials: {Émail: 'red'}}},
      instances: [{'@@id': 'a', model: 'sign', position: [0, 0, 0, 10, 0, 0], scale: 2}],
      lights: []
    }),
    {'my models/Schild ä.GLB': await glb()}
  );
  expect(placesOf(instances[0]).flat()).toEqual([0, 2, 0, 0, 6, 0, 10, 2, 0, 10, 6, 0]);
  expect(bounds).toEqual({min: [-2, 0, 0], max: [12, 8, 0]});
  expect([lights.length, instances[1].state.count]).toEqual([1, 2]);
  const [surface] = instances[0].state.groups[0].state.surface;
  expect(surface.state.material.getParameter('name')).toBe('red');
});

test('a .clusters file serves as a model, and as one geometry', async () => {
  const files = {'ring.clusters': CLUSTERS};
  const source = 'ring.clusters';
  const whole = await load(
    {version: 1, models: {a: {source}}, instances: [{'@@id': 'a', model: 'a'}]},
    files
  );
  expect(placesOf(whole.instances[0])[1]).toEqual([6378137.001, 0.1, 3]);
  const single = await load(
    edited(placing({position: [-4096, 0, 0]}), {'geometries/ball': {'@@type': 'clusters', source}}),
    files
  );
  expect(single.bounds.max).toEqual([1.4, 1.4, 0.4].map(side => expect.closeTo(side, 1)));
  const {depth} = await pictureOf(context.anari, single);
  // The middle of the picture looks through the ring.
  expect(depth[12 * 32 + 16]).toBe(Infinity);
});

test('an environment and a texture come from files', async () => {
  const scene = await load(
    edited(room({instances: [{'@@id': 'a', surface: 'floor', rotation: [Math.PI / 2, 0, 0]}]}), {
      camera: {'@@type': 'orthographic', position: [0, 0, 5], height: 12},
      textures: {map: {source: 'map.png'}},
      'materials/grey': {'@@type': 'matte', color: 'map', unlit: true},
      lights: [{'@@id': 'sky', '@@type': 'hdri', source: 'sky.hdr', scale: 2}]
    }),
    {
      'map.png': await quadrantsPng(),
      'sky.hdr': hdrFile(Array(4).fill(Array(8).fill([128, 64, 32, 129])))
    }
  );
  const {radiance} = await pictureOf(context.anari, scene);
  const at = (x, y) => pixelOf({data: radiance, width: 32, height: 24}, x, y).slice(0, 3);
  const linear = byte => expect.closeTo(linearFromSrgb(byte / 255), 2);
  expect([at(12, 8), at(20, 8), at(12, 16), at(20, 16)]).toEqual(
    QUADRANT_COLORS.map(color => color.map(linear))
  );
  expect(at(0, 0)).toEqual([2, 1, 0.5].map(value => expect.closeTo(value, 2)));
});

test('a missing texture is a warning, and a missing environment or array an error', async () => {
  const {objects} = await load(
    edited(room({textures: {map: {source: 'map.png'}}}), {'materials/red/color': 'map'})
  );
  expect(objects.get('red').getParameter('color')).toBeUndefined();
  expect(context.statuses).toMatchObject([
    {severity: 'warning', message: expect.stringMatching(/textures\.map\.source: .*map\.png/)}
  ]);
  const sky = {'@@id': 'sky', '@@type': 'hdri', source: 'sky.hdr'};
  await expect(load(room({lights: [sky]}))).rejects.toThrow(/lights\[0\]\.source: .*sky\.hdr/);
  await expect(load(room({arrays: {a: {source: 'a.bin'}}}))).rejects.toThrow(/arrays\.a: .*a\.bin/);
});

test('headers and progress cover the files that a scene on the web names', async () => {
  const description = room({
    models: {a: {source: 'a.glb'}, b: {source: 'b.clusters'}},
    textures: {map: {source: 'map.png'}}
  });
  const read = {
    'a.json': Buffer.from(JSON.stringify(description)),
    'a.glb': await squareDocument().glb(),
    'map.png': await quadrantsPng()
  };
  const server = await serveFiles({...read, 'b.clusters': CLUSTERS});
  onTestFinished(() => server.close());
  const reports = [];
  await loadScene(context.anari, server.url('a.json'), {
    headers: {'x-key': 'secret'},
    onProgress: (...report) => reports.push(report)
  });
  expect(new Set(server.requests.map(({path}) => path)).size).toBe(4);
  expect(server.requests.filter(({headers}) => headers['x-key'] !== 'secret')).toEqual([]);
  const total = Buffer.concat(Object.values(read)).length;
  expect(reports.at(-1)).toEqual([total, total]);
});

test('arrays that lie in one file have it read once', async () => {
  const part = at => [`a${at}`, {source: 'a.bin', byteOffset: 4 * at, length: 1}];
  const arrays = Object.fromEntries([0, 1, 2].map(part));
  const server = await serveFiles({'a.bin': new Uint8Array(12)});
  onTestFinished(() => server.close());
  await loadScene(context.anari, {version: 1, arrays}, {base: server.url('')});
  expect(server.requests).toHaveLength(1);
});
