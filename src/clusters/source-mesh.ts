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

export interface BuildOptions {
  /** Step of the position grid in object units, rounded down to a power of two. */
  positionPrecision?: number;
  /** Whether clusters say which source primitive each triangle stands for. Default true. */
  primitiveIds?: boolean;
  /** Whether clusters say which source vertex each vertex is. Default false. */
  vertexIds?: boolean;
}

/** Writes a triangle's normal, as long as twice its area, and returns that length. */
export function faceNormal(
  {positions, indices}: Pick<SourceMesh, 'positions' | 'indices'>,
  triangle: number,
  normal: Float64Array
): number {
  const a = indices[triangle * 3] * 3;
  const b = indices[triangle * 3 + 1] * 3;
  const c = indices[triangle * 3 + 2] * 3;
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    normal[axis] =
      (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
      (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
  }
  return Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
}
