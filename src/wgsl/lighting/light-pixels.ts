/** Shades the G-buffer. */
export const lightPixelsWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn light(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let geometry = geometryAt(pixel);
  var color = vec3f();
  if geometry.distance > 0.0 {
    let direction = directionThrough(view, pixel);
    let position = positionSeenAt(view, pixel, geometry.distance);
    var openSky = 1.0;
    if lighting.hasOcclusion != 0u {
      openSky = openSkyAt(view, pixel, position, geometry.faceNormal);
    }
    color = fogged(view.fog, shadeOccludedSurface(view, pixel, shadingAt(pixel), position, -direction, openSky), geometry.distance);
  }
  textureStore(radiance, pixel, seenPast(view, pixel, geometry.distance, vec4f(color, 1.0)));
}
`;
