// A model of many objects, whose sizes have nothing to do with their order.

import {moved, randomNumbers, torus} from '../clusters/meshes.ts';
import {build, translation} from './models.ts';

/** One instance of many surfaces, many instances of one, and one of many placements. */
export async function city(count = 60) {
  const random = randomNumbers(5);
  const somewhere = () => [8 * random() - 4, 8 * random() - 4, random()];
  const meshes = [];
  for (let mesh = 0; mesh < count; mesh++) {
    const offset = mesh < count / 2 ? somewhere() : [0, 0, 0];
    meshes.push(await build(moved(torus(8, 4), 0.05 + 0.3 * random(), offset)));
  }
  const all = [...meshes.keys()];
  const scattered = Array.from({length: 5 * count}, () => {
    const scale = 0.1 + random();
    return translation(...somewhere()).map((value, at) => (at < 12 ? value * scale : value));
  });
  return {
    meshes,
    materials: [0, 1, 2].map(hue => ({subtype: 'matte', parameters: {color: [hue / 2, 0.5, 1]}})),
    surfaces: all.map(mesh => ({name: `surface ${mesh}`, mesh, material: mesh % 3})),
    instances: [
      {
        name: 'Block',
        surfaces: all.slice(0, count / 2),
        transforms: Float64Array.from(translation(0, 0, 0))
      },
      ...all.slice(count / 2, -2).map(surface => ({
        name: `House ${surface}`,
        surfaces: [surface],
        transforms: Float64Array.from(translation(...somewhere()))
      })),
      {
        name: 'Trees',
        surfaces: [count - 2],
        transforms: Float64Array.from(scattered.flat()),
        parameters: {id: scattered.map((_, at) => 1000 + at)}
      },
      {name: 'Empty', surfaces: [], transforms: new Float64Array()}
    ]
  };
}
