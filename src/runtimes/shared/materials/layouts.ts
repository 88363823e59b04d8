import {Layout} from '../../gpu/index.ts';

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
