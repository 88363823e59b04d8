export const lightWgsl = /* wgsl */ `
struct Incidence {
  toLight: vec3f,
  // On a surface that faces the light.
  irradiance: vec3f,
}

fn spotFalloff(light: Light, cosine: f32) -> f32 {
  let rim = saturate((cosine - light.outerCosine) / max(light.innerCosine - light.outerCosine, 1e-7));
  return rim * rim * (3.0 - 2.0 * rim);
}

fn incidenceAt(view: View, light: Light, position: vec3f) -> Incidence {
  if light.kind == LIGHT_DIRECTIONAL {
    return Incidence(-light.direction, light.emission);
  }
  let offset = relativeTo(view, light.positionHigh, light.positionLow) - position;
  let toLight = normalizeOr(offset, vec3f());
  let squaredDistance = max(dot(offset, offset), max(light.radius * light.radius, 1e-30));
  let falloff = select(1.0, spotFalloff(light, dot(-toLight, light.direction)), light.kind == LIGHT_SPOT);
  return Incidence(toLight, light.emission * falloff / squaredDistance);
}
`;
