/** Two levels a dispatch, each texel the farthest of four. Needs `sourceKey`; `level` is the finer. */
export const depthPyramidWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn reduce(@builtin(global_invocation_id) thread: vec3u) {
  let lastSource = (vec2u(settings.targetWidth, settings.targetHeight) - 1u) >> vec2u(level);
  if any(thread.xy * 4u > lastSource) {
    return;
  }
  var farthestOfAll = 0xffffffffu;
  for (var quarter = 0u; quarter < 4u; quarter++) {
    let texel = thread.xy * 2u + vec2u(quarter % 2u, quarter / 2u);
    let low = min(texel * 2u, lastSource);
    let high = min(texel * 2u + 1u, lastSource);
    let farthest = min(
      min(sourceKey(low), sourceKey(vec2u(high.x, low.y))),
      min(sourceKey(vec2u(low.x, high.y)), sourceKey(high)));
    textureStore(finer, texel, vec4u(farthest));
    farthestOfAll = min(farthestOfAll, farthest);
  }
  textureStore(coarser, thread.xy, vec4u(farthestOfAll));
}
`;

/** The depth key is a pixel's last word. */
export const keyFromPixelsWgsl = /* wgsl */ `
fn sourceKey(pixel: vec2u) -> u32 {
  return source[(pixel.y * settings.targetWidth + pixel.x + 1u) * settings.pixelWords - 1u];
}
`;

export const keyFromLevelWgsl = /* wgsl */ `
fn sourceKey(texel: vec2u) -> u32 {
  return textureLoad(source, texel, 0).x;
}
`;
