// What objects have committed. Applications reuse the arrays that they pass, so where an object
// keeps a copy of one, the copy counts.

import {
  ANARIGeometry,
  ANARIGroup,
  ANARIInstance,
  type ANARIObject,
  ANARISurface,
  ANARIWorld
} from 'lumanari';

export type Parameters = Record<string, unknown>;
export type Placements = ANARIInstance['state'];

/** In the order of the bits of an instance's mask. */
const ATTRIBUTES = ['attribute0', 'attribute1', 'attribute2', 'attribute3', 'color'];

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

export function isPlainObject(value: unknown): value is Parameters {
  return typeof value === 'object' && value?.constructor === Object;
}

export function isSame(one: unknown, other: unknown): boolean {
  if (one === other || Object.is(one, other)) return true;
  if (isList(one) && isList(other)) {
    if (one.length !== other.length) return false;
    for (let at = 0; at < one.length; at++) {
      if (one[at] !== other[at] && !isSame(one[at], other[at])) return false;
    }
    return true;
  }
  if (!isPlainObject(one) || !isPlainObject(other)) return false;
  for (const name in one) if (!isSame(one[name], other[name])) return false;
  for (const name in other)
    if (!Object.hasOwn(one, name) && other[name] !== undefined) return false;
  return true;
}

/** The names whose values differ. */
export function differences(one: Parameters, other: Parameters): string[] {
  const added = Object.keys(other).filter(name => !Object.hasOwn(one, name));
  return [...Object.keys(one), ...added].filter(name => !isSame(one[name], other[name]));
}

/** By name, a function that gives the four numbers of a placement. */
export function attributesOf({attributes}: Placements) {
  if (!attributes) return new Map<string, (placement: number) => Float32Array>();
  const {mask, values, rowLength} = attributes;
  const names = ATTRIBUTES.filter((_, bit) => mask & (1 << bit));
  const valueAt = (column: number) => (placement: number) => {
    const start = ((placement * rowLength) % values.length) + column * 4;
    return values.subarray(start, start + 4);
  };
  return new Map(names.map((name, column) => [name, valueAt(column)]));
}

/** Flat, so that they cannot be taken for another count of placements. */
export function attributeRows(count: number, valueAt: (placement: number) => Float32Array) {
  const rows = new Float32Array(count * 4);
  for (let placement = 0; placement < count; placement++)
    rows.set(valueAt(placement), placement * 4);
  return rows;
}

function instanceCopies(state: Placements): Parameters {
  const {groups, transforms, visible, ids, count, attributes} = state;
  const isUniform = attributes?.values.length === attributes?.rowLength;
  const columns = [...attributesOf(state)].map(([name, valueAt]) => [
    name,
    isUniform ? [Array.from(valueAt(0))] : attributeRows(count, valueAt)
  ]);
  return {
    group: groups,
    transform: transforms,
    visible: visible.length === 1 ? visible[0] === 1 : visible,
    id: ids?.length === 1 ? ids[0] : ids,
    ...Object.fromEntries(columns)
  };
}

/** Only a mesh whose vertices are those that were passed has copies of their arrays. */
function geometryCopies({subtype, state}: ANARIGeometry, passed: Parameters): Parameters {
  const {topology, shape = state.mesh, morphing} = state;
  const isAsPassed = ['triangle', 'quad'].includes(subtype) && topology && !topology.cornerOfVertex;
  const copies = {
    morphWeights: morphing?.weights,
    'primitive.index': topology?.corners,
    'vertex.position': isAsPassed && shape.positions,
    'vertex.normal': isAsPassed && shape.normals
  };
  const isStale = ([name, copy]: [string, unknown]) =>
    copy && ArrayBuffer.isView(passed[name]) && !isSame(copy, passed[name]);
  return Object.fromEntries(Object.entries(copies).filter(isStale));
}

/** The parameters with which a new object would be the same as this one. */
export function committedParameters(object: ANARIObject): Parameters {
  const passed = object.copyParameters() as Parameters;
  if (object instanceof ANARIGroup || object instanceof ANARIWorld) return {...object.state};
  if (object instanceof ANARIGeometry) return {...passed, ...geometryCopies(object, passed)};
  if (object instanceof ANARISurface && object.state.skin) {
    // The first matrix is an identity for vertices that stay still.
    return {...passed, skin: {jointMatrices: object.state.skin.matrices.subarray(16)}};
  }
  if (!(object instanceof ANARIInstance)) return passed;
  const copies = Object.entries(instanceCopies(object.state));
  return {...passed, ...Object.fromEntries(copies.filter(([name]) => name in passed))};
}
