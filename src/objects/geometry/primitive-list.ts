import {equalContents, type NumericData, numericArray} from '../array.ts';
import {ParameterFault, positive, type Values} from '../parameter.ts';
import {
  type Attributes,
  attributeParameters,
  constantAttributeParameters,
  gather,
  readAttributes,
  type Scope,
  type ScopeCounts
} from './attributes.ts';
import type {GeometryState} from './mesh.ts';

export const commonParameters = {
  'vertex.position': numericArray('vec3')({description: 'Three numbers a vertex.'}),
  'primitive.index': numericArray('integer')({
    description: 'The vertices of each primitive. Unset, consecutive ones.'
  }),
  positionPrecision: positive({
    description:
      'Step of the grid that positions snap to, rounded down to a power of two. ' +
      'Unset, it follows from the mesh.'
  }),
  ...constantAttributeParameters,
  ...attributeParameters('vertex'),
  ...attributeParameters('primitive')
};

export type CommonValues = Values<typeof commonParameters>;

/** How a mesh's vertices lead back to the list of primitives that it was made from. */
export interface Topology {
  /** The list's vertex at each corner of each primitive. */
  corners: Uint32Array;
  cornersEach: number;
  /** The corner that each of the mesh's vertices stands for. Unset, they are the list's vertices. */
  cornerOfVertex?: Uint32Array;
}

/** Vertices, and primitives of a fixed number of corners over them, checked and copied. */
export interface PrimitiveList extends Topology {
  positions: Float32Array | Float64Array;
  vertexCount: number;
  primitiveCount: number;
  counts: ScopeCounts;
  attributes: Attributes;
}

/** Lays an array over the list out over a mesh's vertices. It may come back as it is. */
export function spreadOver<Numbers extends Float32Array | Float64Array | Uint32Array>(
  {corners, cornersEach, cornerOfVertex}: Topology,
  scope: Scope,
  values: Numbers,
  size: number
): Numbers {
  if (!cornerOfVertex) return values;
  const elementOf = {
    faceVarying: (vertex: number) => cornerOfVertex[vertex],
    vertex: (vertex: number) => corners[cornerOfVertex[vertex]],
    primitive: (vertex: number) => Math.floor(cornerOfVertex[vertex] / cornersEach)
  };
  return gather(values, size, cornerOfVertex.length, elementOf[scope]);
}

function readCorners(index: NumericData | undefined, vertexCount: number): Uint32Array {
  const corners = new Uint32Array(index ? index.data.length : vertexCount);
  for (let corner = 0; corner < corners.length; corner++) {
    const vertex = index ? index.data[corner] : corner;
    corners[corner] = vertex;
    if (corners[corner] !== vertex || vertex >= vertexCount) {
      throw new ParameterFault(
        `must name one of the ${vertexCount} vertices, counted from 0, ` +
          `but element ${corner} is ${vertex}`,
        'primitive.index'
      );
    }
  }
  return corners;
}

export function readPrimitiveList(
  values: CommonValues,
  cornersEach: number,
  previous: GeometryState | undefined
): PrimitiveList {
  const {'vertex.position': position, 'primitive.index': index} = values;
  if (!position) throw new ParameterFault('is required', 'vertex.position');
  const {data, components = 3} = position;
  if (data.length % 3 !== 0 || components !== 3) {
    throw new ParameterFault('must have 3 numbers a vertex', 'vertex.position');
  }
  const vertexCount = data.length / 3;
  const corners = readCorners(index, vertexCount);
  if (corners.length % cornersEach !== 0) {
    throw new ParameterFault(
      `must give ${cornersEach} vertices a primitive, but gives ${corners.length} in all`,
      index ? 'primitive.index' : 'vertex.position'
    );
  }
  const primitiveCount = corners.length / cornersEach;
  const counts = {faceVarying: corners.length, vertex: vertexCount, primitive: primitiveCount};
  const last = previous?.topology?.corners;
  return {
    positions: data instanceof Float32Array ? data.slice() : new Float64Array(data),
    vertexCount,
    corners: last && equalContents(last, corners) ? last : corners,
    cornersEach,
    primitiveCount,
    counts,
    attributes: readAttributes(values, counts, previous?.attributes)
  };
}

/** Reads one number an element from an optional array, such as radii. */
export function readScalars(
  array: NumericData | undefined,
  parameter: string,
  count: number,
  fallback: number
): (element: number) => number {
  if (!array) return () => fallback;
  const {data} = array;
  if (data.length !== count) {
    throw new ParameterFault(`must have ${count} numbers, not ${data.length}`, parameter);
  }
  const faulty = data.findIndex(value => !(value >= 0 && Math.fround(value) < Infinity));
  if (faulty >= 0) {
    throw new ParameterFault(
      `must be finite and not negative, but element ${faulty} is ${data[faulty]}`,
      parameter
    );
  }
  return element => data[element];
}
