import {type Accessor, Primitive} from '@gltf-transform/core';
import {memoize} from '../memoize.ts';
import {COMPONENTS, pickVertices, type Vertices, vertexCompactor} from '../meshes/vertices.ts';
import type {DeformableMesh, Warn} from '../model.ts';
import {floatsOf} from './accessors.ts';
import {pickDeformation, readInfluences, readMorphTargets} from './deformation.ts';

const SEMANTICS = {
  positions: 'POSITION',
  normals: 'NORMAL',
  tangents: 'TANGENT',
  uv0: 'TEXCOORD_0',
  uv1: 'TEXCOORD_1',
  colors: 'COLOR_0'
} as const;

const {TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN, POINTS} = Primitive.Mode;

/** Which of a strip's or fan's vertices is at a corner of one of its triangles. */
function vertexInSequence(mode: number, triangle: number, corner: number): number {
  if (mode === TRIANGLE_FAN) return corner === 2 ? 0 : triangle + corner + 1;
  // Every other triangle of a strip is turned over, to wind as the first does.
  return triangle + (triangle % 2 === 1 && corner > 0 ? 3 - corner : corner);
}

function triangleIndices(primitive: Primitive, vertexCount: number): Uint32Array {
  const stored = primitive.getIndices()?.getArray();
  const sequence = stored
    ? new Uint32Array(stored)
    : new Uint32Array(vertexCount).map((_, vertex) => vertex);
  for (let at = 0; at < sequence.length; at++) {
    if (sequence[at] < vertexCount) continue;
    throw new Error(`a primitive names vertex ${sequence[at]}, but has ${vertexCount}`);
  }
  const mode = primitive.getMode();
  if (mode === TRIANGLES) return sequence.subarray(0, sequence.length - (sequence.length % 3));
  return new Uint32Array(Math.max(sequence.length - 2, 0) * 3).map(
    (_, at) => sequence[vertexInSequence(mode, Math.floor(at / 3), at % 3)]
  );
}

/** The function returned gives a primitive's triangles at rest, or undefined if it has none. */
export function primitiveReader(warn: Warn) {
  // Many primitives may index a few vertices each of one large accessor.
  const floatsBySize = memoize((size: number) =>
    memoize((accessor: Accessor) => floatsOf(accessor, size))
  );
  const compactorFor = memoize(vertexCompactor);

  const verticesOf = (primitive: Primitive, count: number): Vertices => {
    const vertices: Partial<Record<keyof Vertices, Float32Array>> = {};
    for (const name of Object.keys(SEMANTICS) as (keyof Vertices)[]) {
      const accessor = primitive.getAttribute(SEMANTICS[name]);
      if (!accessor) continue;
      if (accessor.getCount() === count) vertices[name] = floatsBySize(COMPONENTS[name])(accessor);
      else warn(`a ${SEMANTICS[name]} attribute is skipped: it must have one element a vertex`);
    }
    return vertices as Vertices;
  };

  const read = (primitive: Primitive, jointCount: number): DeformableMesh | undefined => {
    const mode = primitive.getMode();
    if (![TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(mode)) {
      warn(`its ${mode === POINTS ? 'points' : 'lines'} are skipped`);
      return undefined;
    }
    const count = primitive.getAttribute(SEMANTICS.positions)?.getCount();
    if (!count) return undefined;
    const indices = triangleIndices(primitive, count);
    if (indices.length === 0) return undefined;
    const vertices = verticesOf(primitive, count);
    const morphTargets = readMorphTargets(primitive, count, warn);
    const deformation = {
      ...(jointCount > 0 && readInfluences(primitive, count, jointCount, warn)),
      ...(morphTargets.length > 0 && {morphTargets})
    };
    if (indices.length >= count) return {...vertices, ...deformation, indices};
    const used = compactorFor(count)(indices);
    return {...pickVertices(vertices, used), ...pickDeformation(deformation, used, count), indices};
  };

  // Characters that share a mesh, each with a skin of its own, share its clusters.
  const readerFor = memoize((jointCount: number) =>
    memoize((primitive: Primitive) => read(primitive, jointCount))
  );
  return (primitive: Primitive, jointCount: number) => readerFor(jointCount)(primitive);
}
