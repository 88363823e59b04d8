/** One pixel in each square has rays of its own: a reflection, and a shadow ray to a small emitter. */
export const pixelRaysWgsl = /* wgsl */ `
// Between these, a lobe passes from rays of its own to the probes.
const TRACED_ROUGHNESS = vec2f(0.3, 0.4);
// Up to this, a reflection meets small emitters by itself. Above it, they are sampled.
const SHARP_ROUGHNESS = 0.22;
const MIRROR_ROUGHNESS = 0.15;

fn pixelOfSquare(view: View, square: vec2u) -> vec2u {
  return min(square * gather.squareSide + gather.squareJitter, view.size - 1u);
}

fn indexOfSquare(square: vec2u) -> u32 {
  return square.y * gather.squares.x + square.x;
}

// A batch has a range of rays for each of these that the world needs, in this order.
fn reflectionRayOf(index: u32) -> u32 {
  return index;
}

fn emitterRayOf(index: u32) -> u32 {
  return index + select(0u, gather.squareRayCount, HAS_SPECULAR);
}

fn hitShadowRayOf(index: u32) -> u32 {
  return emitterRayOf(index) + select(0u, gather.squareRayCount, HAS_EMISSION);
}
`;

export const aimPixelRaysWgsl = /* wgsl */ `
// The tail of a lobe, in which rare rays would find bright things, is left out.
const SAMPLED_LOBE_SHARE = 0.97;

// Its payload tells neighbours whether the ray suits them too.
fn queueReflection(index: u32, leaving: WorldRay, lobe: GlossyLobe, random: vec2f) {
  var ray = leaving;
  ray.direction = sampleGlossyLobe(lobe, random * vec2f(SAMPLED_LOBE_SHARE, 1.0), ray.normal);
  ray.kind = select(RAY_GATHER, RAY_REFLECTION, lobe.roughness < SHARP_ROUGHNESS);
  ray.kind = select(ray.kind, RAY_MIRROR, lobe.roughness < MIRROR_ROUGHNESS && gather.lightsHits != 0u);
  queueRay(reflectionRayOf(index), ray, packNormalAndByte(lobe.facets.frame[2], byteOf(lobe.roughness)));
}

@compute @workgroup_size(RAY_GROUP)
fn aimPixelRays(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let index = thread.x;
  let pixel = pixelOfSquare(view, vec2u(index % gather.squares.x, index / gather.squares.x));
  let geometry = geometryAt(pixel);
  let hasSurface = geometry.distance > 0.0 && index < gather.squares.x * gather.squares.y;
  let position = positionSeenAt(view, pixel, geometry.distance);
  let clearance = gather.surfaceError * pixelWidthAt(view, dot(position, view.forward));
  let leaving = WorldRay(position, vec3f(), FAR_AWAY, geometry.faceNormal, clearance, RAY_NONE, true);
  let random = evenRandom(illumination.frameIndex, index);
  if HAS_SPECULAR {
    let lobe = glossyLobeOf(shadingAt(pixel), -directionThrough(view, pixel));
    if hasSurface && lobe.exists && lobe.roughness < TRACED_ROUGHNESS.y {
      queueReflection(index, leaving, lobe, random.xy);
    } else {
      queueNothing(reflectionRayOf(index));
    }
    if gather.lightsHits != 0u {
      queueNothing(hitShadowRayOf(index));
    }
  }
  if HAS_EMISSION {
    var sample: DirectSample;
    if hasSurface {
      sample = sampleDirectLight(view, GROUP_EMITTERS, position, geometry.faceNormal, random, hash(index + hash(illumination.frameIndex)));
    }
    queueShadowRay(emitterRayOf(index), leaving, sample, sample.irradiance);
  }
}
`;

/** Shades what a mirror shows from its material and the lights, with only the bounces from the cache. */
export const lightHitsWgsl = /* wgsl */ `
// The groups of lights that the world has take turns. Returns one, and their count.
fn groupInTurn(turn: u32) -> vec2u {
  let isPresent = vec3u(vec3(lightSummary().sunCount > 0u, HAS_LOCAL_LIGHTS, hasEmitters()));
  let count = max(isPresent.x + isPresent.y + isPresent.z, 1u);
  let place = turn % count;
  return vec2u(u32(place >= isPresent.x) + u32(place >= isPresent.x + isPresent.y), count);
}

@compute @workgroup_size(RAY_GROUP)
fn lightHits(@builtin(global_invocation_id) thread: vec3u) {
  let address = reflectionRayOf(thread.x) * QUEUED_RAY_WORDS;
  let found = loadUnlitHit(address);
  if found.stage != STAGE_HIT_LIGHTING {
    return;
  }
  let view = views[0];
  let direction = unpackNormal(found.direction);
  let pixel = pixelOfSquare(view, vec2u(thread.x % gather.squares.x, thread.x / gather.squares.x));
  let width = pixelWidthAt(view, geometryAt(pixel).distance + found.distance);
  let point = pointOfHit(view, Hit(found.distance, found.hitPlacement, found.primitive, found.weights), direction, beamOfCone(direction, width));
  let position = point.sample.position;
  let normal = point.sample.faceNormal;
  let shading = evaluateMaterial(materialAt(point.surface.material), point.sample);
  var radiance = shading.emission + shading.baseColor;
  if !shading.isUnlit {
    let layers = layersOf(shading, -direction);
    let hit = WorldHit(found.hitPlacement, found.distance, position, normal, 2.0 * width, vec3f(1.0), STAGE_TRIANGLES, found.primitive, found.weights);
    radiance = shading.emission + albedoOf(layers.lobes) * cachedLightAt(view, hit).indirect;

    let turn = groupInTurn(illumination.frameIndex / (gather.squareSide * gather.squareSide) + pixel.x + pixel.y + thread.x);
    let random = evenRandom(illumination.frameIndex, ~thread.x);
    let sample = sampleDirectLight(view, turn.x, position, normal, random, hash(thread.x ^ hash(illumination.frameIndex)));
    let scattered = evaluateLayeredBsdf(shading, layers, sample.toLight);
    let leaving = WorldRay(position, vec3f(), FAR_AWAY, normal, point.clearance, RAY_NONE, false);
    queueShadowRay(hitShadowRayOf(thread.x), leaving, sample, (scattered.diffuse + scattered.specular) * sample.irradiance * f32(turn.y));
  }
  storeRayOutcome(address, RayOutcome(soundRadiance(radiance), found.distance, found.direction, RAY_NONE, found.stage, found.hitPlacement, found.payload));
}
`;
