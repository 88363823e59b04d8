/** Lights with a size, as they appear from a point: cones and spherical quadrilaterals. */
export const shapesWgsl = /* wgsl */ `
// Below this solid angle, spherical trigonometry loses its digits, and a quad is sampled by area.
const LEAST_SPHERICAL_QUAD = 0.01;
// A cone narrower than this, as a squared sine, is lost between neighbouring unit vectors.
const LEAST_CONE = 1e-10;

// A sun's disc or a sphere.
struct LightCone {
  axis: vec3f,
  // Of the half angle; 0 for a light that is taken as a point.
  squaredSine: f32,
  // To its centre.
  distance: f32,
}

fn lightConeOf(view: View, light: Light, position: vec3f) -> LightCone {
  var cone = LightCone(-light.direction, 0.0, FAR_AWAY);
  var sine = 0.0;
  if HAS_LOCAL_LIGHTS && light.kind != LIGHT_DIRECTIONAL {
    let offset = lightCenter(view, light) - position;
    cone.axis = normalizeOr(offset, light.direction);
    cone.distance = dot(offset, cone.axis);
    if HAS_AREA_LIGHTS && light.radius < cone.distance {
      sine = light.radius / cone.distance;
    }
  } else if HAS_SUN_DISCS {
    // The built-in sine is only good to 2^-11.
    sine = select(sin(light.radius), light.radius * (1.0 - light.radius * light.radius / 6.0), light.radius < 0.2);
  }
  cone.squaredSine = select(0.0, min(sine * sine, 1.0), sine * sine > LEAST_CONE);
  return cone;
}

// 1 - cos, without the cancellation.
fn versineOf(squaredSine: f32) -> f32 {
  return squaredSine / (1.0 + sqrt(max(1.0 - squaredSine, 0.0)));
}

fn coneSolidAngle(cone: LightCone) -> f32 {
  return 2.0 * PI * versineOf(cone.squaredSine);
}

fn sampleLightCone(cone: LightCone, random: vec2f) -> vec3f {
  let versine = random.x * versineOf(cone.squaredSine);
  let sine = sqrt(versine * (2.0 - versine));
  let turn = 2.0 * PI * random.y - PI;
  return tangentsAround(cone.axis) * vec3f(sine * cos(turn), sine * sin(turn), 1.0 - versine);
}

fn isInCone(cone: LightCone, direction: vec3f) -> bool {
  let across = cross(cone.axis, direction);
  return dot(cone.axis, direction) > 0.0 && dot(across, across) < cone.squaredSine;
}

// To the near side of a sphere, along a direction in its cone.
fn distanceInCone(cone: LightCone, direction: vec3f) -> f32 {
  let across = cross(cone.axis, direction);
  return cone.distance * (dot(cone.axis, direction) - sqrt(max(cone.squaredSine - dot(across, across), 0.0)));
}

// From a point to each corner, in order around the quad.
fn quadCorners(light: Light, toCenter: vec3f) -> mat4x3f {
  let diagonal = 0.5 * (light.edge1 + light.edge2);
  let other = 0.5 * (light.edge1 - light.edge2);
  return mat4x3f(toCenter - diagonal, toCenter + other, toCenter + diagonal, toCenter - other);
}

// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983.
fn triangleSolidAngle(a: vec3f, b: vec3f, c: vec3f) -> f32 {
  return 2.0 * atan2(abs(dot(a, cross(b - a, c - a))), 1.0 + dot(a, b) + dot(b, c) + dot(c, a));
}

struct SphericalQuad {
  corners: mat4x3f,
  // Of the triangles on either side of the diagonal from the first corner.
  solidAngles: vec2f,
}

fn sphericalQuadOf(light: Light, toCenter: vec3f) -> SphericalQuad {
  let offsets = quadCorners(light, toCenter);
  let c = mat4x3f(normalize(offsets[0]), normalize(offsets[1]), normalize(offsets[2]), normalize(offsets[3]));
  return SphericalQuad(c, vec2f(triangleSolidAngle(c[0], c[1], c[2]), triangleSolidAngle(c[0], c[3], c[2])));
}

fn isSampledByAngle(quad: SphericalQuad) -> bool {
  return quad.solidAngles.x + quad.solidAngles.y > LEAST_SPHERICAL_QUAD;
}

// Arvo 1995, in the form of Peters, "BRDF Importance Sampling for Polygonal Lights", 2021: cuts off
// a triangle of the given solid angle, and goes along its new side.
fn sampleSphericalTriangle(a: vec3f, b: vec3f, c: vec3f, solidAngle: f32, random: f32) -> vec3f {
  let volume = abs(dot(a, cross(b - a, c - a)));
  let sine = sin(0.5 * solidAngle);
  let mirror = (volume * cos(0.5 * solidAngle) - dot(a + b, c) * sine) * a + (1.0 + dot(a, b)) * sine * c;
  let bisector = normalizeOr(mirror, a);
  let corner = 2.0 * dot(a, bisector) * bisector - a;
  let versine = 0.5 * random * dot(corner - b, corner - b);
  let aside = normalizeOr(corner - dot(corner, b) * b, vec3f());
  return normalize((1.0 - versine) * b + sqrt(max(versine * (2.0 - versine), 0.0)) * aside);
}

fn sampleQuadDirection(light: Light, quad: SphericalQuad, toCenter: vec3f, random: vec2f) -> vec3f {
  if !isSampledByAngle(quad) {
    return normalize(toCenter + (random.x - 0.5) * light.edge1 + (random.y - 0.5) * light.edge2);
  }
  let swept = random.x * (quad.solidAngles.x + quad.solidAngles.y);
  let isSecond = swept > quad.solidAngles.x;
  let apex = select(quad.corners[1], quad.corners[3], isSecond);
  let solidAngle = select(swept, swept - quad.solidAngles.x, isSecond);
  return sampleSphericalTriangle(quad.corners[0], apex, quad.corners[2], solidAngle, random.y);
}

// In solid angle, of a direction that meets the quad at a distance.
fn quadDensity(light: Light, quad: SphericalQuad, direction: vec3f, distance: f32) -> f32 {
  if isSampledByAngle(quad) {
    return 1.0 / (quad.solidAngles.x + quad.solidAngles.y);
  }
  return distance * distance / (lightArea(light) * max(abs(dot(direction, light.direction)), 1e-12));
}
`;
