// Commits meshes. While the triangles stay the same, so do the mesh that clusters are built from and
// its clusters: new vertices become a shape to deform them to, and new attributes are read from tables.

import {merge} from '../../common/records.ts';
import {equalContents} from '../array.ts';
import type {Finalization} from '../object.ts';
import {morphedBounds} from '../pose.ts';
import {ATTRIBUTE_NAMES, type Attributes, readAttributes} from './attributes.ts';
import {
  type DeformationValues,
  haveSameArrays,
  readMorphing,
  readSkinning,
  type Spread
} from './deformation.ts';
import {
  boundsOfMesh,
  type GeometryState,
  type Shape,
  type TriangleMesh,
  withoutUnusableTriangles
} from './mesh.ts';
import {
  type CommonValues,
  type PrimitiveList,
  spreadOver,
  type Topology
} from './primitive-list.ts';

/** A shape takes about 50 bytes a triangle, and at default limits the scene's tables hold 128 MiB. */
const MOST_RESHAPED_TRIANGLES = 1_500_000;

/** The attributes that clusters have a stream for, with the numbers that it holds. */
const STREAMED = [
  ['attribute0', 'uv0', 2],
  ['attribute1', 'uv1', 2],
  ['color', 'colors', 4]
] as const;

export function skippedMessage(count: number, what: string): string {
  return `${count} ${what} with NaN, infinite or huge positions are skipped.`;
}

function usableTriangles(
  source: TriangleMesh,
  {report}: Finalization<GeometryState>
): TriangleMesh {
  const mesh = withoutUnusableTriangles(source);
  const skipped = (source.indices.length - mesh.indices.length) / 3;
  if (skipped > 0) report('warning', skippedMessage(skipped, 'triangles'));
  return mesh;
}

function restState(mesh: TriangleMesh, positionPrecision: number | undefined): GeometryState {
  const bounds = boundsOfMesh(mesh);
  return {
    mesh,
    meshBounds: bounds,
    bounds,
    triangleCount: mesh.indices.length / 3,
    positionPrecision
  };
}

/** Those that fit a stream. Scalar fields do not, since simplification would weigh them as texture coordinates. */
export function streamedAttributes(attributes: Attributes) {
  return STREAMED.flatMap(([name, stream, size]) => {
    const attribute = attributes[name];
    return attribute?.size === size && attribute.scope !== 'constant'
      ? [{name, stream, attribute, scope: attribute.scope}]
      : [];
  });
}

/** A mesh to build, with the attributes that fit its streams. */
function newMeshState(
  triangles: TriangleMesh,
  topology: Topology,
  attributes: Attributes,
  {positionPrecision}: CommonValues
): GeometryState {
  const mesh = {...triangles};
  const builtAttributes: Attributes = {};
  for (const {name, stream, attribute, scope} of streamedAttributes(attributes)) {
    if (scope !== 'vertex' && !topology.cornerOfVertex) continue;
    mesh[stream] = spreadOver(topology, scope, attribute.values, attribute.size);
    builtAttributes[name] = attribute;
  }
  return merge(restState(mesh, positionPrecision), {topology, builtAttributes});
}

function haveSameTriangles(
  {mesh, topology}: GeometryState,
  triangles: TriangleMesh,
  other: Topology
): boolean {
  return (
    topology !== undefined &&
    mesh.positions.length === triangles.positions.length &&
    !mesh.normals === !triangles.normals &&
    !mesh.tangents === !triangles.tangents &&
    equalContents(topology.corners, other.corners) &&
    equalContents(topology.cornerOfVertex, other.cornerOfVertex) &&
    equalContents(mesh.indices, triangles.indices) &&
    equalContents(mesh.primitiveIds, triangles.primitiveIds)
  );
}

/** The previous state with these vertices. Arrays that have not changed stay the same objects. */
function reshapedState(previous: GeometryState, triangles: TriangleMesh): GeometryState {
  const last = previous.shape ?? previous.mesh;
  const kept = <Name extends keyof Shape>(name: Name) =>
    (equalContents(last[name], triangles[name]) ? last : triangles)[name];
  const shape = {
    positions: kept('positions'),
    normals: kept('normals'),
    tangents: kept('tangents')
  };
  if (haveSameArrays(shape, last)) return previous;
  return merge(previous, {shape, shapeBounds: boundsOfMesh(triangles)});
}

/** Commits the triangles of a list of primitives. */
export function meshState(
  source: TriangleMesh,
  topology: Topology,
  list: PrimitiveList,
  values: CommonValues & DeformationValues,
  finalization: Finalization<GeometryState>
): GeometryState {
  const {previous} = finalization;
  const triangles = usableTriangles(source, finalization);
  const isPosed = Boolean(values['vertex.joint'] || values.morphTargets?.length);
  const canKeep =
    previous &&
    previous.positionPrecision === values.positionPrecision &&
    isPosed === Boolean(previous.skinning || previous.morphing) &&
    haveSameTriangles(previous, triangles, topology);
  const {attributes, vertexCount} = list;
  const kept = canKeep ? reshapedState(previous, triangles) : undefined;
  const isTooLarge =
    !isPosed && kept !== previous && triangles.indices.length / 3 > MOST_RESHAPED_TRIANGLES;
  const base = kept && !isTooLarge ? kept : newMeshState(triangles, topology, attributes, values);

  const spread: Spread = (numbers, size) => spreadOver(topology, 'vertex', numbers, size);
  const skinning = readSkinning(values, vertexCount, spread, base.skinning);
  const morphing = readMorphing(values, vertexCount, spread, base.morphing);
  const isSamePose = base === previous && skinning === base.skinning && morphing === base.morphing;
  if (isSamePose) return attributes === base.attributes ? base : {...base, attributes};
  const unmorphed = base.shapeBounds ?? base.meshBounds;
  return merge(base, {
    attributes,
    skinning,
    morphing,
    bounds: unmorphed && morphedBounds(unmorphed, morphing)
  });
}

/** A single shape has one vertex and one primitive, so all its attributes are constant. */
function constantAttributes(values: CommonValues, previous: Attributes | undefined): Attributes {
  const attributes = readAttributes(values, {vertex: 1, primitive: 1});
  const isSame = ATTRIBUTE_NAMES.every(name =>
    equalContents(attributes[name]?.values, previous?.[name]?.values)
  );
  if (previous && isSame) return previous;
  for (const attribute of Object.values(attributes)) attribute.scope = 'constant';
  return attributes;
}

/** Commits a generated shape, all of which is primitive 0. */
export function shapeState(
  shape: TriangleMesh,
  values: CommonValues,
  finalization: Finalization<GeometryState>
): GeometryState {
  const {previous} = finalization;
  const {positionPrecision} = values;
  const primitiveIds = new Uint32Array(shape.indices.length / 3);
  const mesh = usableTriangles(merge(shape, {primitiveIds}), finalization);
  const attributes = constantAttributes(values, previous?.attributes);
  const canKeep =
    previous &&
    !previous.topology &&
    previous.positionPrecision === positionPrecision &&
    equalContents(previous.mesh.positions, mesh.positions);
  if (canKeep && attributes === previous.attributes) return previous;
  return merge(canKeep ? previous : restState(mesh, positionPrecision), {attributes});
}
