/** Packs what a pixel shows into three texels. A fourth holds its ids as they are. */
export const gBufferWgsl = /* wgsl */ `
const COARSE_NORMAL_STEPS = 2047.0;
const UNLIT_BIT = 1u << 31u;
// Emission is three halves under a shared power of two, so that a sun-bright one fits.
const EMISSION_EXPONENT_BIAS = 64;

struct PixelGeometry {
  // To the camera; 0 where there is no surface.
  distance: f32,
  faceNormal: vec3f,
}

struct PixelIds {
  primitiveId: u32,
  objectId: u32,
  instanceId: u32,
  placement: u32,
}

struct PixelTexels {
  material: vec4u,
  geometry: vec4u,
  motion: vec4u,
}

fn byteOf(share: f32) -> u32 {
  return pack4x8unorm(vec4f(share, 0.0, 0.0, 0.0));
}

// Twelve bits a coordinate, then a byte.
fn packNormalAndByte(normal: vec3f, byte: u32) -> u32 {
  let steps = vec2u(round((octahedralFromUnit(normal) + 1.0) * COARSE_NORMAL_STEPS));
  return steps.x | (steps.y << 12u) | (byte << 24u);
}

fn unpackCoarseNormal(packed: u32) -> vec3f {
  return unitFromOctahedral(vec2f(vec2u(packed, packed >> 12u) & vec2u(0xfffu)) / COARSE_NORMAL_STEPS - 1.0);
}

// Three halves, then two bytes.
fn packColorAndBytes(color: vec3f, bytes: vec2f) -> vec2u {
  let limited = min(color, vec3f(LARGEST_HALF));
  return vec2u(pack2x16float(limited.rg), pack2x16float(vec2f(limited.b, 0.0)) | pack4x8unorm(vec4f(0.0, 0.0, bytes)));
}

fn unpackColor(packed: vec2u) -> vec3f {
  return vec3f(unpack2x16float(packed.x), unpack2x16float(packed.y & 0xffffu).x);
}

fn packPixel(shading: Shading, geometry: PixelGeometry, motion: vec3f) -> PixelTexels {
  // A highlight's peak goes with the fourth power of roughness, so that takes a byte in each texel.
  let roughness = pack2x16unorm(vec2f(shading.roughness, 0.0));
  let color = packColorAndBytes(shading.baseColor, vec2f(shading.metallic, f32(roughness >> 8u) / 255.0));
  let dielectric = pack4x8unorm(vec4f(sqrt(shading.dielectricReflectance), shading.specular));
  let exponent = clamp(frexp(maxComponent(shading.emission)).exp, -EMISSION_EXPONENT_BIAS, EMISSION_EXPONENT_BIAS - 1);
  let exponentByte = f32(exponent + EMISSION_EXPONENT_BIAS) / 255.0;
  let emission = packColorAndBytes(ldexp(shading.emission, vec3i(-exponent)), vec2f(shading.occlusion, exponentByte));
  let flags = select(0u, UNLIT_BIT, shading.isUnlit);
  return PixelTexels(
    vec4u(packNormal(shading.normal), color, dielectric),
    vec4u(bitcast<u32>(geometry.distance), packNormalAndByte(geometry.faceNormal, roughness & 0xffu), emission.x, emission.y | flags),
    vec4u(bitcast<vec3u>(motion), packNormalAndByte(shading.smoothNormal, byteOf(shading.transmission))));
}

fn unpackGeometry(texels: PixelTexels) -> PixelGeometry {
  return PixelGeometry(bitcast<f32>(texels.geometry.x), unpackCoarseNormal(texels.geometry.y));
}

// Without the lobes that only some worlds have.
fn unpackShading(texels: PixelTexels) -> Shading {
  let dielectric = unpack4x8unorm(texels.material.w);
  let exponent = i32((texels.geometry.w & ~UNLIT_BIT) >> 24u) - EMISSION_EXPONENT_BIAS;
  var shading: Shading;
  shading.normal = unpackNormal(texels.material.x);
  shading.smoothNormal = unpackCoarseNormal(texels.motion.w);
  shading.faceNormal = unpackCoarseNormal(texels.geometry.y);
  shading.isFront = true;
  shading.opacity = 1.0;
  shading.transmission = unpack4x8unorm(texels.motion.w).w;
  shading.baseColor = unpackColor(texels.material.yz);
  shading.metallic = unpack4x8unorm(texels.material.z).z;
  shading.roughness = unpack2x16unorm(((texels.material.z >> 24u) << 8u) | (texels.geometry.y >> 24u)).x;
  shading.specular = dielectric.a;
  shading.dielectricReflectance = dielectric.rgb * dielectric.rgb;
  shading.occlusion = unpack4x8unorm(texels.geometry.w).z;
  shading.emission = ldexp(unpackColor(texels.geometry.zw), vec3i(exponent));
  shading.isUnlit = (texels.geometry.w & UNLIT_BIT) != 0u;
  return shading;
}

fn packIds(ids: PixelIds) -> vec4u {
  return vec4u(ids.primitiveId, ids.objectId, ids.instanceId, ids.placement);
}

fn unpackIds(texel: vec4u) -> PixelIds {
  return PixelIds(texel.x, texel.y, texel.z, texel.w);
}
`;

/** Needs the G-buffer's textures bound for reading. */
export const gBufferReadWgsl = /* wgsl */ `
fn texelsAt(pixel: vec2u) -> PixelTexels {
  return PixelTexels(
    textureLoad(materialTexture, pixel, LAYER_MATERIAL, 0),
    textureLoad(geometryTexture, pixel, 0),
    textureLoad(materialTexture, pixel, LAYER_MOTION, 0));
}

fn geometryAt(pixel: vec2u) -> PixelGeometry {
  return unpackGeometry(PixelTexels(vec4u(), textureLoad(geometryTexture, pixel, 0), vec4u()));
}

// Where the pixel's point was in the last frame, less where it is, along the world's axes.
fn motionAt(pixel: vec2u) -> vec3f {
  return bitcast<vec3f>(textureLoad(materialTexture, pixel, LAYER_MOTION, 0).xyz);
}

fn idsAt(pixel: vec2u) -> PixelIds {
  return unpackIds(textureLoad(idTexture, pixel, 0));
}
`;

/** Needs the G-buffer's textures bound for writing. */
export const gBufferWriteWgsl = /* wgsl */ `
fn storeTexels(pixel: vec2u, texels: PixelTexels, ids: PixelIds) {
  textureStore(materialTexture, pixel, LAYER_MATERIAL, texels.material);
  textureStore(materialTexture, pixel, LAYER_MOTION, texels.motion);
  textureStore(geometryTexture, pixel, texels.geometry);
  textureStore(idTexture, pixel, packIds(ids));
}

fn storePixel(pixel: vec2u, shading: Shading, geometry: PixelGeometry, ids: PixelIds, motion: vec3f) {
  storeTexels(pixel, packPixel(shading, geometry, motion), ids);
}

fn storeMiss(pixel: vec2u) {
  storeTexels(pixel, PixelTexels(), PixelIds(NO_ID, NO_ID, NO_ID, NO_ID));
}
`;
