/** Turns a hit into a point that materials can be evaluated at, and that rays can leave. */
export const surfaceWgsl = /* wgsl */ `
// Of the terms that a position is the sum of: some ten roundings, here and in the next ray's tests.
const POSITION_ERROR = 0x1p-20;

struct HitPoint {
  sample: SurfaceSample,
  placement: Placement,
  surface: Surface,
  // Unset on a sphere.
  triangle: HitTriangle,
  // A ray that starts this far off the surface cannot hit it there.
  clearance: f32,
}

fn isSphereHit(hit: Hit) -> bool {
  return HAS_SPHERES && hit.primitive == SPHERE_PRIMITIVE;
}

fn extentOf(cluster: Cluster) -> vec3f {
  return vec3f(max(abs(cluster.record.boxMin), abs(cluster.record.boxMax))) * cluster.record.step;
}

// Axis by axis, so that a wide floor needs next to none.
fn clearanceAt(placement: Placement, extent: vec3f, sample: SurfaceSample) -> f32 {
  let terms = absoluteOf(axesOf(placement)) * extent + abs(sample.position);
  return POSITION_ERROR * dot(terms, abs(sample.faceNormal));
}

fn pointOfPrimitive(
  view: View, placement: Placement, isSphere: bool, onUnitSphere: vec3f, triangle: HitTriangle, direction: vec3f, beam: Beam
) -> HitPoint {
  var sample: SurfaceSample;
  var extent = vec3f(1.0);
  if HAS_SPHERES && isSphere {
    sample = sampleOfSphere(view, placement, onUnitSphere, direction, beam);
  } else {
    sample = sampleOfTriangle(view, placement, triangle.cluster, triangle.triangle, triangle.barycentrics, direction, beam);
    extent = extentOf(triangle.cluster);
  }
  return HitPoint(sample, placement, surfaceAt(placement.surface), triangle, clearanceAt(placement, extent, sample));
}

fn pointOfHit(view: View, hit: Hit, direction: vec3f, beam: Beam) -> HitPoint {
  let placement = placementAt(hit.placement);
  var triangle: HitTriangle;
  if !isSphereHit(hit) {
    triangle = triangleOfHit(surfaceAt(placement.surface).mesh, hit);
  }
  return pointOfPrimitive(view, placement, isSphereHit(hit), unitFromOctahedral(hit.weights), triangle, direction, beam);
}

fn originOff(point: HitPoint, isBehind: bool) -> vec3f {
  return point.sample.position + point.sample.faceNormal * select(point.clearance, -point.clearance, isBehind);
}
`;
