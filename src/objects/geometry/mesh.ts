import {isUsableCoordinate, isUsablePoint} from '../../common/coordinates.ts';
import {type Bounds, boundsOrNull, emptyBounds} from '../bounds.ts';
import type {Attributes} from './attributes.ts';
import type {Morphing, Skinning} from './deformation.ts';
import type {Topology} from './primitive-list.ts';

/** What deformation may change of a mesh's vertices. */
export interface Shape {
  positions: Float32Array | Float64Array;
  normals?: Float32Array;
  /** Four numbers each. */
  tangents?: Float32Array;
}

/** The form that every geometry commits to. It owns its arrays and is never changed. */
export interface TriangleMesh extends Shape {
  indices: Uint32Array;
  uv0?: Float32Array;
  uv1?: Float32Array;
  colors?: Float32Array;
  /** The primitive that each triangle came from, in rising order. Unset, triangle i is primitive i. */
  primitiveIds?: Uint32Array;
}

/** Spheres are placements of one unit sphere, so that a million of them need one small mesh. */
export interface SphereList {
  count: number;
  /** Centre and radius of each. */
  spheres: Float64Array;
  /** Of those above 0. */
  smallestRadius: number;
}

export interface GeometryState {
  /** What clusters are built from. It stays the same object while the triangles are the same. */
  mesh: TriangleMesh;
  /** Of `mesh` alone. */
  meshBounds: Bounds | null;
  /** Where set, `mesh` is drawn once for each of these. */
  sphereList?: SphereList;
  /** Set once its vertices have differed from those of `mesh`, with the box around them. */
  shape?: Shape;
  shapeBounds?: Bounds | null;
  skinning?: Skinning;
  morphing?: Morphing;
  /** Of a list of primitives. */
  topology?: Topology;
  attributes?: Attributes;
  /** Those that `mesh` holds, which later commits may have replaced. */
  builtAttributes?: Attributes;
  /** Holds it under its morph weights. Replaced whenever its shape changes, and only then. */
  bounds: Bounds | null;
  triangleCount: number;
  /** Step of the grid that positions snap to, where the application chose one. */
  positionPrecision: number | undefined;
}

export function withoutUnusableTriangles(mesh: TriangleMesh): TriangleMesh {
  const {positions, indices, primitiveIds} = mesh;
  let firstUnusable = 0;
  while (firstUnusable < positions.length && isUsableCoordinate(positions[firstUnusable])) {
    firstUnusable++;
  }
  if (firstUnusable === positions.length) return mesh;

  const kept = new Uint32Array(indices.length);
  const keptIds = new Uint32Array(indices.length / 3);
  let count = 0;
  for (let triangle = 0; triangle < keptIds.length; triangle++) {
    let isUsable = true;
    for (let corner = 0; corner < 3; corner++) {
      kept[3 * count + corner] = indices[3 * triangle + corner];
      isUsable &&= isUsablePoint(positions, 3 * indices[3 * triangle + corner]);
    }
    if (isUsable) keptIds[count++] = primitiveIds?.[triangle] ?? triangle;
  }
  return {...mesh, indices: kept.slice(0, 3 * count), primitiveIds: keptIds.slice(0, count)};
}

/** Vertices that no triangle uses do not count. */
export function boundsOfMesh({positions, indices}: TriangleMesh): Bounds | null {
  const isUsed = new Uint8Array(positions.length / 3);
  for (let corner = 0; corner < indices.length; corner++) isUsed[indices[corner]] = 1;
  const bounds = emptyBounds();
  for (let axis = 0; axis < 3; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let vertex = 0; vertex < isUsed.length; vertex++) {
      const value = positions[vertex * 3 + axis];
      if (value < min && isUsed[vertex]) min = value;
      if (value > max && isUsed[vertex]) max = value;
    }
    bounds.min[axis] = min;
    bounds.max[axis] = max;
  }
  return boundsOrNull(bounds);
}
