/** Traces the ray through each pixel's centre, and nothing else. */
export const primaryWgsl = /* wgsl */ `
// Nodes and leaves: up to the first is blue, and the second is red.
const COOLEST_COST = 4.0;
const HOTTEST_COST = 128.0;

fn colorOfCost(cost: u32) -> vec3f {
  return linearFromSrgb(colorOfHeat(max(f32(cost) / COOLEST_COST, 1.0), HOTTEST_COST / COOLEST_COST));
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn tracePrimary(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy + vec2u(0u, band * BAND_ROWS);
  if any(pixel >= view.size) {
    return;
  }
  takeRole(RayRole(true, false, THROUGH_NO_GLASS, 0u, vec3f()));
  let hit = traverse(view, cameraQuery(view, rayThrough(view, vec2f(pixel) + 0.5)));
  textureStore(hits, pixel, vec4u(hit.placement, hit.primitive, bitcast<vec2u>(hit.weights)));
  if SHOWS_COST {
    textureStore(radiance, pixel, vec4f(colorOfCost(traversalCost), 1.0));
  }
}
`;

export const primaryHitWgsl = /* wgsl */ `
fn primaryHitAt(pixel: vec2u) -> Hit {
  let texel = textureLoad(hits, pixel, 0);
  return Hit(0.0, texel.x, texel.y, bitcast<vec2f>(texel.zw));
}
`;

/** Evaluates those hits into the G-buffer, for the channels and to guide reconstruction. */
export const guidesWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn writeGuides(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let hit = primaryHitAt(pixel);
  if isMiss(hit) {
    storeMiss(pixel);
    return;
  }
  let ray = rayThrough(view, vec2f(pixel) + 0.5);
  // At depth 1, and then scaled, since the depth is known only once the point is.
  var point = pointOfHit(view, hit, normalize(ray.direction), beamOfPixel(view, 1.0));
  point.sample.beamSteps *= spreadAt(view, dot(point.sample.position, view.forward));
  let sample = point.sample;
  var shading = evaluateMaterial(materialAt(point.surface.material), sample);
  // For the denoiser's \`opacityAt\`.
  shading.occlusion = shading.opacity;

  var ids = PixelIds(point.placement.primitiveId, point.surface.objectId, point.placement.instanceId, hit.placement);
  var motion: vec3f;
  if isSphereHit(hit) {
    motion = displacementOnSphere(hit.placement, unitFromOctahedral(hit.weights));
  } else {
    ids.primitiveId = primitiveIdOf(point.placement, point.triangle.cluster, point.triangle.triangle);
    motion = displacementOnTriangle(hit.placement, point.triangle.cluster, sample.corners, sample.weights);
  }
  storePixel(pixel, shading, PixelGeometry(distanceTo(view, sample.position), sample.faceNormal), ids, motion);
}
`;
