export const lightWgsl = /* wgsl */ `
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

fn measuredIntensity(light: Light, travel: vec3f) -> f32 {
  let first = normalize(light.edge1);
  let second = light.edge2 - first * dot(first, light.edge2);
  // The arc tangent is undefined on an axis.
  let around = vec2f(dot(travel, first), dot(travel, normalize(second))) + 1e-12;
  let size = light.distributionSize;
  let gamma = acos(clamp(dot(travel, light.direction), -1.0, 1.0)) / PI;
  let place = vec2f(gamma * f32(size.x - 1u), (1.0 + atan2(around.y, around.x) / (2.0 * PI)) * f32(size.y));
  var sum = 0.0;
  for (var corner = 0u; corner < 4u; corner++) {
    let entry = vec2u(place) + vec2u(corner % 2u, corner / 2u);
    let weights = 1.0 - abs(place - vec2f(entry));
    let address = light.distribution + (entry.y % size.y) * size.x + min(entry.x, size.x - 1u);
    sum += weights.x * weights.y * bitcast<f32>(sceneWord(address));
  }
  return sum;
}

// Whether a quad shines from the side that a direction of travel leaves.
fn leavesShiningSide(light: Light, travel: vec3f) -> bool {
  let cosine = dot(travel, light.direction);
  return select(cosine, abs(cosine), light.outerCosine < -0.5) > 0.0;
}

// A local light's intensity in a direction of travel, as a share of its peak.
fn lightProfile(light: Light, travel: vec3f) -> f32 {
  let cosine = dot(travel, light.direction);
  if light.kind == LIGHT_QUAD {
    var profile = abs(cosine);
    if HAS_LIGHT_DISTRIBUTIONS && light.distribution != 0u {
      profile = measuredIntensity(light, travel);
    }
    return select(0.0, profile, leavesShiningSide(light, travel));
  }
  return select(1.0, spotFalloff(light, cosine), light.kind == LIGHT_SPOT);
}

// A sphere's radius is that of its outline, as a quad's is that of a disc of its area.
fn lightArea(light: Light) -> f32 {
  return PI * light.radius * light.radius;
}

// Of a sphere, or of a quad's shining side.
fn surfaceRadiance(light: Light, travel: vec3f) -> vec3f {
  let radiance = light.emission / lightArea(light);
  if HAS_LIGHT_DISTRIBUTIONS && light.distribution != 0u {
    return radiance * measuredIntensity(light, travel) / max(abs(dot(travel, light.direction)), 1e-3);
  }
  return radiance;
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
