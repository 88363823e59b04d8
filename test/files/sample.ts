// The model in the sample files. It has every stream and every kind of tile.

import {tileImage} from 'lumanari/clusters';
import {sheet} from '../clusters/meshes.ts';
import {build, paint, translation} from './models.ts';

export const [COLUMNS, ROWS] = [64, 28];
export const [WIDTH, HEIGHT] = [384, 192];
export const ORIGIN = [4096, 0, 0];

/** All that a torus has at a point of the unit square. */
function torusAt(u: number, v: number) {
  const [around, through] = [2 * Math.PI * (u % 1), 2 * Math.PI * (v % 1)];
  const [x, y] = [Math.cos(around), Math.sin(around)];
  const normal = [x * Math.cos(through), y * Math.cos(through), Math.sin(through)];
  return {
    positions: [x, y, 0].map((center, axis) => ORIGIN[axis] + center + 0.4 * normal[axis]),
    normals: normal,
    tangents: [-y, x, 0, u < 0.5 ? 1 : -1],
    uv0: [u, v],
    uv1: [3 * v, -2 * u],
    colors: [u, v, 0.25, 1]
  };
}

export function vertexAt(vertex: number) {
  return torusAt((vertex % (COLUMNS + 1)) / COLUMNS, Math.floor(vertex / (COLUMNS + 1)) / ROWS);
}

/** Tile by tile from the left: waves that fade out, hard stripes, and one colour. */
export function texelAt(x: number, y: number): number[] {
  if (x >= 256) return [10, 20, 30, 40];
  if (x >= 128) return y & 16 ? [255, 0, 0, 255] : [0, 0, 255, 255];
  return [128 + 100 * Math.sin(x / 9), 128 + 100 * Math.cos(y / 7), x + y / 2, y].map(Math.floor);
}

export const {mesh: SHEET} = sheet(COLUMNS, ROWS, (u, v) => torusAt(u, v).positions);

export const MODEL = {
  materials: [
    {
      name: 'Glaze',
      subtype: 'physicallyBased',
      parameters: {
        baseColor: {subtype: 'image2D', image: 0, parameters: {wrapMode1: 'repeat'}},
        emissive: [0, 0.125, 0],
        roughness: 0.3,
        doubleSided: false
      }
    }
  ],
  surfaces: [{name: 'Ring', mesh: 0, material: 0, parameters: {id: 7}}],
  instances: [
    {
      name: 'Twice',
      surfaces: [0],
      transforms: Float64Array.from([...translation(0, 0, 0), ...translation(6378137.001, 0.1, 3)])
    }
  ],
  extras: {title: 'Sample'}
};

/** What samples have had since version 2: placements for several chunks, and an infinite number. */
export const LATER_MODEL = {
  ...MODEL,
  materials: [
    ...MODEL.materials,
    {subtype: 'physicallyBased', parameters: {transmission: 1, attenuationDistance: Infinity}}
  ],
  surfaces: [...MODEL.surfaces, {mesh: 0, material: 1}],
  instances: [
    ...MODEL.instances,
    {
      name: 'Many',
      surfaces: [1, 0],
      transforms: Float64Array.from(
        Array.from({length: 40}, (_, at) =>
          translation(at, 0, 0).with(5, 1 + ((at * 7) % 40))
        ).flat()
      ),
      parameters: {id: Array.from({length: 40}, (_, at) => 100 + at)}
    }
  ]
};

export async function sampleContent() {
  const vertices = Array.from({length: SHEET.positions.length / 3}, (_, at) => vertexAt(at));
  const streams = ['normals', 'tangents', 'uv0', 'uv1', 'colors'].map(name => [
    name,
    Float32Array.from(vertices.flatMap(vertex => vertex[name]))
  ]);
  const source = {...SHEET, ...Object.fromEntries(streams)};
  return {
    ...LATER_MODEL,
    meshes: [await build(source, {vertexIds: true, positionPrecision: 2 ** -12})],
    images: [tileImage({...paint(WIDTH, HEIGHT, texelAt), srgb: true})]
  };
}
