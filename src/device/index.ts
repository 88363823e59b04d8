// What runtimes see of the device and its objects.

export {numericArray} from '../objects/array.ts';
export {
  type Bounds,
  distanceToBounds,
  emptyBounds,
  includeTransformed,
  unionOfBounds
} from '../objects/bounds.ts';
export type {CameraState} from '../objects/camera.ts';
export type {GeometryState, SphereList, TriangleMesh} from '../objects/geometry/mesh.ts';
export {matrixOf, type Placements, valueAt} from '../objects/instance.ts';
export type {Environment} from '../objects/light/environment.ts';
export {channelOf, packTexel} from '../objects/light/shared-exponent.ts';
export type {LightState} from '../objects/light.ts';
export {
  type ANARIMaterial,
  MAP_TARGETS,
  type MaterialMap,
  type MaterialState
} from '../objects/material.ts';
export {
  boolean,
  choice,
  color,
  direction,
  float,
  type Inputs,
  integer,
  limit,
  type Parameter,
  type ParameterTable,
  positive,
  text,
  type Values,
  type Vector3,
  vector3
} from '../objects/parameter.ts';
export {type RendererParameters, type RendererState, ToneMapMode} from '../objects/renderer.ts';
export {
  type ANARISampler,
  SAMPLER_ATTRIBUTES,
  type SamplerImage,
  type SamplerState,
  WRAP_MODES
} from '../objects/sampler.ts';
export type {Status} from '../objects/status.ts';
export {NO_ID} from '../objects/surface.ts';
export {type ChangeSet, countOf, indicesOf, mergeSpans, type Span} from './change-set.ts';
export type {ClusterBuilds, GeometryClusters} from './cluster-builds.ts';
export type {CommittedWorld} from './committed-world.ts';
export type {ANARIFrame, FrameTarget} from './frame.ts';
export type {GpuMemory} from './gpu-memory.ts';
export {lazyRuntime} from './lazy-runtime.ts';
export * from './runtime.ts';
export * from './scene-data.ts';
export type {Submissions} from './submissions.ts';
export {
  copiesOf,
  type InstanceEntry,
  locatePlacement,
  matchRanges,
  type PlacementRange,
  type SurfaceEntry,
  visitParts,
  type WorldLayout
} from './world-layout.ts';
