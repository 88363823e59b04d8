// A small scene, and what the tests of JSON scenes ask of one.

import {frameBounds} from 'lumanari/scene';
import {expect} from 'vitest';

export const SAMPLE_PATH = 'test/files/version-1.json';

/** A red ball on a floor, with whatever `parts` add or replace. */
export function room(parts = {}) {
  return {
    version: 1,
    camera: {'@@type': 'perspective', position: [0, 2, 6]},
    renderer: {'@@type': 'nanite', exposure: 1},
    geometries: {floor: {'@@type': 'quad', width: 8}, ball: {'@@type': 'sphere', segments: 8}},
    materials: {grey: {'@@type': 'matte'}, red: {'@@type': 'matte', color: [1, 0, 0]}},
    surfaces: {
      floor: {geometry: 'floor', material: 'grey'},
      ball: {geometry: 'ball', material: 'red'}
    },
    instances: [
      {'@@id': 'floor', surface: 'floor'},
      {'@@id': 'ball', surface: 'ball', position: [0, 1, 0]}
    ],
    lights: [{'@@id': 'sun', '@@type': 'directional', direction: [-1, -2, -1], irradiance: 3}],
    ...parts
  };
}

/** A copy with the value at each path, such as `lights/0/color`, set. Undefined removes it. */
export function edited(description, values) {
  const copy = structuredClone(description);
  for (const [path, value] of Object.entries(values)) {
    const keys = path.split('/');
    const last = keys.pop();
    const parent = keys.reduce((entry, key) => entry[key], copy);
    if (value === undefined) delete parent[last];
    else parent[last] = value;
  }
  return copy;
}

/** The translation of each of an instance's placements. */
export function placesOf({state: {transforms, count}}) {
  return Array.from({length: count}, (_, at) => [12, 13, 14].map(x => transforms[at * 16 + x]));
}

/** The channels that tell two scenes apart, from the scene's own camera if it has one. */
export async function pictureOf(anari, {world, cameras = []}) {
  const camera = cameras[0] ?? anari.newCamera('perspective', frameBounds(world.bounds));
  const plain = {shadows: false, temporalAntialiasing: false, ambientRadiance: 0.2};
  const renderer = anari.newRenderer('default', plain);
  const frame = anari.newFrame({world, camera, renderer, size: [32, 24]});
  const picture = {};
  for (const channel of ['radiance', 'depth', 'objectId', 'instanceId']) {
    picture[channel] = (await frame.map(channel)).data;
  }
  frame.destroy();
  expect(picture.depth.filter(Number.isFinite).length).toBeGreaterThan(20);
  return picture;
}
