/** What a material needs to know of a point, whatever the geometry. */
export const surfaceSampleWgsl = /* wgsl */ `
// The offsets to the neighbouring rays, where a ray hits. With none, images are sampled finest.
struct Beam {
  perX: vec3f,
  perY: vec3f,
}

// A value on a surface, and its derivatives by the surface's own two parameters.
struct Varying {
  value: vec4f,
  slopes: mat2x4f,
}

// Where a point is in the scene's tables, for the attributes that are read only on demand.
struct Site {
  placement: Placement,
  isSphere: bool,
  cluster: Cluster,
  triangle: u32,
  // Not relative to the view.
  worldPosition: vec3f,
  // Along the mesh's own axes, from its grid's origin.
  meshPosition: vec3f,
  meshSlopes: mat2x3f,
}

struct SurfaceSample {
  position: vec3f,
  toView: vec3f,
  // On the ray's side.
  faceNormal: vec3f,
  // As the mesh has it, which may be on either side.
  normal: vec3f,
  isFront: bool,
  // With its handedness in w; 0 if the mesh has none.
  tangent: vec4f,
  // The position's derivatives by the two parameters, to a common scale.
  slopes: mat2x3f,
  // The parameters' change from this ray to each of its neighbours.
  beamSteps: mat2x2f,
  uv0: Varying,
  uv1: Varying,
  tint: vec4f,
  // World units in one of the mesh's.
  scale: f32,
  // Of a triangle: its vertices in the cluster, and their weights.
  corners: vec3u,
  weights: vec3f,
  // A shadow ray that starts this far off a triangle clears the facets of a smooth-shaded mesh.
  bulge: vec3f,
  site: Site,
}

// Akenine-Möller et al., "Texture Level of Detail Strategies for Real-Time Ray Tracing", 2019.
fn beamOfCone(direction: vec3f, width: f32) -> Beam {
  let frame = tangentsAround(direction);
  return Beam(frame[0] * width, frame[1] * width);
}

fn beamOfPixel(view: View, depth: f32) -> Beam {
  let spread = spreadAt(view, depth);
  return Beam(spread * view.imagePerX, spread * view.imagePerY);
}

// The tangent plane of a surface with two parameters.
struct TangentPlane {
  normal: vec3f,
  slopes: mat2x3f,
  // A vector in the plane, times this, is the change in the parameters along it.
  gradients: mat2x3f,
}

fn tangentPlaneOf(first: vec3f, second: vec3f, fallbackNormal: vec3f) -> TangentPlane {
  let perSize = 1.0 / max(maxComponent(max(abs(first), abs(second))), 1e-36);
  let slopes = mat2x3f(first, second) * perSize;
  let areaNormal = cross(slopes[0], slopes[1]);
  let normal = normalizeOr(areaNormal, fallbackNormal);
  let perArea = perSize / max(dot(areaNormal, normal), 1e-18);
  return TangentPlane(normal, slopes, mat2x3f(cross(slopes[1], normal), cross(normal, slopes[0])) * perArea);
}

// How far along a direction one unit along the normal is.
fn perSlopeOf(plane: TangentPlane, direction: vec3f) -> f32 {
  let slope = dot(direction, plane.normal);
  return signNotZero(slope) / max(abs(slope), 1e-9);
}

// Igehy, "Tracing Ray Differentials", 1999: the neighbouring rays, taken to the plane.
fn beamStepsOn(plane: TangentPlane, direction: vec3f, beam: Beam) -> mat2x2f {
  let slide = direction * perSlopeOf(plane, direction);
  return mat2x2f(
    (beam.perX - slide * dot(beam.perX, plane.normal)) * plane.gradients,
    (beam.perY - slide * dot(beam.perY, plane.normal)) * plane.gradients);
}

fn absolutePosition(view: View, position: vec3f) -> vec3f {
  return view.originHigh + (view.originLow + position);
}

// Fills in what does not depend on the kind of geometry.
fn sampleOnPlane(placement: Placement, plane: TangentPlane, frontNormal: vec3f, direction: vec3f, beam: Beam) -> SurfaceSample {
  var sample: SurfaceSample;
  sample.toView = -direction;
  sample.isFront = dot(direction, frontNormal) < 0.0;
  sample.faceNormal = select(-frontNormal, frontNormal, sample.isFront);
  sample.normal = frontNormal;
  sample.slopes = plane.slopes;
  sample.beamSteps = beamStepsOn(plane, direction, beam);
  sample.site.placement = placement;
  sample.scale = largestStretchOf(placement);
  return sample;
}

// An attribute is constant over a sphere, or else its own coordinates.
fn varyingOfSphere(placement: Placement, name: u32, uv: vec2f) -> Varying {
  let slopes = sphereAttribute(placement, name, vec2f(1.0)) - sphereAttribute(placement, name, vec2f());
  return Varying(sphereAttribute(placement, name, uv), mat2x4f(slopes.x, 0.0, 0.0, 0.0, 0.0, slopes.y, 0.0, 0.0));
}

// A placement of the unit sphere, with the texture coordinates of the tessellated one.
fn sampleOfSphere(view: View, placement: Placement, onUnitSphere: vec3f, direction: vec3f, beam: Beam) -> SurfaceSample {
  let axes = axesOf(placement);
  let radius = length(onUnitSphere.xz);
  let outward = select(onUnitSphere.xz / radius, vec2f(0.0, 1.0), radius < 1e-6);
  let eastward = 2.0 * PI * max(radius, 1e-6) * vec3f(outward.y, 0.0, -outward.x);
  let southward = PI * vec3f(onUnitSphere.y * outward.x, -radius, onUnitSphere.y * outward.y);
  let normal = normalizeOr(normalTransformOf(placement) * onUnitSphere, -direction);

  var sample = sampleOnPlane(placement, tangentPlaneOf(axes * eastward, axes * southward, normal), normal, direction, beam);
  sample.position = relativeTo(view, placement.translationHigh, placement.translationLow) + axes * onUnitSphere;
  let uv = vec2f(fract(atan2(outward.x, outward.y) / (2.0 * PI)), atan2(radius, onUnitSphere.y) / PI);
  sample.site.isSphere = true;
  sample.site.worldPosition = absolutePosition(view, sample.position);
  sample.site.meshPosition = onUnitSphere;
  sample.site.meshSlopes = mat2x3f(eastward, southward);
  sample.tint = sphereAttribute(placement, ATTRIBUTE_COLOR, uv);
  if HAS_MAPS || HAS_ANISOTROPY {
    sample.uv0 = varyingOfSphere(placement, ATTRIBUTE_0, uv);
    sample.uv1 = varyingOfSphere(placement, ATTRIBUTE_1, uv);
  }
  return sample;
}
`;
