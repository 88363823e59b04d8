/** The irradiance of lights with a size, from the part of them that is above a surface. */
export const areaLightsWgsl = /* wgsl */ `
// Narrower cones are scaled from one of this sine, since the closed form cancels for them.
const NARROWEST_CUT_CONE = 0.05;
// A quad is taken as a point from this many times its longest reach away.
const POINT_LIKE_DISTANCE = 30.0;

// A light as it appears from a point: a cone, or a polygon that the horizon has cut.
struct LightOutline {
  // One direction that lights a diffuse surface as the whole does.
  incidence: Incidence,
  radiance: vec3f,
  // Of its half angle; 0 for a point.
  sine: f32,
  axis: vec3f,
  // 0 for a cone.
  cornerCount: u32,
  corners: array<vec3f, 5>,
}

// Lambert's formula: an edge's part of the integral of the direction over a spherical polygon.
fn edgeVectorIrradiance(start: vec3f, end: vec3f) -> vec3f {
  let normal = cross(start, end - start);
  let sine = max(length(normal), 1e-12);
  let cosine = dot(start, end);
  // The built-in arc tangent is too rough for short edges, whose parts nearly cancel.
  let squared = sine * sine;
  let isShort = sine < 0.2 && cosine > 0.0;
  return 0.5 * normal * select(atan2(sine, cosine) / sine, 1.0 + squared * (1.0 / 6.0 + 0.077 * squared), isShort);
}

// The mean clamped cosine of a cone that the horizon crosses. Snyder, "Area Light Sources for
// Real-Time Graphics", 1996.
fn cosineOfCutCone(axisCosine: f32, coneSine: f32) -> f32 {
  let sine = max(coneSine, NARROWEST_CUT_CONE);
  let cosine = axisCosine * sine / coneSine;
  let coneCosine = sqrt(max(1.0 - sine * sine, 1e-12));
  let chord = sqrt(max(sine * sine - cosine * cosine, 1e-12));
  let arc = 0.5 * PI + atan(cosine * coneCosine / chord);
  let irradiance = cosine * arc * sine * sine - coneCosine * chord + atan(chord / coneCosine);
  return max(irradiance / (PI * sine * sine), 0.0) * coneSine / sine;
}

fn outlineOfCone(cone: LightCone, asPoint: Incidence, normal: vec3f) -> LightOutline {
  var outline: LightOutline;
  outline.incidence = asPoint;
  if cone.squaredSine == 0.0 {
    return outline;
  }
  outline.radiance = asPoint.irradiance / (PI * cone.squaredSine);
  outline.sine = sqrt(cone.squaredSine);
  outline.axis = cone.axis;
  let cosine = dot(normal, cone.axis);
  if abs(cosine) < outline.sine {
    let raised = min(cosineOfCutCone(cosine, outline.sine), 1.0);
    outline.incidence.toLight = raised * normal + sqrt(1.0 - raised * raised) * normalizeOr(acrossNormal(cone.axis, normal), vec3f());
  }
  return outline;
}

// Sutherland and Hodgman, against one plane.
fn cutAtHorizon(outline: ptr<function, LightOutline>, quad: mat4x3f, normal: vec3f) {
  var corners = quad;
  for (var corner = 0u; corner < 4u; corner++) {
    let start = corners[corner];
    let end = corners[(corner + 1u) % 4u];
    let heights = vec2f(dot(start, normal), dot(end, normal));
    if heights.x > 0.0 {
      outline.corners[outline.cornerCount] = normalize(start);
      outline.cornerCount++;
    }
    if (heights.x > 0.0) != (heights.y > 0.0) {
      outline.corners[outline.cornerCount] = normalizeOr(mix(start, end, heights.x / (heights.x - heights.y)), normal);
      outline.cornerCount++;
    }
  }
}

fn outlineOfQuad(light: Light, toCenter: vec3f, asPoint: Incidence, normal: vec3f) -> LightOutline {
  var outline: LightOutline;
  let reach = 0.5 * (length(light.edge1) + length(light.edge2));
  outline.sine = min(reach / length(toCenter), 1.0);
  outline.axis = asPoint.toLight;
  outline.incidence.toLight = asPoint.toLight;
  cutAtHorizon(&outline, quadCorners(light, toCenter), normal);
  // From wholly below, it can only shine through the surface.
  if outline.cornerCount == 0u {
    outline.incidence = asPoint;
    outline.sine = 0.0;
    return outline;
  }
  var vector = vec3f();
  for (var corner = 0u; corner < outline.cornerCount; corner++) {
    vector += edgeVectorIrradiance(outline.corners[corner], outline.corners[(corner + 1u) % outline.cornerCount]);
  }
  let toLight = normalizeOr(vector * signNotZero(dot(vector, normal)), normal);
  let isPointLike = outline.sine * POINT_LIKE_DISTANCE < 1.0;
  outline.incidence.toLight = select(toLight, asPoint.toLight, isPointLike);
  outline.radiance = surfaceRadiance(light, -outline.incidence.toLight);
  outline.incidence.irradiance = select(outline.radiance * length(vector), asPoint.irradiance, isPointLike);
  return outline;
}

fn outlineOf(view: View, term: LightTerm, position: vec3f, normal: vec3f) -> LightOutline {
  if !(HAS_AREA_LIGHTS || HAS_SUN_DISCS) || term.isGroup {
    return outlineOfCone(LightCone(), term.incidence, normal);
  }
  let light = lightAt(term.index);
  if HAS_AREA_LIGHTS && light.kind == LIGHT_QUAD {
    return outlineOfQuad(light, lightCenter(view, light) - position, term.incidence, normal);
  }
  return outlineOfCone(lightConeOf(view, light, position), term.incidence, normal);
}
`;
