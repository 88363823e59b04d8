/** The lights that a ray meets. They cast no shadows, so only a camera's ray ends on one. */
export const hitLightsWgsl = /* wgsl */ `
struct LightHit {
  // NO_ID for none.
  index: u32,
  distance: f32,
  radiance: vec3f,
  // With which sampleLight gives the ray's direction for this light.
  density: f32,
}

fn noLightHit() -> LightHit {
  return LightHit(NO_ID, FAR_AWAY, vec3f(), 0.0);
}

// Along a ray to the shining side of a quad; FAR_AWAY for a miss.
fn distanceToQuad(light: Light, toCenter: vec3f, direction: vec3f) -> f32 {
  if !leavesShiningSide(light, -direction) {
    return FAR_AWAY;
  }
  let distance = dot(toCenter, light.direction) / dot(direction, light.direction);
  let onPlane = distance * direction - toCenter;
  let areas = vec2f(dot(cross(onPlane, light.edge2), light.direction), dot(cross(onPlane, light.edge1), light.direction));
  return select(FAR_AWAY, distance, all(abs(areas) <= vec2f(0.5 * lightArea(light))));
}

fn distanceToLight(view: View, light: Light, ray: Ray) -> f32 {
  if light.kind == LIGHT_QUAD {
    return distanceToQuad(light, lightCenter(view, light) - ray.origin, ray.direction);
  }
  let cone = lightConeOf(view, light, ray.origin);
  return select(FAR_AWAY, distanceInCone(cone, ray.direction), isInCone(cone, ray.direction));
}

fn crossesLightNode(view: View, node: LightNode, ray: Ray, after: f32, before: f32) -> bool {
  let center = lightNodeCenter(view, node) - ray.origin;
  // Covers rounding, and gives a flat box a thickness.
  let margin = 1e-5 * (maxComponent(abs(center)) + node.radius);
  let perUnit = 1.0 / select(ray.direction, vec3f(1e-20), abs(ray.direction) < vec3f(1e-20));
  let toLow = (center + node.low - margin) * perUnit;
  let toHigh = (center + node.high + margin) * perUnit;
  return max(maxComponent(min(toLow, toHigh)), after) <= min(minComponent(max(toLow, toHigh)), before);
}

// The nearest sphere or quad strictly between two distances along a ray of unit direction. A
// camera's ray passes those that are not visible.
fn hitLight(view: View, ray: Ray, after: f32, before: f32, isCameraRay: bool) -> LightHit {
  return hitNextLight(view, ray, after, NO_ID, before, isCameraRay);
}

// The same, after the light that was last met. Those at one distance come in the order of their indices.
fn hitNextLight(view: View, ray: Ray, after: f32, last: u32, before: f32, isCameraRay: bool) -> LightHit {
  if !HAS_AREA_LIGHTS {
    return noLightHit();
  }
  var hit = LightHit(NO_ID, min(before, FAR_AWAY), vec3f(), 0.0);
  let end = lightNodeAt(0u).end;
  for (var index = 0u; index < end;) {
    let node = lightNodeAt(index);
    let isCrossed = node.hasSurface != 0u && crossesLightNode(view, node, ray, after, hit.distance);
    if isCrossed && isLightLeaf(node, index) {
      let light = lightAt(node.light);
      let distance = distanceToLight(view, light, ray);
      let isLater = distance > after || (distance == after && node.light > last);
      let isNearer = distance < hit.distance || (distance == hit.distance && hit.index != NO_ID && node.light < hit.index);
      if isLater && isNearer && (light.isVisible != 0u || !isCameraRay) {
        hit.index = node.light;
        hit.distance = distance;
      }
    }
    index = select(node.end, index + 1u, isCrossed);
  }
  if hit.index == NO_ID {
    return noLightHit();
  }

  let light = lightAt(hit.index);
  hit.radiance = surfaceRadiance(light, -ray.direction);
  if light.kind == LIGHT_QUAD {
    let quad = sphericalQuadOf(light, lightCenter(view, light) - ray.origin);
    hit.density = quadDensity(light, quad, ray.direction, hit.distance);
  } else {
    hit.density = 1.0 / coneSolidAngle(lightConeOf(view, light, ray.origin));
  }
  return hit;
}

// A ray that escapes may meet the lights before this index.
fn farLightsToMeet() -> u32 {
  return select(0u, lightSummary().farCount, HAS_SUN_DISCS || HAS_ENVIRONMENT);
}

fn meetFarLight(view: View, index: u32, direction: vec3f) -> LightHit {
  let light = lightAt(index);
  if HAS_ENVIRONMENT && light.kind == LIGHT_HDRI {
    let place = placeInPanorama(light, direction);
    return LightHit(index, FAR_AWAY, environmentRadiance(light, place), environmentDensity(light, place));
  }
  let cone = lightConeOf(view, light, vec3f());
  // The sun of an environment has no share, and is met there.
  if !HAS_SUN_DISCS || light.share == 0.0 || !isInCone(cone, direction) {
    return noLightHit();
  }
  return LightHit(index, FAR_AWAY, light.emission / (PI * cone.squaredSine), 1.0 / coneSolidAngle(cone));
}

// What a camera's ray sees when it escapes: visible environments in place of the background, and
// visible suns before either.
fn backdropAlong(view: View, direction: vec3f, background: vec4f) -> vec4f {
  var behind = background;
  var lights = vec4f();
  for (var index = 0u; index < farLightsToMeet(); index++) {
    let light = lightAt(index);
    let hit = meetFarLight(view, index, direction);
    if light.isVisible != 0u && hit.index != NO_ID {
      lights = vec4f(lights.rgb + hit.radiance, 1.0);
      behind = select(behind, vec4f(), light.kind == LIGHT_HDRI);
    }
  }
  return vec4f(behind.rgb + lights.rgb, max(behind.a, lights.a));
}
`;
