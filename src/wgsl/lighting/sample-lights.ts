/** Next-event estimation: which light to ask, and in which direction. */
export const sampleLightsWgsl = /* wgsl */ `
// Far and local lights each keep this share at least, since the brighter may well be hidden.
const LEAST_GROUP_SHARE = 0.25;
const LAST_RANDOM = 0.99999994;

struct LightPick {
  index: u32,
  // 0 where no light can reach the point.
  probability: f32,
}

struct LightSample {
  toLight: vec3f,
  distance: f32,
  // Incoming radiance over the density; of a point, its irradiance on a surface that faces it.
  weight: vec3f,
  // In solid angle; 0 for a light that no ray can meet.
  density: f32,
}

// Its share of the far light, or 0 for a sun below the horizon.
fn farImportance(index: u32, normal: vec3f) -> f32 {
  let light = lightAt(index);
  // An angle is never less than its sine.
  let hasSet = light.kind == LIGHT_DIRECTIONAL && dot(normal, light.direction) > light.radius;
  return select(light.share, 0.0, hasSet);
}

fn sumOfFarImportances(normal: vec3f) -> f32 {
  var sum = 0.0;
  for (var index = 0u; index < lightSummary().farCount; index++) {
    sum += farImportance(index, normal);
  }
  return sum;
}

// How often a far light is picked, given the sum of their importances.
fn farLightsShare(view: View, position: vec3f, normal: vec3f, farSum: f32) -> f32 {
  if !HAS_LOCAL_LIGHTS {
    return 1.0;
  }
  let far = farSum * lightSummary().farIrradiance;
  if far == 0.0 {
    return 0.0;
  }
  let local = nodeImportance(view, lightNodeAt(0u), position, normal, 0.0);
  return select(clamp(far / (far + local), LEAST_GROUP_SHARE, 1.0 - LEAST_GROUP_SHARE), 1.0, local == 0.0);
}

fn pickFarLight(normal: vec3f, farSum: f32, random: f32) -> LightPick {
  var pick = LightPick(0u, 0.0);
  var sum = 0.0;
  for (var index = 0u; index < lightSummary().farCount && sum <= random * farSum; index++) {
    let importance = farImportance(index, normal);
    if importance > 0.0 {
      pick = LightPick(index, importance / farSum);
    }
    sum += importance;
  }
  return pick;
}

// Goes down the tree to a light's leaf or, if that is NO_ID, where a random number leads. Lights
// behind the normal may be left out; give a zero normal where light passes through.
fn descendLightTree(view: View, position: vec3f, normal: vec3f, leaf: u32, random: f32) -> LightPick {
  var index = 0u;
  var end = lightNodeAt(0u).end;
  var probability = 1.0;
  var remainder = random;
  while end > index + 1u {
    let first = lightNodeAt(index + 1u);
    let ofFirst = nodeImportance(view, first, position, normal, 0.0);
    let ofBoth = ofFirst + nodeImportance(view, lightNodeAt(first.end), position, normal, 0.0);
    if !(ofBoth > 0.0) {
      return LightPick(0u, 0.0);
    }
    let firstShare = select(ofFirst / ofBoth, 1.0, ofFirst == ofBoth);
    let isFirst = select(leaf < first.end, remainder < firstShare, leaf == NO_ID);
    let share = select(1.0 - firstShare, firstShare, isFirst);
    remainder = min(select(remainder - firstShare, remainder, isFirst) / max(share, 1e-30), LAST_RANDOM);
    probability *= share;
    index = select(first.end, index + 1u, isFirst);
    end = select(end, first.end, isFirst);
  }
  return LightPick(lightNodeAt(index).light, probability);
}

fn sampleEnvironment(light: Light, random: vec2f) -> LightSample {
  let drawn = samplePanorama(light, random);
  return LightSample(directionInPanorama(light, drawn.xy), FAR_AWAY, environmentRadiance(light, drawn.xy) / drawn.z, drawn.z);
}

fn sampleQuad(light: Light, toCenter: vec3f, random: vec2f) -> LightSample {
  let height = dot(toCenter, light.direction);
  if !leavesShiningSide(light, -sign(height) * light.direction) {
    return LightSample(light.direction, 0.0, vec3f(), 0.0);
  }
  let quad = sphericalQuadOf(light, toCenter);
  let toLight = sampleQuadDirection(light, quad, toCenter, random);
  let distance = abs(height) / max(abs(dot(toLight, light.direction)), 1e-12);
  let density = quadDensity(light, quad, toLight, distance);
  return LightSample(toLight, distance, surfaceRadiance(light, -toLight) / density, density);
}

fn sampleLight(view: View, light: Light, position: vec3f, random: vec2f) -> LightSample {
  if HAS_ENVIRONMENT && light.kind == LIGHT_HDRI {
    return sampleEnvironment(light, random);
  }
  if HAS_AREA_LIGHTS && light.kind == LIGHT_QUAD {
    return sampleQuad(light, lightCenter(view, light) - position, random);
  }
  let cone = lightConeOf(view, light, position);
  var irradiance = light.emission;
  if HAS_LOCAL_LIGHTS {
    irradiance = incidenceAt(view, light, position).irradiance;
  }
  if !(HAS_SUN_DISCS || HAS_AREA_LIGHTS) || cone.squaredSine == 0.0 {
    return LightSample(cone.axis, cone.distance, irradiance, 0.0);
  }
  let toLight = sampleLightCone(cone, random);
  let distance = select(distanceInCone(cone, toLight), FAR_AWAY, light.kind == LIGHT_DIRECTIONAL);
  let solidAngle = coneSolidAngle(cone);
  return LightSample(toLight, distance, irradiance * (solidAngle / (PI * cone.squaredSine)), 1.0 / solidAngle);
}
`;
