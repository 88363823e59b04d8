import {Vector3} from '@math.gl/core';
import {numericArray} from '../array.ts';
import {defineSubtype, type Finalization} from '../object.ts';
import {choice, integer, positive, type Values} from '../parameter.ts';
import {type LathedMesh, lathe, type OutlinePoint} from './lathe.ts';
import type {GeometryState} from './mesh.ts';
import {meshState, shapeState} from './mesh-state.ts';
import {
  commonParameters,
  type PrimitiveList,
  readPrimitiveList,
  readScalars
} from './primitive-list.ts';

const parameters = {
  ...commonParameters,
  radius: positive({description: 'Where no array gives one.', default: 1}),
  height: positive({description: 'Of the single shape, along y.', default: 1}),
  segments: integer({description: 'Edges around.', default: 32, minimum: 3, maximum: 1024}),
  caps: choice(['none', 'first', 'second', 'both'], {
    description: 'Which ends are closed. Unset, both of the single shape and none of a list.'
  }),
  'vertex.cap': numericArray('integer')({description: 'Non-zero closes the end at that vertex.'})
};

type TubeValues = Values<typeof parameters>;

interface TubeEnd {
  radius: number;
  capped: boolean;
}

function isCapped(caps: TubeValues['caps'], end: number): boolean {
  return caps === 'both' || caps === (end === 0 ? 'first' : 'second');
}

/** A cone with its tip cut off, centred on the y axis, with its first end at the bottom. */
function tube(bottom: TubeEnd, top: TubeEnd, height: number, segments: number): LathedMesh {
  const taper = bottom.radius - top.radius;
  const slant = Math.hypot(height, taper);
  const ring = (radius: number, side: number, normal: OutlinePoint['normal']): OutlinePoint => ({
    radius,
    y: (side * height) / 2,
    normal,
    v: (1 - side) / 2
  });
  const wallNormal = [height / slant, taper / slant] as const;
  const strips = [[ring(bottom.radius, -1, wallNormal), ring(top.radius, 1, wallNormal)]];
  if (bottom.capped) strips.push([ring(0, -1, [0, -1]), ring(bottom.radius, -1, [0, -1])]);
  if (top.capped) strips.push([ring(top.radius, 1, [0, 1]), ring(0, 1, [0, 1])]);
  return lathe(strips, segments);
}

/** Appends `vectors`, turned so that y points along `axis` and moved by `offset`. */
function appendTurned(
  target: number[],
  vectors: ArrayLike<number>,
  axis: Vector3,
  offset: ArrayLike<number>
): void {
  const x = axis
    .clone()
    .cross(Math.abs(axis.z) < 0.9 ? [0, 0, 1] : [1, 0, 0])
    .normalize();
  const z = x.clone().cross(axis);
  for (let at = 0; at < vectors.length; at += 3) {
    for (let i = 0; i < 3; i++) {
      target.push(
        x[i] * vectors[at] + axis[i] * vectors[at + 1] + z[i] * vectors[at + 2] + offset[i]
      );
    }
  }
}

function tubeListState(
  list: PrimitiveList,
  values: TubeValues,
  radiusAt: (corner: number) => number,
  finalization: Finalization<GeometryState>
): GeometryState {
  const capOf = readScalars(values['vertex.cap'], 'vertex.cap', list.vertexCount, 0);
  const endAt = (corner: number): TubeEnd => ({
    radius: radiusAt(corner),
    capped: values['vertex.cap']
      ? capOf(list.corners[corner]) !== 0
      : isCapped(values.caps, corner % 2)
  });
  const pointAt = (corner: number) => {
    const at = list.corners[corner] * 3;
    return list.positions.subarray(at, at + 3);
  };

  const positions: number[] = [];
  const normals: number[] = [];
  const indices: number[] = [];
  const primitiveIds: number[] = [];
  const sourceCorners: number[] = [];
  for (let primitive = 0; primitive < list.primitiveCount; primitive++) {
    const [first, second] = [pointAt(primitive * 2), pointAt(primitive * 2 + 1)];
    // Plain arithmetic lets NaN through, to be skipped and reported with the triangles it spoils.
    const span = [0, 1, 2].map(i => second[i] - first[i]);
    const center = span.map((length, i) => first[i] + length / 2);
    const height = Math.hypot(...span);
    if (height === 0) continue;
    const axis = new Vector3(Number.isFinite(height) ? span : [0, 1, 0]).normalize();
    const part = tube(endAt(primitive * 2), endAt(primitive * 2 + 1), height, values.segments);

    for (const index of part.indices) indices.push(sourceCorners.length + index);
    for (let at = 0; at < part.indices.length; at += 3) primitiveIds.push(primitive);
    for (let at = 1; at < part.positions.length; at += 3) {
      sourceCorners.push(primitive * 2 + (part.positions[at] > 0 ? 1 : 0));
    }
    appendTurned(positions, part.positions, axis, center);
    appendTurned(normals, part.normals, axis, [0, 0, 0]);
  }
  const mesh = {
    positions: Float64Array.from(positions),
    normals: Float32Array.from(normals),
    indices: Uint32Array.from(indices),
    primitiveIds: Uint32Array.from(primitiveIds)
  };
  const {corners, cornersEach} = list;
  const topology = {corners, cornersEach, cornerOfVertex: Uint32Array.from(sourceCorners)};
  return meshState(mesh, topology, list, values, finalization);
}

function singleTubeState(
  values: TubeValues,
  topRadius: number,
  finalization: Finalization<GeometryState>
): GeometryState {
  const {radius, height, segments, caps = 'both'} = values;
  const bottom = {radius, capped: isCapped(caps, 0)};
  const top = {radius: topRadius, capped: isCapped(caps, 1)};
  return shapeState(tube(bottom, top, height, segments), values, finalization);
}

const cylinderParameters = {
  ...parameters,
  'primitive.radius': numericArray('float')({description: 'A radius a cylinder.'})
};

export const cylinderSubtype = defineSubtype<GeometryState, typeof cylinderParameters>({
  description:
    'A cylinder between each two vertices or, without `vertex.position`, one centred on the y axis.',
  parameters: cylinderParameters,
  finalize(values, finalization) {
    if (!values['vertex.position']) return singleTubeState(values, values.radius, finalization);
    const list = readPrimitiveList(values, 2, finalization.previous);
    const radii = values['primitive.radius'];
    const radiusOf = readScalars(radii, 'primitive.radius', list.primitiveCount, values.radius);
    return tubeListState(list, values, corner => radiusOf(corner >> 1), finalization);
  }
});

const coneParameters = {
  ...parameters,
  'vertex.radius': numericArray('float')({description: 'A radius a vertex.'})
};

export const coneSubtype = defineSubtype<GeometryState, typeof coneParameters>({
  description:
    'A cone between each two vertices or, without `vertex.position`, one with its tip to +y.',
  parameters: coneParameters,
  finalize(values, finalization) {
    if (!values['vertex.position']) return singleTubeState(values, 0, finalization);
    const list = readPrimitiveList(values, 2, finalization.previous);
    const radii = values['vertex.radius'];
    const radiusOf = readScalars(radii, 'vertex.radius', list.vertexCount, values.radius);
    return tubeListState(list, values, corner => radiusOf(list.corners[corner]), finalization);
  }
});
