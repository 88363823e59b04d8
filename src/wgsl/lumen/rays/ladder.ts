/** Traces the queued rays: through the screen, then the world, and on to the sky. */
export const ladderWgsl = /* wgsl */ `
// About the width of a probe's texel, so that an environment's small bright spots do not sparkle.
const GATHERED_SKY_ALPHA = 0.1;

fn unsampledEmission(ray: WorldRay, emission: vec3f, placement: u32, distance: f32) -> vec3f {
  if !HAS_EMISSION || ray.kind != RAY_GATHER || maxComponent(emission) == 0.0 {
    return emission;
  }
  let material = materialAt(surfaceAt(placementAt(placement).surface).material);
  return emission * (1.0 - sampledEmitterShare(material.emissive, distance));
}

fn outcomeInWorld(view: View, ray: WorldRay, hit: WorldHit, payload: u32) -> RayOutcome {
  var outcome = RayOutcome(vec3f(), hit.distance, 0u, RAY_NONE, hit.stage, hit.placement, 0u);
  if hit.placement == NO_ID {
    outcome.distance = ray.reach;
    outcome.stage = select(STAGE_RADIANCE_CACHE, STAGE_SKY, ray.reach >= FAR_AWAY);
  }
  if isShadowRay(ray) {
    outcome.radiance = select(vec3f(), unpackRadiance(payload), hit.placement == NO_ID);
  } else if hit.placement != NO_ID {
    let cached = cachedLightAt(view, hit);
    let emission = unsampledEmission(ray, cached.emission, hit.placement, hit.distance);
    outcome.radiance = emission + cached.albedo * (cached.direct + cached.indirect);
  } else if outcome.stage == STAGE_SKY {
    outcome.radiance = skyRadiance(ray.direction, select(0.0, GATHERED_SKY_ALPHA, ray.kind == RAY_GATHER));
  }
  outcome.radiance = soundRadiance(outcome.radiance * hit.tint);
  return outcome;
}

@compute @workgroup_size(RAY_GROUP)
fn trace(@builtin(global_invocation_id) thread: vec3u) {
  let address = thread.x * QUEUED_RAY_WORDS;
  let queued = loadQueuedRay(address);
  if queued.kind == RAY_NONE {
    return;
  }
  let view = views[0];
  let ray = worldRayOf(queued);
  var hit = WorldHit(NO_ID, ray.reach, vec3f(), vec3f(), 0.0, vec3f(1.0), STAGE_NONE, 0u, vec2f());
  if ray.kind != RAY_SHADOW || illumination.hasShadows != 0u {
    hit = traceWorld(view, ray, hash(thread.x + hash(illumination.frameIndex)));
  }
  var outcome = outcomeInWorld(view, ray, hit, queued.payload);
  outcome.direction = queued.direction;
  outcome.payload = queued.payload;
  storeRayOutcome(address, outcome);
}
`;
