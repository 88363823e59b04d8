import {describeScene, loadScene} from 'lumanari/scene';
import {expect, test} from 'vitest';
import {squareDocument} from '../scene/files.ts';
import {closeTo} from '../support/close-to.ts';
import {useDevice} from '../support/gpu.ts';
import {edited, placesOf, room} from './scenes.ts';

const context = useDevice({portable: true});

const track = (type, identifier, path, values, more = {}) => ({
  target: {type, identifier, path},
  times: [0, 2],
  values,
  ...more
});
const RISE = track('instance', 'ball', 'position', [0, 1, 0, 0, 5, 0]);
const playing = (...tracks) => room({clips: [{name: 'a', tracks}]});
const load = (description, options?) => loadScene(context.anari, description, options);
const ballIn = ({objects}) => placesOf(objects.get('ball'))[0];

test('a clip moves any number of any object, and commits only those', async () => {
  const scene = await load(
    playing(
      RISE,
      track('material', 'red', 'color', [1, 0, 0, 0, 0, 1]),
      track('light', 'sun', 'irradiance', [3, 1], {interpolation: 'STEP'}),
      track('camera', undefined, 'target', [0, 0, 0, 4, 0, 0]),
      track('renderer', undefined, 'exposure', [0, 1, 0, 0, 3, 0], {interpolation: 'CUBICSPLINE'})
    )
  );
  const {objects, clips, cameras, renderer, world} = scene;
  expect(clips).toMatchObject([{name: 'a', duration: 2}]);
  clips[0].setTime(0.5);
  expect(ballIn(scene)).toEqual([0, 2, 0]);
  expect(objects.get('red').getParameter('color')).toEqual([0.75, 0, 0.25]);
  expect(cameras[0].getParameter('direction')).toEqual([1, -2, -6]);
  expect(renderer.state.exposure).toBe(1 + 2 * (3 * 0.25 ** 2 - 2 * 0.25 ** 3));
  const still = [world, objects.get('sun'), objects.get('floor'), objects.get('ball', 'surface')];
  expect(still.map(({version}) => version)).toEqual([1, 1, 1, 1]);
  clips[0].reset();
  expect(ballIn(scene)).toEqual([0, 1, 0]);
});

test.each([
  [{}, 2, [2, 4, 2]],
  [{loop: 'once'}, 2, [2, 4, 5]],
  [{loop: 'ping-pong'}, 4, [2, 4, 4]],
  [{speed: 0.5}, 4, [1.5, 2.5, 3.5]],
  [{speed: -1, loop: 'once'}, 2, [4, 2, 1]]
])('with the playback %j a clip lasts %d s', async (playback, duration, heights) => {
  const scene = await load({...playing(RISE), playback});
  const heightAt = seconds => {
    scene.playback.clip.setTime(seconds);
    return ballIn(scene)[1];
  };
  expect([scene.clips[0].duration, [0.5, 1.5, 2.5].map(heightAt)]).toEqual([duration, heights]);
});

test('nodes carry instances, and turn the short way', async () => {
  const turn = track('node', 'arm', 'rotation', [0, 0, 0, 1, 0, 1, 0, 0]);
  const nodes = {base: {translation: [0, 3, 0]}, arm: {parent: 'base'}};
  const scene = await load(
    edited(playing(turn), {nodes, 'instances/1/parent': 'arm', 'instances/1/position': [2, 0, 0]})
  );
  scene.clips[0].setTime(1);
  expect(ballIn(scene)).toEqual(closeTo([0, 3, -2]));
});

test('motions need no keyframes', async () => {
  const lamp = {'@@type': 'follow', target: 'ball', offset: [0, 1, 0]};
  const scene = await load(
    edited(room(), {
      'instances/1/animation': {'@@type': 'orbit', radius: 2, speed: Math.PI},
      'lights/0': {'@@id': 'lamp', '@@type': 'point', animation: lamp}
    })
  );
  expect(scene.clips).toMatchObject([{name: 'motions', duration: 2}]);
  scene.clips[0].setTime(0.5);
  expect(ballIn(scene)).toEqual(closeTo([0, 1, 2]));
  expect(scene.lights[0].state.position).toEqual(closeTo([0, 2, 2]));
});

test("a model's clip follows the scene's time in each of its placements", async () => {
  const {document, accessor, node, glb} = squareDocument();
  const sampler = document
    .createAnimationSampler()
    .setInput(accessor('SCALAR', Float32Array.of(0, 4)))
    .setOutput(accessor('VEC3', Float32Array.of(0, 0, 0, 0, 8, 0)));
  const channel = document.createAnimationChannel().setSampler(sampler).setTargetNode(node);
  document
    .createAnimation('Up')
    .addSampler(sampler)
    .addChannel(channel.setTargetPath('translation'));
  const {clips, instances, world} = await load(
    room({
      models: {a: {source: 'a.glb', clip: 'Up'}},
      instances: [{'@@id': 'a', model: 'a', position: [0, 0, 0, 5, 0, 0]}]
    }),
    {files: [new File([await glb()], 'a.glb')]}
  );
  expect(clips[0].duration).toBe(4);
  clips[0].setTime(1);
  expect(placesOf(instances[0]).flat()).toEqual([0, 2, 0, 5, 2, 0]);

  expect([(await describeScene({world})).time, context.statuses]).toEqual([1, []]);
  instances[0].setParameter('id', 7).commitParameters();
  await describeScene({world});
  expect(context.statuses).toMatchObject([
    {message: expect.stringContaining('without its 1 clips')}
  ]);
});

test('a clip keeps its place through an edit', async () => {
  const scene = await load(playing(RISE));
  const [clip] = scene.clips;
  clip.setTime(1);
  await scene.apply(playing({...RISE, values: [0, 1, 0, 0, 9, 0]}));
  expect(ballIn(scene)).toEqual([0, 5, 0]);
  clip.setTime(2);
  expect(ballIn(scene)).toEqual([0, 9, 0]);
});
