import type {GLTF} from '@gltf-transform/core';
import {memoize} from '../memoize.ts';
import {COMPONENTS, pick, vertexCompactor} from '../meshes/vertices.ts';
import type {DeformableMesh} from '../model.ts';
import type {Accessors} from './accessors.ts';
import {type AttributeReader, readInfluences, readMorphTargets} from './deformation.ts';
import type {Document} from './document.ts';

const SEMANTICS = {
  positions: 'POSITION',
  normals: 'NORMAL',
  tangents: 'TANGENT',
  uv0: 'TEXCOORD_0',
  uv1: 'TEXCOORD_1',
  colors: 'COLOR_0'
} as const;

const NAMES = Object.keys(SEMANTICS) as (keyof typeof SEMANTICS)[];

const [POINTS, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN] = [0, 4, 5, 6] as const;

/** Which of a strip's or fan's vertices is at a corner of one of its triangles. */
function vertexInSequence(mode: number, triangle: number, corner: number): number {
  if (mode === TRIANGLE_FAN) return corner === 2 ? 0 : triangle + corner + 1;
  // Every other triangle of a strip is turned over, to wind as the first does.
  return triangle + (triangle % 2 === 1 && corner > 0 ? 3 - corner : corner);
}

/** Or -1. `findIndex` takes several times as long on millions. */
function firstAtLeast(values: Uint32Array, least: number): number {
  for (let at = 0; at < values.length; at++) if (values[at] >= least) return at;
  return -1;
}

function triangleIndices(
  accessors: Accessors,
  {indices, mode = TRIANGLES}: GLTF.IMeshPrimitive,
  vertexCount: number
): Uint32Array {
  const sequence =
    indices === undefined
      ? new Uint32Array(vertexCount).map((_, vertex) => vertex)
      : accessors.integersOf(indices);
  const stray = firstAtLeast(sequence, vertexCount);
  if (stray >= 0)
    throw new Error(`a primitive names vertex ${sequence[stray]}, but has ${vertexCount}`);
  if (mode === TRIANGLES) return sequence.subarray(0, sequence.length - (sequence.length % 3));
  return new Uint32Array(Math.max(sequence.length - 2, 0) * 3).map(
    (_, at) => sequence[vertexInSequence(mode, Math.floor(at / 3), at % 3)]
  );
}

/** The function returned gives a primitive's triangles at rest, or undefined if it has none. */
export function primitiveReader({accessors, warn}: Document) {
  const compactorFor = memoize(vertexCompactor);

  const read = (primitive: GLTF.IMeshPrimitive, jointCount: number) => {
    const {mode = TRIANGLES, attributes = {}} = primitive;
    if (mode !== TRIANGLES && mode !== TRIANGLE_STRIP && mode !== TRIANGLE_FAN) {
      warn(`its ${mode === POINTS ? 'points' : 'lines'} are skipped`);
      return undefined;
    }
    const count = accessors.countOf(attributes.POSITION);
    if (!count) return undefined;
    let indices = triangleIndices(accessors, primitive, count);
    if (indices.length === 0) return undefined;
    // Many primitives may index a few vertices each of one large accessor.
    let used: Uint32Array | undefined;
    if (indices.length < count) {
      // Other accessors may lie in the same bytes.
      indices = indices.slice();
      used = compactorFor(count)(indices);
    }
    const readAttribute: AttributeReader = (accessor, size) => {
      if (accessors.countOf(accessor) !== count) return undefined;
      const values = accessors.floatsOf(accessor, size);
      return used ? pick(values, used, size) : values;
    };

    const mesh: Partial<DeformableMesh> = {indices};
    for (const name of NAMES) {
      const accessor = attributes[SEMANTICS[name]];
      if (accessor === undefined) continue;
      const values = readAttribute(accessor, COMPONENTS[name]);
      if (values) mesh[name] = values;
      else warn(`a ${SEMANTICS[name]} attribute is skipped: it must have one element a vertex`);
    }
    if (primitive.targets?.length)
      mesh.morphTargets = readMorphTargets(primitive, readAttribute, warn);
    if (jointCount > 0)
      Object.assign(mesh, readInfluences(primitive, readAttribute, jointCount, warn));
    return mesh as DeformableMesh;
  };

  // Characters that share a mesh, each with a skin of its own, share its clusters.
  const readerFor = memoize((jointCount: number) =>
    memoize((primitive: GLTF.IMeshPrimitive) => read(primitive, jointCount))
  );
  return (primitive: GLTF.IMeshPrimitive, jointCount: number) => readerFor(jointCount)(primitive);
}
