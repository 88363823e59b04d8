// The scene's tables on the GPU. All lie in one buffer, and refer to each other by word address.

import {ATTRIBUTE_NAMES} from '../../../device/index.ts';
import {sceneWgsl} from '../../../wgsl/common/scene.ts';
import {motionWgsl, movedWgsl} from '../../../wgsl/deformation/motion.ts';
import {attributesWgsl, placementAttributesWgsl} from '../../../wgsl/materials/attributes.ts';
import {bind, constantsWgsl, Layout, loaderWgsl, type Source} from '../../gpu/index.ts';
import {POSED_WORDS} from '../deformation/layouts.ts';
import {clusterSource} from '../geometry/cluster-source.ts';
import {LIGHT} from '../lighting/layouts.ts';
import {MAP, MATERIAL} from '../materials/layouts.ts';
import {viewSource} from '../view/view-buffer.ts';

/** Where one world's tables are. */
export const SCENE = new Layout('Scene', {
  placements: 'u32',
  placementCount: 'u32',
  surfaces: 'u32',
  materials: 'u32',
  lights: 'u32',
  lightCount: 'u32',
  /** What belongs to the lights as a whole. */
  lightSummary: 'u32',
  /** The spans of placements that have moved since the present frame's last render. */
  movedPlacements: 'u32',
  movedPlacementCount: 'u32',
  /** The same of surface slots that have taken another pose. */
  reposedSurfaces: 'u32',
  reposedSurfaceCount: 'u32'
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
  /** Which attributes its instance has, and the row of the tables from which they follow one another. */
  attributeMask: ATTRIBUTE_NAMES.length,
  attributeRow: 32 - ATTRIBUTE_NAMES.length,
  translationLow: 'vec3f',
  isHidden: 'u32'
});

export const SURFACE = new Layout('Surface', {
  /** The address of its page table in the pool; 0 while it has no clusters. */
  mesh: 'u32',
  material: 'u32',
  objectId: 'u32',
  /** Whether each of its placements places the unit sphere, for which its mesh stands. */
  isSphere: 1,
  /** The address of a `Field` for each attribute; 0 if its clusters hold all that it has. */
  fields: 31,
  /** Of its mesh's grid, in object space. */
  origin: 'vec3f',
  /** Of a sphere list: the address of their centres and radii, in object space. */
  spheres: 'u32'
});

/** `built` leaves an attribute to the clusters, and `none` overrules them. The rest have values. */
export const FIELD_SCOPES = [
  'built',
  'none',
  'constant',
  'primitive',
  'vertex',
  'faceVarying'
] as const;

/** One attribute of a geometry. */
export const FIELD = new Layout('Field', {
  scope: 'u32',
  /** Numbers an element. */
  size: 'u32',
  values: 'u32',
  /** The vertex at each corner of each primitive. */
  corners: 'u32'
});

export const PREVIOUS_POSE = new Layout('PreviousPose', {
  /** From the present grid's origin to that pose's. */
  shift: 'vec3f',
  step: 'f32',
  vertices: 'u32',
  vertexCount: 'u32'
});

/** `count` keys from `first`, which have consecutive rows from `address`. */
export const MOVED = new Layout('Moved', {first: 'u32', count: 'u32', address: 'u32'});

export const sceneBindings = {scene: bind.uniform(SCENE), tables: bind.read('array<vec4u>')};

/** Reads the tables. */
export const sceneSource: Source = [
  [PLACEMENT, SURFACE, MATERIAL, MAP, LIGHT].map(layout => loaderWgsl(layout, 'tables')),
  viewSource,
  sceneWgsl
];

/** Finds what has moved since the frame's last render. */
export const movedSource: Source = [sceneSource, loaderWgsl(MOVED, 'tables'), movedWgsl];

/** Finds where points were at the frame's last render. Needs the bindings of the scene and the pool. */
export const motionSource: Source = [
  movedSource,
  clusterSource,
  constantsWgsl('', {POSED_WORDS}),
  loaderWgsl(PREVIOUS_POSE, 'tables'),
  motionWgsl
];

/** Reads the attributes of instances and spheres. Needs the scene's bindings and features. */
export const placementAttributeSource: Source = [
  sceneSource,
  constantsWgsl(
    'ATTRIBUTE',
    ATTRIBUTE_NAMES.map(name => name.replace('attribute', ''))
  ),
  constantsWgsl('FIELD', FIELD_SCOPES),
  loaderWgsl(FIELD, 'tables'),
  placementAttributesWgsl
];

/** Reads all attributes by name. Needs the bindings of the pool too. */
export const attributeSource: Source = [placementAttributeSource, clusterSource, attributesWgsl];
