import {type Accessor, Primitive} from '@gltf-transform/core';
import {memoize} from '../memoize.ts';
import {COMPONENTS, pickVertices, type Vertices, vertexCompactor} from '../meshes/vertices.ts';
import type {ModelMesh, Warn} from '../model.ts';
import {floatsOf} from './accessors.ts';
import {morph, type Pose, skin} from './pose.ts';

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
  const stranger = sequence.find(vertex => vertex >= vertexCount);
  if (stranger !== undefined) {
    throw new Error(`a primitive names vertex ${stranger}, but has ${vertexCount}`);
  }
  const mode = primitive.getMode();
  if (mode === TRIANGLES) return sequence.subarray(0, sequence.length - (sequence.length % 3));
  return new Uint32Array(Math.max(sequence.length - 2, 0) * 3).map(
    (_, at) => sequence[vertexInSequence(mode, Math.floor(at / 3), at % 3)]
  );
}

/** The function returned gives a primitive's triangles, or undefined if it has none. */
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

  return (primitive: Primitive, pose: Pose): ModelMesh | undefined => {
    const mode = primitive.getMode();
    if (![TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(mode)) {
      warn(`its ${mode === POINTS ? 'points' : 'lines'} are skipped`);
      return undefined;
    }
    const count = primitive.getAttribute(SEMANTICS.positions)?.getCount();
    if (!count) return undefined;
    const indices = triangleIndices(primitive, count);
    if (indices.length === 0) return undefined;
    let vertices = morph(verticesOf(primitive, count), primitive, pose.weights);
    if (pose.joints) vertices = skin(vertices, primitive, pose.joints);
    if (indices.length < count) vertices = pickVertices(vertices, compactorFor(count)(indices));
    return {...vertices, indices};
  };
}
