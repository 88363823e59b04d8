// Stored scenes must keep their meaning. A new version of the format adds a sample and its test,
// and changes neither of these.

import {existsSync} from 'node:fs';
import {loadScene, SCENE_VERSION} from 'lumanari/scene';
import {expect, test} from 'vitest';
import {closeTo} from '../support/close-to.ts';
import {useDevice} from '../support/gpu.ts';
import {placesOf, SAMPLE_PATH} from './scenes.ts';

const context = useDevice({portable: true});

test('the current version has a sample', () => {
  expect(existsSync(`test/files/version-${SCENE_VERSION}.json`)).toBe(true);
});

test('the sample of version 1 has its objects', async () => {
  const {objects, cameras, renderer, world} = await loadScene(context.anari, SAMPLE_PATH);
  expect(context.statuses).toEqual([]);
  expect([renderer.subtype, renderer.state.pixelError]).toEqual(['nanite', 0.5]);
  expect(cameras.map(camera => camera.getParameters())).toMatchObject([
    {position: [0, 3, 8], direction: [0, -2, -8], fovy: 0.7},
    {name: 'top', direction: [0, -9, 0], height: 9},
    {name: 'round', position: [0, 4, 12], direction: [0, -4, -12]}
  ]);
  const namesOf = list => list.map(object => object.getParameter('name'));
  expect([world.state.surface, world.state.light].map(namesOf)).toEqual([
    ['floor'],
    ['sun', 'sky']
  ]);
  expect(namesOf(objects.get('lamp', 'group').state.light)).toEqual(['bulb']);
  expect(placesOf(objects.get('balls')).flat()).toEqual([-2, 0.5, 2, 0, 0.5, 2, 2, 0.5, 2]);
  expect(objects.get('sample').bounds).toEqual({min: [-3.5, 0.5, -2], max: [-2.5, 2.5, -2]});
  expect(objects.get('tiles').getParameters()).toMatchObject({
    filter: 'nearest',
    wrapMode1: 'repeat',
    inTransform: closeTo([5, 0, 0, 0, 0, 5, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])
  });
  const corners = ['ring', 'gem', 'post'].map(
    name => objects.get(name, 'geometry').state.bounds.max
  );
  const flat = Math.sin(Math.PI / 3);
  expect(corners.flat()).toEqual(
    closeTo([1.3, 0.3, 1.3, 0.1 * flat, 0.2, 0.1, 0.4 * flat, 1, 0.4])
  );
  expect(objects.get('streamed').subtype).toBe('clusters');

  const stars = placesOf(objects.get('stars'));
  expect(stars.map(star => Math.hypot(...star))).toEqual(closeTo(Array(20).fill(4)));
  expect(stars[19]).toEqual(closeTo([0.778467, -3.82935, -0.854441]));
});

test('the sample of version 1 moves as it did', async () => {
  const {objects, cameras, playback} = await loadScene(context.anari, SAMPLE_PATH);
  expect(playback).toMatchObject({clip: {name: 'wave', duration: 4}, time: 0, playing: true});
  playback.clip.setTime(2.5);
  expect(placesOf(objects.get('lamp'))).toEqual([[3, 1, -1.5]]);
  expect(placesOf(objects.get('ring'))).toEqual([closeTo([0, 1.5 + 0.25 * Math.sin(5), 0])]);
  expect(objects.get('ring').state.transforms[8]).toBeCloseTo(Math.sin(2.5));
  expect(objects.get('gold').getParameter('roughness')).toBe(0.8);
  expect(objects.get('flag', 'geometry').getParameter('morphWeights')).toEqual([0.75]);
  const {jointMatrices} = objects.get('flag', 'surface').getParameter('skin');
  expect([...jointMatrices.subarray(28, 31)]).toEqual([3, 0, -1.5]);
  expect(cameras[2].state.position).toEqual(closeTo([12 * Math.sin(1.25), 4, 12 * Math.cos(1.25)]));
});
