// A build merges vertices that coincide. Where they part later, or may, the mesh is built separated.

import type {EncodingOptions} from '../../clusters/source-mesh.ts';
import {boundsOfMesh, type Shape, type TriangleMesh} from '../../objects/geometry/mesh.ts';
import type {Rig} from './rig.ts';

/** A mesh to build, and how. */
export interface BuildSource {
  mesh: TriangleMesh;
  options: EncodingOptions;
}

/** Shares of a mesh's extent: the grid's step, what the grid may close, and a move that it surely keeps. */
const STEP_SHARE = 2 ** -22;
const CLOSED_SHARE = 2 ** -21;
const OPENING_SHARE = 2 ** -17;
/** Vertices on one grid point are less than this many steps apart, whichever way they turn. */
const SAME_POINT_STEPS = 2;
const SAME_DIRECTION = 1 / 64;

function differ(
  values: ArrayLike<number>,
  size: number,
  a: number,
  b: number,
  tolerance: number
): boolean {
  for (let at = 0; at < size; at++) {
    if (Math.abs(values[a * size + at] - values[b * size + at]) > tolerance) return true;
  }
  return false;
}

/** Whether a shape parts vertices that a rig holds together. */
export function tears(
  {clusters, samePoints, sameVertices}: Rig,
  {positions, normals, tangents}: Shape
): boolean {
  const parts = (
    pairs: Uint32Array,
    values: ArrayLike<number> | undefined,
    size: number,
    tolerance: number
  ) => {
    for (let at = 0; values && at < pairs.length; at += 2) {
      if (differ(values, size, pairs[at], pairs[at + 1], tolerance)) return true;
    }
    return false;
  };
  return (
    parts(samePoints, positions, 3, SAME_POINT_STEPS * clusters.step) ||
    parts(sameVertices, normals, 3, SAME_DIRECTION) ||
    parts(sameVertices, tangents, 4, SAME_DIRECTION)
  );
}

/**
 * Keeps every vertex its own, and opens the triangles that have no area, which a build would drop.
 * That never shows, since a pose replaces every position.
 */
export function separated(mesh: TriangleMesh): BuildSource {
  const {indices} = mesh;
  const box = boundsOfMesh(mesh);
  if (!box) return {mesh, options: {}};
  const extent =
    Math.max(...box.max.map((max, axis) => max - box.min[axis])) ||
    Math.max(1, ...box.max.map(Math.abs));
  const positions = new Float64Array(mesh.positions);
  for (let corner = 0; corner < indices.length; corner++) {
    const [vertex, next] = [indices[corner], indices[corner % 3 === 2 ? corner - 2 : corner + 1]];
    if (vertex === next || differ(mesh.positions, 3, vertex, next, extent * CLOSED_SHARE)) continue;
    // Steps by irrational shares give each vertex a place of its own.
    for (const [axis, share] of [Math.SQRT2, Math.PI, Math.E].entries()) {
      positions[vertex * 3 + axis] =
        mesh.positions[vertex * 3 + axis] + extent * OPENING_SHARE * (((vertex + 1) * share) % 1);
    }
  }
  return {
    mesh: {...mesh, positions},
    options: {vertexIds: true, positionPrecision: extent * STEP_SHARE}
  };
}
