// The scene's tables on the GPU. All lie in one buffer, and refer to each other by word address.

import {MAP_TARGETS, WRAP_MODES} from '../../../device/index.ts';
import {bsdfWgsl} from '../../../wgsl/common/bsdf.ts';
import {lightWgsl} from '../../../wgsl/common/light.ts';
import {materialWgsl} from '../../../wgsl/common/material.ts';
import {sceneWgsl} from '../../../wgsl/common/scene.ts';
import {surfacePointWgsl} from '../../../wgsl/common/surface-point.ts';
import {textureWgsl, tileRequestWgsl} from '../../../wgsl/common/texture.ts';
import {bind, constantsWgsl, Layout, loaderWgsl, type Source} from '../../gpu/index.ts';
import {clusterSource} from '../geometry/cluster-source.ts';
import {tileSource} from '../textures/tile-layout.ts';
import {viewSource} from '../view/view-buffer.ts';

/** Where one world's tables are. */
export const SCENE = new Layout('Scene', {
  placements: 'u32',
  placementCount: 'u32',
  surfaces: 'u32',
  materials: 'u32',
  lights: 'u32',
  lightCount: 'u32'
});

export const PLACEMENT = new Layout('Placement', {
  axisX: 'vec3f',
  surface: 'u32',
  axisY: 'vec3f',
  instanceId: 'u32',
  axisZ: 'vec3f',
  /** Of a sphere; otherwise `NO_ID`, and the clusters know. */
  primitiveId: 'u32',
  /** Where the mesh's grid origin goes, as the sum of two floats. */
  translationHigh: 'vec3f',
  /** Square roots of RGBA, a byte each. */
  color: 'u32',
  translationLow: 'vec3f',
  isHidden: 'u32'
});

export const SURFACE = new Layout('Surface', {
  /** The address of its page table in the pool; 0 while it has no clusters. */
  mesh: 'u32',
  material: 'u32',
  objectId: 'u32'
});

export const MATERIAL = new Layout('Material', {
  baseColor: 'vec4f',
  emissive: 'vec3f',
  metallic: 'f32',
  specularColor: 'vec3f',
  roughness: 'f32',
  specular: 'f32',
  /** Of the dielectric, head on. */
  reflectance: 'f32',
  normalScale: 'f32',
  occlusionStrength: 'f32',
  maps: 'u32',
  mapCount: 8,
  isSingleSided: 1,
  isUnlit: 1
});

/** A sampler, as one material uses it. */
export const MAP = new Layout('Map', {
  outTransform: 'mat4x4f',
  outOffset: 'vec4f',
  /** A column-major 2 × 2 matrix. */
  inTransform: 'vec4f',
  inOffset: 'vec2f',
  size: 'vec2u',
  /** The address of its tile table. */
  image: 'u32',
  /** Where its tiles' words are in the requests. */
  firstRequest: 'u32',
  levelCount: 5,
  role: 5,
  encoding: 2,
  coordinateSet: 1,
  wrapU: 2,
  wrapV: 2,
  isNearest: 1
});

export const LIGHT_KINDS = ['directional', 'point', 'spot'];

export const LIGHT = new Layout('Light', {
  positionHigh: 'vec3f',
  kind: 'u32',
  positionLow: 'vec3f',
  radius: 'f32',
  direction: 'vec3f',
  outerCosine: 'f32',
  emission: 'vec3f',
  innerCosine: 'f32'
});

export const sceneBindings = {scene: bind.uniform(SCENE), tables: bind.read('array<vec4u>')};

/** Reads the tables. */
export const sceneSource: Source = [
  [PLACEMENT, SURFACE, MATERIAL, MAP, LIGHT].map(layout => loaderWgsl(layout, 'tables')),
  viewSource,
  sceneWgsl
];

/** Evaluates lights and the BSDF. */
export const shadingSource: Source = [
  sceneSource,
  constantsWgsl('LIGHT', LIGHT_KINDS),
  bsdfWgsl,
  lightWgsl
];

/** Evaluates materials on clusters. Needs the bindings of the pool, textures and tile requests too. */
export const materialSource: Source = [
  sceneSource,
  clusterSource,
  tileSource,
  constantsWgsl('WRAP', WRAP_MODES),
  constantsWgsl('MAP', MAP_TARGETS),
  bsdfWgsl,
  textureWgsl,
  tileRequestWgsl,
  surfacePointWgsl,
  materialWgsl
];
