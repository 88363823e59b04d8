/** An indexed triangle mesh with finite positions. Attributes have an element a vertex. */
export interface SourceMesh {
  positions: Float32Array | Float64Array;
  indices: Uint32Array;
  normals?: Float32Array;
  /** With handedness in w. */
  tangents?: Float32Array;
  uv0?: Float32Array;
  uv1?: Float32Array;
  /** Linear RGBA. */
  colors?: Float32Array;
  /** What each triangle reports as its primitive. Unset, its own index. */
  primitiveIds?: Uint32Array;
}

/** The options that decide a mesh's bytes. */
export interface EncodingOptions {
  /** Step of the position grid in object units, rounded down to a power of two. */
  positionPrecision?: number;
  /** Whether clusters say which source primitive each triangle stands for. Default true. */
  primitiveIds?: boolean;
  /** Whether clusters say which source vertex each vertex is. Default false. */
  vertexIds?: boolean;
  /** Whether coarse levels may move vertices to cover what the full mesh covers. Default true. */
  keepCoverage?: boolean;
}

/** The optional arrays that have an element a vertex, with the numbers in each element. */
export const ATTRIBUTES = [
  ['normals', 3],
  ['tangents', 4],
  ['uv0', 2],
  ['uv1', 2],
  ['colors', 4]
] as const;

function checkArray(name: string, array: unknown, types: {name: string}[]): void {
  // By tag, since an array from another realm is no instance of this one's classes.
  const actual = Object.prototype.toString.call(array).slice('[object '.length, -1);
  const names = types.map(type => type.name);
  if (names.includes(actual)) return;
  throw new TypeError(`"${name}" must be a ${names.join(' or ')}, not ${actual}.`);
}

function checkLength(name: string, {length}: ArrayLike<number>, size: number, count: number) {
  if (length === size * count) return;
  const element = name === 'primitiveIds' ? 'triangles' : 'vertices';
  throw new RangeError(
    `"${name}" has ${length} numbers, but ${count} ${element} need ${size * count}.`
  );
}

/** Throws on all that can be seen to be wrong without reading the arrays. */
export function checkShape(source: SourceMesh, {positionPrecision}: EncodingOptions): void {
  checkArray('positions', source?.positions, [Float32Array, Float64Array]);
  checkArray('indices', source.indices, [Uint32Array]);
  for (const name of ['positions', 'indices'] as const) {
    const {length} = source[name];
    if (length % 3 === 0) continue;
    throw new RangeError(`"${name}" has ${length} numbers, which is not a multiple of 3.`);
  }
  for (const [name, size] of ATTRIBUTES) {
    if (!source[name]) continue;
    checkArray(name, source[name], [Float32Array]);
    checkLength(name, source[name], size, source.positions.length / 3);
  }
  if (source.primitiveIds) {
    checkArray('primitiveIds', source.primitiveIds, [Uint32Array]);
    checkLength('primitiveIds', source.primitiveIds, 1, source.indices.length / 3);
  }
  if (positionPrecision === undefined) return;
  if (!(Number.isFinite(positionPrecision) && positionPrecision > 0)) {
    throw new RangeError(
      `"positionPrecision" must be a positive number, not ${positionPrecision}.`
    );
  }
}

export function writeCross(
  product: Float64Array,
  ux: number,
  uy: number,
  uz: number,
  vx: number,
  vy: number,
  vz: number
): void {
  product[0] = uy * vz - uz * vy;
  product[1] = uz * vx - ux * vz;
  product[2] = ux * vy - uy * vx;
}

/**
 * Writes the normal of the triangle at three offsets into `positions`, as long as twice its area.
 * The page codec predicts with it, so stored files depend on the order of these operations.
 */
export function areaNormal(
  positions: SourceMesh['positions'] | Int32Array,
  a: number,
  b: number,
  c: number,
  normal: Float64Array
): void {
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  writeCross(normal, ux, uy, uz, vx, vy, vz);
}

/** Writes the `areaNormal` of a mesh's triangle, and returns its length. */
export function faceNormal(
  {positions, indices}: Pick<SourceMesh, 'positions' | 'indices'>,
  triangle: number,
  normal: Float64Array
): number {
  const first = triangle * 3;
  areaNormal(positions, indices[first] * 3, indices[first + 1] * 3, indices[first + 2] * 3, normal);
  return Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
}

/** The triangle for a sample: evenly spread, in a stride that does not lock on to a mesh's rows. */
export function sampledTriangle(
  sample: number,
  sampleCount: number,
  triangleCount: number
): number {
  if (triangleCount <= sampleCount) return sample;
  const goldenRatio = (Math.sqrt(5) - 1) / 2;
  return Math.floor(((sample + ((sample * goldenRatio) % 1)) * triangleCount) / sampleCount);
}

/** Copies some elements, of `size` numbers each. */
export function pickRows<Rows extends Float32Array | Float64Array | Uint32Array>(
  source: Rows,
  size: number,
  rows: Uint32Array
): Rows {
  const picked = new (source.constructor as new (length: number) => Rows)(rows.length * size);
  // By columns, as a loop over so few of them costs more than its body.
  for (let at = 0; at < size; at++) {
    for (let index = 0; index < rows.length; index++)
      picked[index * size + at] = source[rows[index] * size + at];
  }
  return picked;
}
