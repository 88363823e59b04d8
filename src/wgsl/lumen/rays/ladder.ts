/** Traces the queued rays: through the screen, then the world, and on to the sky. */
export const ladderWgsl = /* wgsl */ `
// Enough that an environment's small bright spots do not sparkle. More would blur light across its horizon.
const GATHERED_SKY_ALPHA = 0.05;
// The next stage starts this share of the way, and only from so far off the surface, by remoteness.
const HANDOVER_SHARE = 0.75;
const HANDOVER_HEIGHT = 0.02;
// What the camera sees of a smoother surface is mostly highlights, which a gathering ray would not.
const LEAST_GATHERED_ROUGHNESS = 0.6;

fn unsampledEmission(ray: WorldRay, emission: vec3f, hit: WorldHit) -> vec3f {
  if !HAS_EMISSION || ray.kind != RAY_GATHER || maxComponent(emission) == 0.0 {
    return emission;
  }
  let material = materialAt(surfaceAt(placementAt(hit.placement).surface).material);
  return emission * (1.0 - sampledEmitterShare(material.emissive, hit.distance));
}

// The radiance of a pixel in the frame before, and 1 where that will do.
fn radianceOnScreen(view: View, ray: WorldRay, hit: WorldHit, pixel: vec2u) -> vec4f {
  let geometry = geometryAt(pixel);
  let shading = unpackShading(texelsAt(pixel));
  let before = reproject(view, pixel, geometry.distance, motionAt(pixel));
  let isGlossy = HAS_SPECULAR && shading.specular + shading.metallic > 0.0 && shading.roughness < LEAST_GATHERED_ROUGHNESS;
  let texel = textureLoad(lastLight, min(vec2u(vec2f(pixel) + 0.5 + before.offset), view.size - 1u), 0).xy;
  if !before.wasInView || (isGlossy && ray.kind == RAY_GATHER) || !showedSameSurface(texel, before, historyToleranceOf(view, pixel, geometry)) {
    return vec4f();
  }
  return vec4f(unpackRadiance(texel.y) + unsampledEmission(ray, shading.emission, hit), 1.0);
}

// How far along a ray the world's stages may start. The screen knows nothing of surfaces that it does not show.
fn handoverDistance(view: View, ray: WorldRay, free: f32) -> f32 {
  let hasUnseenSurfaces = HAS_SINGLE_SIDED || HAS_TRANSLUCENCY || view.near > 0.0;
  let isAloft = HANDOVER_SHARE * free * dot(ray.direction, ray.normal) > HANDOVER_HEIGHT * remotenessOf(ray.origin);
  return select(0.0, HANDOVER_SHARE * free, isAloft && !hasUnseenSurfaces);
}

fn traceWorldFrom(view: View, ray: WorldRay, start: f32, seed: u32) -> WorldHit {
  var rest = ray;
  if start > 0.0 {
    rest = WorldRay(ray.origin + start * ray.direction, ray.direction, ray.reach - start, vec3f(), 0.0, ray.kind, false);
  }
  var hit = traceWorld(view, rest, seed);
  hit.distance += start;
  return hit;
}

fn radianceInWorld(view: View, ray: WorldRay, hit: WorldHit, payload: u32) -> vec3f {
  if hit.placement != NO_ID {
    if isShadowRay(ray) {
      return vec3f();
    }
    let cached = cachedLightAt(view, hit);
    return unsampledEmission(ray, cached.emission, hit) + cached.albedo * (cached.direct + cached.indirect);
  }
  if isShadowRay(ray) || ray.reach < FAR_AWAY {
    return unpackRadiance(payload);
  }
  return skyRadiance(ray.direction, select(0.0, GATHERED_SKY_ALPHA, ray.kind == RAY_GATHER));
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
  var onScreen: ScreenHit;
  var radiance = vec4f();
  if ray.kind != RAY_SHADOW || illumination.hasShadows != 0u {
    if ray.startsOnScreen {
      onScreen = traceScreen(view, ray);
    }
    if onScreen.isHit {
      let position = ray.origin + onScreen.distance * ray.direction;
      let error = pixelWidthAt(view, length(position));
      hit = WorldHit(idsAt(onScreen.pixel).placement, onScreen.distance, position, geometryAt(onScreen.pixel).faceNormal, error, hit.tint, STAGE_SCREEN, 0u, vec2f());
      if !isShadowRay(ray) {
        radiance = radianceOnScreen(view, ray, hit, onScreen.pixel);
      }
    } else {
      hit = traceWorldFrom(view, ray, handoverDistance(view, ray, onScreen.distance), hash(thread.x + hash(illumination.frameIndex)));
    }
  }

  if hit.placement == NO_ID {
    hit.distance = ray.reach;
    hit.stage = select(STAGE_RADIANCE_CACHE, STAGE_SKY, ray.reach >= FAR_AWAY);
  } else if ray.kind == RAY_MIRROR && hit.stage == STAGE_TRIANGLES && all(hit.tint == vec3f(1.0)) {
    storeUnlitHit(address, UnlitHit(hit.weights, hit.primitive, hit.distance, queued.direction, RAY_NONE, STAGE_HIT_LIGHTING, hit.placement, queued.payload));
    return;
  }
  if radiance.a == 0.0 {
    radiance = vec4f(hit.tint * radianceInWorld(view, ray, hit, queued.payload), 1.0);
  }
  storeRayOutcome(address, RayOutcome(soundRadiance(radiance.rgb), hit.distance, queued.direction, RAY_NONE, hit.stage, hit.placement, queued.payload));
}
`;
