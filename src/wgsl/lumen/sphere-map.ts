/** Clarberg, "Fast Equal-Area Mapping of the (Hemi)Sphere using SIMD", 2008: an octahedral map. */
export const sphereMapWgsl = /* wgsl */ `
fn directionInSquare(place: vec2f) -> vec3f {
  let centered = 2.0 * place - 1.0;
  let size = abs(centered);
  let fromEquator = 1.0 - size.x - size.y;
  let radius = 1.0 - abs(fromEquator);
  let angle = 0.25 * PI * ((size.y - size.x) / max(radius, 1e-9) + 1.0);
  let across = vec2f(cos(angle), sin(angle)) * radius * sqrt(2.0 - radius * radius);
  return vec3f(select(across, -across, centered < vec2f()), signNotZero(fromEquator) * (1.0 - radius * radius));
}

fn placeInSquare(direction: vec3f) -> vec2f {
  let radius = sqrt(saturate(1.0 - abs(direction.z)));
  let turn = atan2(abs(direction.y), abs(direction.x) + 1e-12) * 2.0 / PI;
  let upper = radius * vec2f(1.0 - turn, turn);
  let size = select(upper, 1.0 - upper.yx, direction.z < 0.0);
  return 0.5 + 0.5 * select(size, -size, direction.xy < vec2f());
}

// Texels are numbered in rows. \`within\` is from 0 to 1.
fn directionInTexel(texel: u32, side: u32, within: vec2f) -> vec3f {
  return directionInSquare((vec2f(vec2u(texel % side, texel / side)) + within) / f32(side));
}

fn texelToward(direction: vec3f, side: u32) -> u32 {
  let texel = min(vec2u(placeInSquare(direction) * f32(side)), vec2u(side - 1u));
  return texel.y * side + texel.x;
}
`;
