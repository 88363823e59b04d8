// What the page shows without a model: a field of knots, as the files of a JSON scene.

import {formatScene, type SceneDescription} from 'lumanari/scene';
import {groundSide} from '../examples/scenes/field.ts';
import {FINISHES, fieldByFinish, knotMesh} from '../examples/scenes/knots.ts';

const KNOTS_A_SIDE = {hardware: 101, software: 5};

export function demoFiles(isSoftware: boolean): File[] {
  const side = KNOTS_A_SIDE[isSoftware ? 'software' : 'hardware'];
  const {positions, normals, indices} = knotMesh();
  const field = fieldByFinish(side);
  const eachFinish = <Entry>(entryOf: (name: string) => Entry) =>
    Object.fromEntries(Object.keys(FINISHES).map(name => [name, entryOf(name)]));
  const description: SceneDescription = {
    version: 1,
    camera: {'@@type': 'perspective', position: [1.7, 1.9, 2.9], target: [0, 0.3, 0], fovy: 0.8},
    materials: {
      ...Object.fromEntries(
        field.map(({name, finish}) => [name, {'@@type': 'physicallyBased', ...finish}])
      ),
      slate: {'@@type': 'matte', color: [0.1, 0.11, 0.13]}
    },
    geometries: {
      knot: {
        '@@type': 'triangle',
        'vertex.position': 'positions',
        'vertex.normal': 'normals',
        'primitive.index': 'indices'
      },
      ground: {'@@type': 'quad', width: groundSide(side)}
    },
    surfaces: {
      ...eachFinish(material => ({geometry: 'knot', material})),
      ground: {geometry: 'ground', material: 'slate'}
    },
    instances: [
      ...field.map(({name}) => ({'@@id': `${name} knots`, surface: name, matrix: name})),
      {'@@id': 'ground', surface: 'ground'}
    ],
    arrays: {
      positions: {source: 'positions.bin'},
      normals: {source: 'normals.bin'},
      indices: {source: 'indices.bin', componentType: 'uint32'},
      ...eachFinish(name => ({source: `${name}.bin`}))
    }
  };
  const matrices = field.map(({name, transform}) => [name, transform]);
  const arrays = [...Object.entries({positions, normals, indices}), ...matrices];
  return [
    new File([formatScene(description)], 'knots.json'),
    ...arrays.map(([name, numbers]) => new File([numbers as BlobPart], `${name}.bin`))
  ];
}
