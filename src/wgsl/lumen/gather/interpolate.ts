/** Brings the light of nearby probes and rays to a pixel. */
export const interpolateWgsl = /* wgsl */ `
struct Receiver {
  pixel: vec2u,
  geometry: PixelGeometry,
  position: vec3f,
  normal: vec3f,
  lobe: GlossyLobe,
  random: vec4f,
}

struct ProbeLight {
  diffuse: vec3f,
  stir: f32,
  weight: f32,
  // One of the probes, drawn by weight.
  drawn: u32,
}

fn extraProbeAt(point: vec2i) -> u32 {
  let within = clampToSize(point, 2u * gather.tiles);
  return extraProbes[within.y * 2u * gather.tiles.x + within.x];
}

// From the four probes of the tiles about it, and from any extra ones among those.
fn lightFromProbes(view: View, receiver: Receiver) -> ProbeLight {
  let user = probeUserAt(view, receiver.position, receiver.geometry.faceNormal);
  let terms = higherHarmonicsOf(receiver.normal);
  let amongTiles = placeOnGrid(receiver.pixel, gather.spacing);
  let amongExtras = placeOnGrid(receiver.pixel, gather.spacing / 2u);
  var light: ProbeLight;
  var random = receiver.random.z;
  for (var tap = 0u; tap < 8u; tap++) {
    let corner = tap % 4u;
    var index = probeOfTile(amongTiles.corner + cornerOffset(corner));
    var closeness = bilinearWeight(amongTiles.fraction, corner);
    if tap >= 4u {
      index = extraProbeAt(amongExtras.corner + cornerOffset(corner));
      closeness = bilinearWeight(amongExtras.fraction, corner);
      if index == 0u {
        continue;
      }
    }
    let probe = probeAt(index);
    let weight = (closeness + 0.01) * likenessOf(probe, user);
    if weight > 0.0 {
      light.diffuse += weight * lightOfProbe(index, terms) * (255.0 / f32(probe.openness));
      light.stir += weight * stirOf(probe);
      light.weight += weight;
      let share = weight / light.weight;
      light.drawn = select(light.drawn, index, random <= share);
      random = select((random - share) / max(1.0 - share, 1e-6), random / share, random <= share);
    }
  }
  // All the probes about it have met the background, so it is a speck or a wire in the open.
  if light.weight == 0.0 {
    light.diffuse = skyRadiance(receiver.normal, COSINE_LOBE);
    return light;
  }
  light.diffuse *= contactOpennessAt(view, receiver.pixel, receiver.position, user.normal) / light.weight;
  light.stir /= light.weight;
  return light;
}

fn reflectionFromProbes(receiver: Receiver, light: ProbeLight) -> vec3f {
  const SAMPLES = 2u;
  if light.weight == 0.0 {
    return light.diffuse;
  }
  var sum = vec3f();
  for (var index = 0u; index < SAMPLES; index++) {
    let random = fract(receiver.random.xy + f32(index) / f32(SAMPLES));
    let direction = sampleGlossyLobe(receiver.lobe, random, receiver.geometry.faceNormal);
    sum += unpackRadiance(probeLight[light.drawn * PROBE_TEXELS + texelToward(direction, PROBE_SIDE)]);
  }
  return sum / f32(SAMPLES);
}

// What the rays of the squares about a pixel brought.
struct RayLight {
  // Of small emitters: irradiance over pi, and the mean radiance under the glossy lobe.
  diffuse: vec3f,
  glossy: vec3f,
  reflection: vec3f,
  reflectionWeight: f32,
  // Around the reflections, whatever their weights.
  lowest: vec3f,
  highest: vec3f,
  hitDistance: f32,
}

// For the ray of another pixel, by how near that lies to the receiver's plane.
fn planeWeightOf(view: View, receiver: Receiver, pixel: vec2u) -> f32 {
  let other = geometryAt(pixel);
  let offset = positionSeenAt(view, pixel, other.distance) - receiver.position;
  let height = dot(offset, receiver.geometry.faceNormal) / pixelWidthAt(view, receiver.geometry.distance);
  let facing = 0.05 + 0.95 * saturate(dot(other.faceNormal, receiver.geometry.faceNormal));
  return select(0.0, facing * facing / (1.0 + min(height * height * height * height, 1e6) / 16.0), other.distance > 0.0);
}

// A mirror takes next to nothing from its neighbours, and a rough surface much.
fn lobeWeightOf(receiver: Receiver, payload: u32, squaredPixels: f32) -> f32 {
  let roughness = receiver.lobe.roughness;
  let radius = mix(0.3, 1.25, smoothstep(0.02, 0.2, roughness)) * f32(gather.squareSide);
  let turn = 1.0 - dot(unpackCoarseNormal(payload), receiver.lobe.facets.frame[2]);
  let change = (f32(payload >> 24u) / 255.0 - roughness) / 0.1;
  return exp2(-squaredPixels / (radius * radius) - min(turn / (0.01 + roughness * roughness) + change * change, 8.0));
}

// It takes the squares up to so many away.
fn lightFromRays(view: View, receiver: Receiver, reach: i32) -> RayLight {
  let side = 2 * reach + 1;
  let spread = f32(reach) * f32(gather.squareSide);
  let isTraced = receiver.lobe.exists && receiver.lobe.roughness < TRACED_ROUGHNESS.y;
  var light = RayLight(vec3f(), vec3f(), vec3f(), 0.0, vec3f(BRIGHTEST_RADIANCE), vec3f(), 0.0);
  var emitterWeight = 0.0;
  let middle = vec2i(round((vec2f(receiver.pixel) - vec2f(gather.squareJitter)) / f32(gather.squareSide)));
  for (var tap = 0; tap < select(0, side * side, isTraced || HAS_EMISSION); tap++) {
    let square = clampToSize(middle + vec2i(tap % side, tap / side) - reach, gather.squares);
    let pixel = pixelOfSquare(view, square);
    let apart = vec2f(pixel) - vec2f(receiver.pixel);
    let onPlane = planeWeightOf(view, receiver, pixel);
    if HAS_EMISSION {
      let outcome = outcomeAt(emitterRayOf(indexOfSquare(square)));
      let toLight = unpackNormal(outcome.direction);
      let weight = onPlane * exp2(-0.5 * dot(apart, apart) / (spread * spread));
      light.diffuse += weight * outcome.radiance * max(dot(toLight, receiver.normal), 0.0) / PI;
      if receiver.lobe.exists && receiver.lobe.roughness >= SHARP_ROUGHNESS {
        let facets = receiver.lobe.facets;
        let local = toLight * facets.frame;
        light.glossy += weight * outcome.radiance * select(0.0, 0.25 * visibleFacetDensity(facets, normalize(local + facets.view)), local.z > 0.0);
      }
      emitterWeight += weight;
    }
    if isTraced {
      var outcome = outcomeAt(reflectionRayOf(indexOfSquare(square)));
      if outcome.stage == STAGE_HIT_LIGHTING {
        outcome.radiance += outcomeAt(hitShadowRayOf(indexOfSquare(square))).radiance;
      }
      if outcome.stage != STAGE_NONE {
        let weight = onPlane * lobeWeightOf(receiver, outcome.payload, dot(apart, apart));
        light.reflection += weight * outcome.radiance;
        light.hitDistance += weight * min(outcome.distance, 64.0 * receiver.geometry.distance);
        light.reflectionWeight += weight;
        light.lowest = min(light.lowest, outcome.radiance);
        light.highest = max(light.highest, outcome.radiance);
      }
    }
  }
  light.diffuse /= max(emitterWeight, 1e-30);
  light.glossy /= max(emitterWeight, 1e-30);
  light.reflection /= max(light.reflectionWeight, 1e-30);
  light.hitDistance /= max(light.reflectionWeight, 1e-30);
  return light;
}
`;
