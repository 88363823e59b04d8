// Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014: a pyramid of
// halvings, summed on the way back up.

export const magnifyWgsl = /* wgsl */ `
// What an image of half the size holds at a pixel, by a quadratic B-spline, which shows no grid.
fn magnified(image: texture_2d<f32>, pixel: vec2u) -> vec3f {
  const NEARER_FIRST = vec3f(9.0, 22.0, 1.0) / 32.0;
  let alongX = select(NEARER_FIRST, NEARER_FIRST.zyx, pixel.x % 2u == 1u);
  let alongY = select(NEARER_FIRST, NEARER_FIRST.zyx, pixel.y % 2u == 1u);
  var sum = vec3f();
  for (var y = 0; y < 3; y++) {
    for (var x = 0; x < 3; x++) {
      sum += alongX[x] * alongY[y] * texelOrEdge(image, vec2i(pixel / 2u) + vec2i(x, y) - 1).rgb;
    }
  }
  return sum;
}
`;

export const halveWgsl = /* wgsl */ `
// What exceeds the threshold, in the colour's own hue.
fn excessOf(radiance: vec4f) -> vec3f {
  let exposed = clamp(finiteOrZero(radiance).rgb * bloom.exposure, vec3f(), vec3f(BRIGHTEST));
  let peak = maxComponent(exposed);
  return exposed * (max(peak - bloom.threshold, 0.0) / max(peak, 1e-30));
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn halve(@builtin(global_invocation_id) thread: vec3u) {
  const BINOMIAL = vec4f(1.0, 3.0, 3.0, 1.0) / 8.0;
  if any(thread.xy >= textureDimensions(output)) {
    return;
  }
  var sum = vec3f();
  for (var y = 0; y < 4; y++) {
    for (var x = 0; x < 4; x++) {
      let texel = texelOrEdge(finer, vec2i(thread.xy) * 2 + vec2i(x, y) - 1);
      sum += BINOMIAL[x] * BINOMIAL[y] * select(texel.rgb, excessOf(texel), level == 0u);
    }
  }
  textureStore(output, thread.xy, vec4f(sum, 0.0));
}
`;

/** Makes each level the mean of itself and all coarser ones, of which the last may count in part. */
export const gatherWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn gather(@builtin(global_invocation_id) thread: vec3u) {
  if all(thread.xy < textureDimensions(output)) {
    let own = textureLoad(finer, thread.xy, 0).rgb;
    let mean = mix(magnified(coarser, thread.xy), own, 1.0 / (bloom.levelCount - f32(level)));
    textureStore(output, thread.xy, vec4f(mean, 0.0));
  }
}
`;
