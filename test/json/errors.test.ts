import {choice, float} from 'lumanari/runtime';
import {loadScene, SceneError} from 'lumanari/scene';
import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {edited, room} from './scenes.ts';

const context = useDevice({portable: true});

const loadText = text => loadScene(context.anari, new File([text], 'room.json'));
const faultOf = loading =>
  loading.then(
    () => expect.unreachable('the scene loaded'),
    error => error
  );

const track = (target, keys = {times: [0, 1], values: [0, 1]}) => [
  {name: 'a', tracks: [{target, ...keys}]}
];

test.each([
  [{light: []}, 'light', 'the nearest is "lights"'],
  [{'materials/red/colour': [1, 0, 0]}, 'materials.red.colour', 'the nearest is "color"'],
  [{'materials/red/@@type': 'mate'}, 'materials.red.@@type', 'the nearest is "matte"'],
  [{'renderer/@@type': 'raytracer'}, 'renderer.@@type', 'the nearest is "raytrace"'],
  [{'lights/0/COLOR': [1, 0, 0]}, 'lights[0].COLOR', 'the nearest is "color"'],
  [{'renderer/pixelEror': 2}, 'renderer.pixelEror', 'the nearest is "pixelError"'],
  [{'materials/red/alphaMode': 'blended'}, 'materials.red.alphaMode', 'the nearest is "blend"'],
  [{'surfaces/ball/material': 'reed'}, 'surfaces.ball.material', 'the nearest is "red"'],
  [{'instances/1/surface': 'bal'}, 'instances[1].surface', 'the nearest is "ball"'],
  [{'materials/red/color': 'atribute1'}, 'materials.red.color', 'the nearest is "attribute1"'],
  [{world: {lights: ['son']}}, 'world.lights[0]', 'the nearest is "sun"'],
  [
    {clips: track({type: 'light', identifier: 'sun', path: 'iradiance'})},
    'clips[0].tracks[0].target.path',
    'the nearest is "irradiance"'
  ],
  [
    {clips: track({type: 'light', identifier: 'son', path: 'irradiance'})},
    'clips[0].tracks[0].target.identifier',
    'the nearest is "sun"'
  ],
  [
    {clips: track({type: 'camera', path: 'fovy'}, {times: [0, 1], values: [1, 4]})},
    'clips[0].tracks[0].values',
    'fovy'
  ],
  [
    {clips: track({type: 'camera', path: 'fovy'}, {times: [1, 1], values: [1, 1]})},
    'clips[0].tracks[0].times[1]',
    'later than the one before'
  ],
  [{'lights/0/irradiance': '3'}, 'lights[0].irradiance', 'it must be a number, not "3"'],
  [{'lights/0/irradiance': -3}, 'lights[0].irradiance', 'at least 0'],
  [{'lights/0/direction': [0, 0, 0]}, 'lights[0].direction', 'zero'],
  [{'lights/0/@@id': undefined}, 'lights[0].@@id', 'it is required'],
  [{'materials/red/color': '#f00'}, 'materials.red.color', 'no texture or attribute "#f00"'],
  [{'materials/red/color': [1, 0]}, 'materials.red.color', 'a list of 3 to 4 numbers'],
  [{'instances/1/position': [0, 1]}, 'instances[1].position', '3 numbers'],
  [{'instances/1/position': [0, null, 1]}, 'instances[1].position[1]', 'a number, not null'],
  [{'instances/1/visible': [true, false]}, 'instances[1].visible', 'each of 1 placements'],
  [{'instances/1/@@id': 'floor'}, 'instances[1].@@id', 'another has the id "floor"'],
  [{'instances/1/surface': undefined}, 'instances[1]', 'one of "group", "surface" and "model"'],
  [
    {'geometries/ball': {'@@type': 'triangle', 'vertex.position': [0, 0, 0, 1]}},
    'geometries.ball["vertex.position"]',
    '3'
  ],
  [{materials: []}, 'materials', 'an object of entries by id'],
  [{groups: {prototype: {}}}, 'groups.prototype', 'choose another id'],
  [{nodes: {a: {parent: 'b'}, b: {parent: 'a'}}}, 'nodes.a.parent', 'a loop'],
  [{models: {a: {source: 'absent.glb'}}}, 'models.a', 'absent.glb'],
  [{version: undefined}, 'version', '"version": 1'],
  [{version: 2, novelty: true}, 'version', 'upgrade lumanari']
])('%j is refused at %s', async (mistake, path, cause) => {
  const error = await faultOf(loadScene(context.anari, edited(room(), mistake)));
  expect(error).toBeInstanceOf(SceneError);
  expect(error.message).toContain(`scene: ${path}: `);
  expect(error.reason).toContain(cause);
});

test('a fault in text has its file, line and column', async () => {
  const lines = JSON.stringify(edited(room(), {'surfaces/ball/material': 'reed'}), null, 2);
  const line = lines.split('\n').findIndex(text => text.includes('reed')) + 1;
  for (const text of [lines, `\uFEFF${lines.replaceAll('\n', '\r\n')}`]) {
    const error = await faultOf(loadText(text));
    expect(error).toMatchObject({path: ['surfaces', 'ball', 'material'], line, column: 7});
    expect(error.message).toContain(`room.json:${line}:7: surfaces.ball.material: `);
  }
});

test.each([
  ['{"version": 1\n "name": "a"}', 'room.json:2:2: it is not valid JSON: a comma is missing'],
  ['{"version": 1,\n}', 'no comma may end an object'],
  ['// Mine\n{"version": 1}', 'it may have no comments'],
  ['{"version": 1, "name": "a", "name": "b"}', 'it has "name" twice'],
  [String.raw`{"name": "\\", "version": 1, "n\u0061me": "a\": ["}`, 'it has "name" twice'],
  ['{"version": 1, "name": "C:\\models"}', 'a backslash in a string must be doubled'],
  [`{"version": 1, "a": ${'['.repeat(100_000)}`, 'nested more than 64 deep'],
  ['[]', 'a scene must be an object']
])('faulty text %# is refused with its cause', async (text, cause) => {
  await expect(loadText(text)).rejects.toThrow(cause);
});

test("@luma.gl/anari's names are read, with a warning that gives lumanari's", async () => {
  const glass = {'@@type': 'physicallyBased', indexOfRefraction: 1.3};
  const {objects} = await loadScene(context.anari, edited(room(), {'materials/red': glass}));
  expect(objects.get('red', 'material').getParameter('ior')).toBe(1.3);
  expect(context.statuses).toMatchObject([{message: expect.stringContaining('read as "ior"')}]);
});

test("a registered renderer's parameters are checked as the built-in ones are", async () => {
  const {anari} = context;
  const parameters = {
    steps: float({description: 'Of the march.', default: 64, minimum: 1}),
    look: choice(['clay', 'glass'], {description: 'Of the surface.', default: 'clay'})
  };
  anari.registerRenderer('march', () => undefined, {parameters});
  anari.registerRenderer('free', () => undefined);
  const load = renderer => loadScene(anari, room({renderer}));

  const {renderer} = await load({'@@type': 'march', steps: 8, exposure: 2});
  expect(renderer.subtype).toBe('march');
  expect(renderer.state).toMatchObject({steps: 8, look: 'clay', exposure: 2});
  await expect(load({'@@type': 'march', stepz: 8})).rejects.toThrow('the nearest is "steps"');
  await expect(load({'@@type': 'march', steps: 0})).rejects.toThrow('renderer.steps: it must be');
  const free = await load({'@@type': 'free', anything: {at: 'all'}});
  expect(free.renderer.getParameter('anything')).toEqual({at: 'all'});
});
