export const colorWgsl = /* wgsl */ `
// Finite in a half-float texture, and small enough for the tone curves' squares.
const BRIGHTEST = LARGEST_HALF;

// A filter would spread one NaN over the picture. Compilers may drop comparisons with it, but not bits.
fn finiteOrZero(value: vec4f) -> vec4f {
  const EXPONENT = vec4u(0x7f800000u);
  return select(value, vec4f(), (bitcast<vec4u>(value) & EXPONENT) == EXPONENT);
}

// Two floats of full range and eight bits of precision each.
fn packCoarseFloats(values: vec2f) -> u32 {
  let rounded = (bitcast<vec2u>(values) + 0x8000u) >> vec2u(16u);
  return rounded.x | (rounded.y << 16u);
}

fn unpackCoarseFloats(packed: u32) -> vec2f {
  return bitcast<vec2f>(vec2u(packed << 16u, packed & 0xffff0000u));
}

fn texelOrEdge(image: texture_2d<f32>, texel: vec2i) -> vec4f {
  return textureLoad(image, clampToSize(texel, textureDimensions(image)), 0);
}
`;
