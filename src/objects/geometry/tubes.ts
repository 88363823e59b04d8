import {numericArray} from '../array.ts';
import {defineSubtype, type Finalization} from '../object.ts';
import {choice, integer, positive, type Values} from '../parameter.ts';
import {lathe} from './lathe.ts';
import type {GeometryState} from './mesh.ts';
import {meshState, shapeState} from './mesh-state.ts';
import {
  commonParameters,
  type PrimitiveList,
  readPrimitiveList,
  readScalars
} from './primitive-list.ts';
import {type TubeEnd, tubeListMesh, tubeOutline} from './tube-mesh.ts';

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

function isCapped(caps: TubeValues['caps'], end: number): boolean {
  return caps === 'both' || caps === (end === 0 ? 'first' : 'second');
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
  const {mesh, cornerOfVertex} = tubeListMesh(list, endAt, values.segments);
  const {corners, cornersEach} = list;
  const topology = {corners, cornersEach, cornerOfVertex};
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
  return shapeState(lathe(tubeOutline(bottom, top, height), segments), values, finalization);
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
