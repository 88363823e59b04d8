/** Stores radiance of any strength in few bits, and keeps NaN and infinity out of every cache. */
export const radianceWgsl = /* wgsl */ `
const RADIANCE_EXPONENT_BIAS = 100;
const BRIGHTEST_RADIANCE = 1e24;

// By its bits, since a compiler may assume that no float is NaN or infinite.
fn soundRadiance(radiance: vec3f) -> vec3f {
  let bits = bitcast<vec3u>(radiance);
  return select(vec3f(), radiance, bits <= bitcast<vec3u>(vec3f(BRIGHTEST_RADIANCE)));
}

// Three whole numbers up to \`steps\`, and the power of two that they share.
fn shareExponent(radiance: vec3f, steps: f32) -> vec4u {
  let sound = soundRadiance(radiance);
  let exponent = max(frexp(maxComponent(sound)).exp, -RADIANCE_EXPONENT_BIAS);
  return vec4u(vec3u(ldexp(sound, vec3i(-exponent)) * steps + 0.5), u32(exponent + RADIANCE_EXPONENT_BIAS));
}

fn fromSharedExponent(parts: vec4u, steps: f32) -> vec3f {
  return vec3f(parts.xyz) * ldexp(1.0 / steps, i32(parts.w) - RADIANCE_EXPONENT_BIAS);
}

// Ward's RGBE. It is too coarse for a running mean.
fn packRadiance(radiance: vec3f) -> u32 {
  return dot(shareExponent(radiance, 255.0) << vec4u(0u, 8u, 16u, 24u), vec4u(1u));
}

fn unpackRadiance(packed: u32) -> vec3f {
  return fromSharedExponent((vec4u(packed) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu), 255.0);
}

// Sixteen bits a channel, and a byte for the caller.
fn packFineRadiance(radiance: vec3f, byte: u32) -> vec2u {
  let parts = shareExponent(radiance, 65535.0);
  return vec2u(parts.x | (parts.y << 16u), parts.z | (parts.w << 16u) | (byte << 24u));
}

fn unpackFineRadiance(packed: vec2u) -> vec3f {
  return fromSharedExponent(vec4u(packed.x & 0xffffu, packed.x >> 16u, packed.y & 0xffffu, (packed.y >> 16u) & 0xffu), 65535.0);
}

fn byteOfFineRadiance(packed: vec2u) -> u32 {
  return packed.y >> 24u;
}

// Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018. Any run of indices
// spreads evenly, and the seed shifts the whole sequence.
fn evenRandom(index: u32, seed: u32) -> vec4f {
  const STEPS = vec4u(0xc13fa9a9u, 0x91e10da5u, 0x9e3779b9u, 0x6a09e667u);
  let first = hash(seed);
  let second = hash(first);
  return vec4f((vec4u(first, second, first << 16u, second << 16u) + STEPS * index) >> vec4u(8u)) * 0x1p-24;
}
`;
