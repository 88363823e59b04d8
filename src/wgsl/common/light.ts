export const lightWgsl = /* wgsl */ `
// The distance to a far light.
const FAR_AWAY = 1e30;

struct Incidence {
  toLight: vec3f,
  // On a surface that faces the light.
  irradiance: vec3f,
}

fn lightSummary() -> LightSummary {
  return loadLightSummary(scene.lightSummary);
}

fn lightNodeAt(index: u32) -> LightNode {
  return loadLightNode(lightSummary().nodes + index * LIGHT_NODE_WORDS);
}

fn lightCenter(view: View, light: Light) -> vec3f {
  return relativeTo(view, light.positionHigh, light.positionLow);
}

fn brightnessOf(color: vec3f) -> f32 {
  return color.r + color.g + color.b;
}

fn spotFalloff(light: Light, cosine: f32) -> f32 {
  let rim = saturate((cosine - light.outerCosine) / max(light.innerCosine - light.outerCosine, 1e-7));
  return rim * rim * (3.0 - 2.0 * rim);
}

// A local light's intensity in a direction of travel, as a share of its peak.
fn lightProfile(light: Light, travel: vec3f) -> f32 {
  let cosine = dot(travel, light.direction);
  if light.kind == LIGHT_QUAD {
    return select(max(cosine, 0.0), abs(cosine), light.outerCosine < -0.5);
  }
  return select(1.0, spotFalloff(light, cosine), light.kind == LIGHT_SPOT);
}

// A sun or a local light, taken as a point.
fn incidenceAt(view: View, light: Light, position: vec3f) -> Incidence {
  if light.kind == LIGHT_DIRECTIONAL {
    return Incidence(-light.direction, light.emission);
  }
  let offset = lightCenter(view, light) - position;
  let toLight = normalizeOr(offset, vec3f());
  let squaredDistance = max(dot(offset, offset), max(light.radius * light.radius, 1e-30));
  return Incidence(toLight, light.emission * lightProfile(light, -toLight) / squaredDistance);
}
`;
