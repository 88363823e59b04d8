import type {Finalization} from '../object.ts';
import {type CommonValues, readAttributes, spreadAttributes} from './attributes.ts';
import {
  boundsOfMesh,
  equalMeshes,
  type GeometryState,
  type TriangleMesh,
  withoutUnusableTriangles
} from './mesh.ts';

export function skippedMessage(count: number, what: string): string {
  return `${count} ${what} with NaN, infinite or huge positions are skipped.`;
}

/** Commits a mesh. One that equals the last keeps its state, and so its clusters. */
export function meshState(
  source: TriangleMesh,
  {positionPrecision}: CommonValues,
  {previous, report}: Finalization<GeometryState>
): GeometryState {
  const mesh = withoutUnusableTriangles(source);
  const skipped = (source.indices.length - mesh.indices.length) / 3;
  if (skipped > 0) report('warning', skippedMessage(skipped, 'triangles'));

  const comparable = previous && !previous.sphereList;
  if (comparable && previous.positionPrecision === positionPrecision) {
    if (equalMeshes(previous.mesh, mesh)) return previous;
  }
  const bounds = boundsOfMesh(mesh);
  const triangleCount = mesh.indices.length / 3;
  return {mesh, meshBounds: bounds, bounds, triangleCount, positionPrecision};
}

/** Commits a generated shape, all of which is primitive 0. */
export function shapeState(
  shape: TriangleMesh,
  values: CommonValues,
  finalization: Finalization<GeometryState>
): GeometryState {
  const attributes = readAttributes(values, {vertex: 1, primitive: 1});
  const mesh = {
    ...shape,
    ...spreadAttributes(attributes, shape.positions.length / 3, {}),
    primitiveIds: new Uint32Array(shape.indices.length / 3)
  };
  return meshState(mesh, values, finalization);
}
