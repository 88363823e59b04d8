/** Divides an emitter's light between the rays that aim at it and those that meet it by chance. */
export const emitterShareWgsl = /* wgsl */ `
// Densities in solid angle. From the second on, emitters are so small that chance hits would boil.
const SAMPLED_EMITTER_DENSITIES = vec2f(0.2, 0.8);

// The share that is sampled directly. It leaves the cosine out, of which a distance field knows little.
fn sampledEmitterShare(emissive: vec3f, distance: f32) -> f32 {
  let density = luminanceOf(emissive) * illumination.perEmittedPower * distance * distance;
  return smoothstep(SAMPLED_EMITTER_DENSITIES.x, SAMPLED_EMITTER_DENSITIES.y, density);
}
`;

/** Next-event estimation, with a shadow ray for each group of lights, so that a lone sun or lamp has no noise. */
export const directSampleWgsl = /* wgsl */ `
// Suns include those of environments, whose other light is the sky's.
const GROUP_SUNS = 0u;
const GROUP_LOCAL_LIGHTS = 1u;
const GROUP_EMITTERS = 2u;
const DIRECT_CANDIDATES = 4u;

struct DirectSample {
  toLight: vec3f,
  distance: f32,
  // An estimate for the whole group, on a surface that faces this point of it.
  irradiance: vec3f,
  kind: u32,
}

fn candidateOfGroup(view: View, group: u32, receiver: Receiver, pick: f32, random: vec2f, bits: u32) -> Candidate {
  if HAS_EMISSION && group == GROUP_EMITTERS {
    let source = (u32(pick * 65536.0) << 16u) | (bits >> 16u) | EMITTERS_BIT;
    return Candidate(LightChoice(source, random), f32(hasEmitters()), 1.0);
  }
  if HAS_LOCAL_LIGHTS && group == GROUP_LOCAL_LIGHTS {
    let light = descendLightTree(view, receiver.position, receiver.horizon, NO_ID, pick);
    return Candidate(LightChoice(2u * light.index, random), select(0.0, 1.0 / light.probability, light.probability > 0.0), 1.0);
  }
  let sunCount = f32(select(0u, lightSummary().sunCount, group == GROUP_SUNS));
  return Candidate(LightChoice(2u * u32(pick * sunCount), random), sunCount, 1.0);
}

fn candidateCountOf(group: u32) -> u32 {
  let summary = lightSummary();
  let lightCount = select(scene.lightCount - summary.farCount, summary.sunCount, group == GROUP_SUNS);
  return select(min(lightCount, DIRECT_CANDIDATES), DIRECT_CANDIDATES, group == GROUP_EMITTERS);
}

// A ray must not meet its own emitter, which its packed direction may graze. But with any more of a
// margin, the far side of a small or thin lamp would shine through its near side.
fn reachShortOf(arrival: Arrival, normal: vec3f, clearance: f32) -> f32 {
  const DIRECTION_ROUNDING = 2e-4;
  const LEAST_COSINE = 0.05;
  let cosine = max(abs(dot(arrival.toLight, normal)), LEAST_COSINE);
  return max(arrival.distance - (DIRECTION_ROUNDING * arrival.distance + clearance) / cosine, 0.0);
}

// The normal is zero for a point in the air. Take the numbers from evenRandom, and the bits from a hash.
fn sampleDirectLight(view: View, group: u32, position: vec3f, normal: vec3f, random: vec4f, bits: u32) -> DirectSample {
  let receiver = Receiver(position, normal, normal);
  let count = candidateCountOf(group);
  var reservoir: Reservoir;
  reservoir.random = random.w;
  for (var index = 0u; index < count; index++) {
    let pick = min((f32(index) + random.z) / f32(count), LAST_RANDOM);
    let point = fract(random.xy + f32(index) * CANDIDATE_STEP);
    offer(&reservoir, view, receiver, candidateOfGroup(view, group, receiver, pick, point, hash(bits + index)));
  }
  let arrival = reservoir.arrival;
  var sample = DirectSample(arrival.toLight, arrival.distance, arrival.weight, RAY_SHADOW);
  if isOfEmitters(reservoir.choice) {
    let point = pointOnEmitters(view, reservoir.choice.source, reservoir.choice.random, position);
    let share = sampledEmitterShare(materialAt(point.material).emissive, arrival.distance);
    let emitted = emissionAtPoint(view, point, arrival.toLight);
    sample.irradiance = emitted[0] * arrival.solidAngle * share;
    sample.distance = reachShortOf(arrival, point.frontNormal, length(emitted[1]));
    sample.kind = RAY_EMITTER_SHADOW;
  }
  sample.irradiance = soundRadiance(sample.irradiance * perProbabilityOf(reservoir));
  return sample;
}

// The outcome's radiance is \`light\`, times what passes. The ray brings its origin, normal and clearance.
fn queueShadowRay(index: u32, leaving: WorldRay, sample: DirectSample, light: vec3f) {
  if !(maxComponent(light) > 0.0) {
    queueNothing(index);
    return;
  }
  var ray = leaving;
  ray.direction = sample.toLight;
  ray.reach = sample.distance;
  ray.kind = sample.kind;
  queueRay(index, ray, packRadiance(light));
}
`;
