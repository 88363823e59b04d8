// What the deformation kernels read and write. All but the jobs lie among the scene's tables.

import {Layout} from '../../gpu/index.ts';

/** A posed vertex is its grid position, then a word each for its normal and its tangent. */
export const POSED_WORDS = 5;

/** One record of a rigged mesh. Lists count from the start of the rig. */
export const RIG_ENTRY = new Layout('RigEntry', {
  page: 'u32',
  /** These four are words of that page. The last three are 0 where there are none. */
  home: 'u32',
  positions: 'u32',
  normals: 'u32',
  tangents: 'u32',
  /** The entry whose sphere and error it shows. */
  source: 'u32',
  /** A cluster's vertices, or the entries that a branch must hold. */
  items: 'u32',
  itemCount: 'u32',
  probes: 'u32',
  probeCount: 'u32',
  /** On the grid of the rest pose. */
  restError: 'f32'
});

/** What an entry covers in the present pose. */
export const EXTENT = new Layout('Extent', {
  boxMin: 'vec3i',
  error: 'f32',
  boxMax: 'vec3i',
  /** The part of the error that the pose has added. */
  drift: 'f32',
  sphere: 'vec4f'
});

/** The shape, or a morph target, with its weight. Arrays that it lacks are 0. */
export const TERM = new Layout('Term', {
  weight: 'f32',
  positions: 'u32',
  normals: 'u32',
  tangents: 'u32'
});

/** The rows of a matrix from the shape's space to the pose's grid. */
export const JOINT = new Layout('Joint', {x: 'vec4f', y: 'vec4f', z: 'vec4f'});

/** One mesh to bring into its pose. */
export const POSE_JOB = new Layout('PoseJob', {
  /** Its page table in the pool. */
  mesh: 'u32',
  rig: 'u32',
  entryCount: 'u32',
  /** The branches from the bottom up, and where each height ends in that list. */
  order: 'u32',
  heightEnds: 'u32',
  heightCount: 'u32',
  vertexCount: 'u32',
  restVertices: 'u32',
  posedVertices: 'u32',
  extents: 'u32',
  terms: 'u32',
  termCount: 'u32',
  palette: 'u32',
  joints: 'u32',
  weights: 'u32',
  influences: 'u32',
  step: 'f32',
  restStep: 'f32'
});

export const JOB_COUNT = new Layout('JobCount', {count: 'u32'});
