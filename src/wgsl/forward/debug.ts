export const debugWgsl = /* wgsl */ `
// Not black, so that the far end of a scene stands out from the default background.
const FARTHEST_GREY = 0.1;

fn debugColorOf(texels: PixelTexels) -> vec4f {
  let distance = unpackGeometry(texels).distance;
  if distance == 0.0 {
    return debug.background;
  }
  if debug.showsDepth == 0u {
    return vec4f(0.5 + 0.5 * unpackShading(texels).normal, 1.0);
  }
  let share = saturate((distance - debug.nearest) / (debug.farthest - debug.nearest));
  return vec4f(vec3f(mix(1.0, FARTHEST_GREY, share)), 1.0);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn show(@builtin(global_invocation_id) thread: vec3u) {
  if all(thread.xy < textureDimensions(radiance)) {
    textureStore(radiance, thread.xy, debugColorOf(texelsAt(thread.xy)));
  }
}
`;
