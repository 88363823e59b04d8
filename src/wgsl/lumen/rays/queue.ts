/** Positions are relative to the view. */
export const worldRayWgsl = /* wgsl */ `
struct WorldRay {
  origin: vec3f,
  // Of unit length.
  direction: vec3f,
  // FAR_AWAY for a ray that may reach the sky.
  reach: f32,
  // Of the surface that it leaves, on its side; zero for a ray that starts in the air.
  normal: vec3f,
  // How far the origin may lie from that surface at full detail. A tracer adds its own error.
  clearance: f32,
  kind: u32,
  // Whether the camera sees its origin, so that it is traced through the depth pyramid first.
  startsOnScreen: bool,
}

struct WorldHit {
  // NO_ID for a miss.
  placement: u32,
  distance: f32,
  position: vec3f,
  // On the ray's side. A shadow ray's hit need not have one.
  normal: vec3f,
  // How far the position may lie from the true surface.
  error: f32,
  // The share of light that came through glass on the way.
  tint: vec3f,
  stage: u32,
  // As in a Hit, where the stage is that of triangles.
  primitive: u32,
  weights: vec2f,
}

// The surface cache at a hit. Light is irradiance over pi, so the surface reflects its product with the albedo.
struct CachedLight {
  albedo: vec3f,
  emission: vec3f,
  direct: vec3f,
  indirect: vec3f,
  // Tells cards apart in a debug view; NO_ID where none covers the hit, and the rest is an estimate.
  card: u32,
}

fn isShadowRay(ray: WorldRay) -> bool {
  return ray.kind == RAY_SHADOW || ray.kind == RAY_EMITTER_SHADOW;
}

// Detail may fall in proportion to this.
fn remotenessOf(position: vec3f) -> f32 {
  return max(distance(position, illumination.focusCenter), illumination.focusRadius);
}
`;

/** Write every ray of a batch, trace it, and read the outcomes at the same indices. */
export const queueWgsl = /* wgsl */ `
fn queueRay(index: u32, ray: WorldRay, payload: u32) {
  let hasNormal = any(ray.normal != vec3f());
  let normal = packNormalAndByte(select(ray.direction, ray.normal, hasNormal), 0u);
  storeQueuedRay(index * QUEUED_RAY_WORDS, QueuedRay(
    ray.origin, ray.reach, packNormal(ray.direction), ray.kind, u32(ray.startsOnScreen), u32(hasNormal), normal, ray.clearance, payload));
}

// Its outcome is black, with no stage.
fn queueNothing(index: u32) {
  storeRayOutcome(index * QUEUED_RAY_WORDS, RayOutcome());
}

fn worldRayOf(queued: QueuedRay) -> WorldRay {
  let normal = unpackCoarseNormal(queued.normal) * f32(queued.hasNormal);
  return WorldRay(queued.origin, unpackNormal(queued.direction), queued.reach, normal, queued.clearance, queued.kind, queued.startsOnScreen != 0u);
}

// Its direction is packed, for unpackNormal. A miss has its reach as its distance.
fn outcomeAt(index: u32) -> RayOutcome {
  return loadRayOutcome(index * QUEUED_RAY_WORDS);
}
`;
