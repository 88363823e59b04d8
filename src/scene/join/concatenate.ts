import {COMPONENTS, type Vertices} from '../meshes/vertices.ts';
import type {ModelMesh} from '../model.ts';
import type {AxisMapping} from './looks.ts';

export interface MeshPiece {
  mesh: ModelMesh;
  /** Applied to its first u and v. */
  move?: Pick<AxisMapping, 'scale' | 'offset'>[];
  /** RGBA that multiplies its colours. */
  tint?: number[];
}

/** One mesh of them all, with their triangles in turn. Missing colours are white. */
export function concatenate(pieces: readonly MeshPiece[]): ModelMesh {
  const total = (name: 'positions' | 'indices') =>
    pieces.reduce((sum, {mesh}) => sum + mesh[name].length, 0);
  const vertices: Partial<Record<keyof Vertices, Float32Array | Float64Array>> = {};
  for (const name of Object.keys(COMPONENTS) as (keyof Vertices)[]) {
    if (!pieces.some(({mesh, tint}) => mesh[name] || (name === 'colors' && tint))) continue;
    const isDouble = pieces.some(({mesh}) => mesh[name] instanceof Float64Array);
    const length = (total('positions') / 3) * COMPONENTS[name];
    vertices[name] = isDouble ? new Float64Array(length) : new Float32Array(length);
  }
  vertices.colors?.fill(1);

  const indices = new Uint32Array(total('indices'));
  let [first, firstCorner] = [0, 0];
  for (const {mesh, move, tint} of pieces) {
    const end = first + mesh.positions.length / 3;
    const share = (name: keyof Vertices) =>
      vertices[name]?.subarray(first * COMPONENTS[name], end * COMPONENTS[name]);
    for (const name of Object.keys(vertices) as (keyof Vertices)[]) {
      share(name)?.set(mesh[name] ?? []);
    }
    const [uvs = [], colors = []] = [share('uv0'), share('colors')];
    for (let at = 0; move && at < uvs.length; at++) {
      uvs[at] = (uvs[at] || 0) * move[at % 2].scale + move[at % 2].offset;
    }
    for (let at = 0; tint && at < colors.length; at++) colors[at] *= tint[at % 4];
    for (let at = 0; at < mesh.indices.length; at++) {
      indices[firstCorner + at] = first + mesh.indices[at];
    }
    first = end;
    firstCorner += mesh.indices.length;
  }
  return {...(vertices as Vertices), indices};
}
