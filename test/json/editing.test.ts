import {setImmediate} from 'node:timers/promises';
import {setFlagsFromString} from 'node:v8';
import {runInNewContext} from 'node:vm';
import {describeScene, loadScene} from 'lumanari/scene';
import {expect, onTestFinished, test} from 'vitest';
import {terrainPly} from '../scene/files.ts';
import {serveFiles} from '../support/file-server.ts';
import {useDevice} from '../support/gpu.ts';
import {edited, pictureOf, placesOf, room} from './scenes.ts';

const context = useDevice({portable: true});

/** Counted from the objects themselves, and not from what `apply` says. */
function watchCommits({objects, world, renderer}) {
  const all = new Set([...Array.from(objects, ({object}) => object), world, renderer]);
  for (const instance of world.state.instance) all.add(instance.state.groups[0]);
  const versions = new Map(Array.from(all, object => [object, object.version]));
  return () => [...all].filter(object => object.version !== versions.get(object)).map(labelOf);
}

const labelOf = object => `${object.type} ${object.getParameter('name') ?? ''}`.trim();

test.each([
  [{}, []],
  [{description: 'Only words.'}, []],
  [{'materials/red/color': [0, 1, 0]}, ['material red']],
  [{'materials/red/color': undefined}, ['material red']],
  [{'geometries/ball/radius': 0.5}, ['geometry ball']],
  [{'instances/1/position': [1, 1, 0]}, ['instance ball']],
  [{'instances/1/scale': 1}, []],
  [{'instances/1/surface': 'floor'}, ['instance ball']],
  [{'surfaces/ball/material': 'grey'}, ['surface ball']],
  [{'lights/0/irradiance': 1}, ['light sun']],
  [{'camera/target': [0, 1, 0]}, ['camera camera']],
  [{'renderer/exposure': 2}, ['renderer renderer']],
  [{lights: []}, ['world']],
  [{instances: room().instances.toReversed()}, ['world']]
])('the edit %j commits %j, and looks as if freshly loaded', async (edit, expected) => {
  const {anari} = context;
  const scene = await loadScene(anari, room());
  const committed = watchCommits(scene);
  const changed = await scene.apply(JSON.stringify(edited(room(), edit)));
  expect([committed(), changed.map(labelOf)]).toEqual([expected, expected]);
  const fresh = await loadScene(anari, edited(room(), edit));
  expect(await pictureOf(anari, scene)).toEqual(await pictureOf(anari, fresh));
});

test('a new subtype makes a new object, and commits only what refers to it', async () => {
  const scene = await loadScene(context.anari, room());
  const committed = watchCommits(scene);
  await scene.apply(edited(room(), {'materials/red': {'@@type': 'physicallyBased'}}));
  expect(committed()).toEqual(['surface ball']);
  const {material} = scene.objects.get('ball', 'surface').state;
  expect([material, material.subtype]).toEqual([scene.objects.get('red'), 'physicallyBased']);
});

test.each([
  ['a misspelt key', {'lights/0/colour': [1, 1, 1]}],
  ['a missing reference', {'instances/1/surface': 'none'}],
  ['a value that only the device refuses', {'camera/up': [0, 0, 0]}],
  ['a file that is not there', {models: {a: {source: 'absent.ply'}}}]
])('an edit with %s leaves the last good scene', async (_, mistake) => {
  const {anari} = context;
  const scene = await loadScene(anari, room());
  const [before, committed] = [await pictureOf(anari, scene), watchCommits(scene)];
  const good = edited(room(), {'materials/red/color': [0, 0, 1], 'geometries/floor/width': 3});
  await expect(scene.apply(edited(good, mistake))).rejects.toMatchObject({name: 'SceneError'});
  await expect(scene.apply('{"version": 1,')).rejects.toMatchObject({name: 'SceneError'});
  expect([committed(), scene.description]).toEqual([[], room()]);
  expect(await pictureOf(anari, scene)).toEqual(before);
  expect((await scene.apply(good)).map(labelOf)).toEqual(['geometry floor', 'material red']);
});

test('a description is copied, so that one object can be edited and applied again', async () => {
  const description = room();
  const scene = await loadScene(context.anari, description);
  description.instances[1].position[0] = 2;
  description.materials.red.color[1] = 1;
  expect(scene.description).toEqual(room());
  expect((await scene.apply(description)).map(labelOf)).toEqual(['material red', 'instance ball']);
  expect(placesOf(scene.objects.get('ball'))).toEqual([[2, 1, 0]]);
  expect(scene.bounds.max[1]).toBeCloseTo(2);
});

test('an instance whose entry stays still follows what it names, and loses edits by code', async () => {
  const placed = (arrays, nodes) =>
    room({
      arrays: {places: {data: arrays}},
      nodes,
      instances: [
        {'@@id': 'listed', surface: 'ball', position: 'places'},
        {'@@id': 'held', surface: 'ball'},
        {'@@id': 'plain', surface: 'ball', position: [3, 0, 0]}
      ]
    });
  const scene = await loadScene(context.anari, placed([1, 0, 0], {}));
  const places = () => scene.instances.flatMap(placesOf).map(([x]) => x);
  const plain = scene.objects.get('plain');
  plain.getParameter('transform')[12] = 9;
  plain.commitParameters();
  await scene.apply(placed([2, 0, 0], {arm: {translation: [5, 0, 0], instances: ['held']}}));
  expect(places()).toEqual([2, 5, 3]);
  await scene.apply(placed([2, 0, 0], {}));
  expect(places()).toEqual([2, 0, 3]);
});

test('what code has staged, and an edit then commits, is saved', async () => {
  const placed = x => room({instances: [{'@@id': 'plain', surface: 'ball', position: [x, 0, 0]}]});
  const scene = await loadScene(context.anari, placed(1));
  const plain = scene.objects.get('plain').setParameter('visible', false);
  await scene.apply(placed(2));
  expect(plain.getParameter('visible')).toBe(false);
  expect((await describeScene(scene)).instances[0].visible).toBe(false);
});

test('what an edit has removed is freed', async () => {
  const scene = await loadScene(context.anari, room());
  const removed = new WeakRef(scene.objects.get('ball', 'geometry'));
  await scene.apply({version: 1});
  await scene.apply({version: 1});
  await setImmediate();
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  expect(removed.deref()).toBeUndefined();
});

async function serveModels() {
  const server = await serveFiles({'a.ply': terrainPly(2), 'b.ply': terrainPly(3)});
  onTestFinished(() => server.close());
  const withModel = (source, position = [0, 0, 0]) =>
    room({models: {hill: {source}}, instances: [{'@@id': 'hill', model: 'hill', position}]});
  return {server, withModel, base: server.url('room.json')};
}

test('an edit reads only the files that are new to it', async () => {
  const {server, withModel, base} = await serveModels();
  const scene = await loadScene(context.anari, withModel('a.ply'), {base});
  const changed = await scene.apply(withModel('a.ply', [1, 0, 0]));
  expect(changed.map(({type}) => type)).toEqual(['instance']);
  await scene.apply(withModel('b.ply'));
  expect(server.requests.map(({path}) => path)).toEqual(['a.ply', 'b.ply']);
});

test('a later edit wins over one that still waits for a file', async () => {
  const {server, withModel, base} = await serveModels();
  const scene = await loadScene(context.anari, room(), {base});
  server.behave = ({path}) => (path === 'a.ply' ? {stallAfter: 10} : undefined);
  const slow = scene.apply(withModel('a.ply')).catch(error => error);
  await scene.apply(withModel('b.ply'));
  expect(await slow).toMatchObject({name: 'AbortError'});
  expect(scene.description.models.hill.source).toBe('b.ply');
});

test("the signal that could abort a scene's loading has no hold on its edits", async () => {
  const {server, withModel, base} = await serveModels();
  server.files.set('room.json', Buffer.from(JSON.stringify(room())));
  for (const source of [base, room()]) {
    const timeout = new AbortController();
    const scene = await loadScene(context.anari, source, {base, signal: timeout.signal});
    timeout.abort();
    await scene.apply(withModel('a.ply'));
    expect(scene.bounds.max[0]).toBe(1);
  }
});

test('aborting ends the download of what a scene names', async () => {
  const {server, withModel, base} = await serveModels();
  server.behave = () => ({stallAfter: 10});
  const controller = new AbortController();
  const options = {base, signal: controller.signal, onProgress: () => controller.abort()};
  await expect(loadScene(context.anari, withModel('a.ply'), options)).rejects.toMatchObject({
    name: 'AbortError'
  });
  await expect.poll(() => server.requests[0].closed).toBe(true);
});
