import type {NumericData} from '../array.ts';
import {ParameterFault} from '../parameter.ts';
import {type Attribute, type CommonValues, readAttributes} from './attributes.ts';

/** Vertices, and primitives of a fixed number of corners over them, checked and copied. */
export interface PrimitiveList {
  positions: Float32Array | Float64Array;
  vertexCount: number;
  /** The vertex at each corner of each primitive. */
  corners: Uint32Array;
  primitiveCount: number;
  attributes: Attribute[];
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

export function readPrimitiveList(values: CommonValues, cornersEach: number): PrimitiveList {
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
  return {
    positions: data instanceof Float32Array ? data.slice() : new Float64Array(data),
    vertexCount,
    corners,
    primitiveCount,
    attributes: readAttributes(values, {
      faceVarying: corners.length,
      vertex: vertexCount,
      primitive: primitiveCount
    })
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
  const faulty = data.findIndex(value => !(value >= 0 && value < Infinity));
  if (faulty >= 0) {
    throw new ParameterFault(
      `must be finite and not negative, but element ${faulty} is ${data[faulty]}`,
      parameter
    );
  }
  return element => data[element];
}
