/** Colours the centre rays' hits by how they were found. */
export const debugViewsWgsl = /* wgsl */ `
fn debugColor(view: View, hit: Hit, pixel: vec2u) -> vec3f {
  if isMiss(hit) {
    return vec3f();
  }
  let direction = directionThrough(view, pixel);
  let point = pointOfHit(view, hit, direction, Beam());
  let record = point.triangle.cluster.record;
  let identity = identityOfCluster(record, hit.placement);
  var color: vec3f;
  switch debugView {
    case DEBUG_CLUSTERS: { color = distinctColor(identity); }
    case DEBUG_TRIANGLES: { color = distinctColor(identity + point.triangle.triangle); }
    default: { color = colorOfLevel(record.level); }
  }
  return color * sqrt(0.4 + 0.6 * abs(dot(point.sample.faceNormal, direction)));
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn showDebugView(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  if all(thread.xy < view.size) {
    textureStore(radiance, thread.xy, vec4f(linearFromSrgb(debugColor(view, primaryHitAt(thread.xy), thread.xy)), 1.0));
  }
}
`;
