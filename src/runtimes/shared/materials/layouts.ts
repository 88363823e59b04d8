import {Layout} from '../../gpu/index.ts';

export const SAMPLER_KINDS = ['image', 'transform', 'primitive'] as const;

export const MATERIAL = new Layout('Material', {
  baseColor: 'vec4f',
  emissive: 'vec3f',
  metallic: 'f32',
  specularColor: 'vec3f',
  roughness: 'f32',
  specular: 'f32',
  ior: 'f32',
  maps: 'u32',
  mapCount: 8,
  isSingleSided: 1,
  isUnlit: 1,
  isEmissive: 1,
  isMasked: 1,
  isBlended: 1,
  isTransmissive: 1,
  isTranslucent: 1,
  isSolid: 1,
  /** Whether vertex colours multiply the base colour. */
  isTinted: 1,
  alphaCutoff: 'f32',
  normalScale: 'f32',
  occlusionStrength: 'f32',
  transmission: 'f32',
  absorption: 'vec3f',
  thickness: 'f32',
  sheenColor: 'vec3f',
  sheenRoughness: 'f32',
  clearcoat: 'f32',
  clearcoatRoughness: 'f32',
  clearcoatNormalScale: 'f32',
  anisotropyStrength: 'f32',
  iridescence: 'f32',
  iridescenceIor: 'f32',
  iridescenceThickness: 'f32',
  iridescenceThicknessMinimum: 'f32',
  anisotropyDirection: 'vec2f'
});

/** A sampler, as one material uses it. */
export const MAP = new Layout('Map', {
  outTransform: 'mat4x4f',
  outOffset: 'vec4f',
  /** The rows of `inTransform` that give an image's coordinates. */
  inRowU: 'vec4f',
  inRowV: 'vec4f',
  inOffset: 'vec2f',
  size: 'vec2u',
  /** The address of its tile table or, for a primitive sampler, of its elements. */
  image: 'u32',
  /** Where its tiles' words are in the requests. */
  firstRequest: 'u32',
  levelCount: 5,
  role: 5,
  channel: 2,
  isPacked: 1,
  encoding: 2,
  kind: 2,
  input: 4,
  wrapU: 2,
  wrapV: 2,
  isNearest: 1
});
