/** Traces a coarse cut of the clusters. */
export const traceTrianglesWgsl = /* wgsl */ `
// Of a distance from the view: what rounding and packed directions may add to a position.
const POSITION_ROUNDING = 1e-4;
// A ray stops this share of its length short of an emitter, which its packed direction may graze.
const EMITTER_MARGIN = 0.004;
// A cluster's error is a mean over its surface, and a narrow groove lies deeper.
const LID_ERRORS = 4.0;

// How far the cut may lie from the true surface.
fn cutErrorAt(view: View, position: vec3f) -> f32 {
  return cut.pixelError * pixelWidthAt(view, length(position)) + POSITION_ROUNDING * length(position);
}

struct MetSurface {
  // Out of its front.
  normal: vec3f,
  // How far it may lie from the surface at full detail.
  error: f32,
}

fn surfaceMetBy(view: View, hit: Hit, direction: vec3f) -> MetSurface {
  let placement = placementAt(hit.placement);
  if isSphereHit(hit) {
    return MetSurface(normalizeOr(normalTransformOf(placement) * unitFromOctahedral(hit.weights), -direction), 0.0);
  }
  let met = triangleOfHit(surfaceAt(placement.surface).mesh, hit);
  let normal = placeTriangle(view, placement, met.cluster, met.triangle).plane.normal;
  let error = met.cluster.record.error * met.cluster.record.step * largestStretchOf(placement);
  return MetSurface(normal * signNotZero(determinant(axesOf(placement))), error);
}

// A coarse triangle may close over the groove in which a ray starts.
fn isLid(met: MetSurface, ray: WorldRay, position: vec3f) -> bool {
  let depth = dot(position - ray.origin, met.normal);
  return dot(ray.direction, met.normal) > 0.0 && depth < LID_ERRORS * met.error && any(ray.normal != vec3f());
}

fn traceWorld(view: View, ray: WorldRay, seed: u32) -> WorldHit {
  let lifted = liftedRay(ray, cutErrorAt(view, ray.origin));
  let reach = lifted.reach * (1.0 - EMITTER_MARGIN * f32(ray.kind == RAY_EMITTER_SHADOW));
  var query = RayQuery(lifted.origin, lifted.direction, 0.0, reach, vec2u(NO_ID));
  takeRole(RayRole(false, isShadowRay(ray), true, seed | 1u, vec3f(1.0)));
  loop {
    let hit = traverse(view, query);
    let position = query.origin + hit.distance * query.direction;
    var met = MetSurface(-ray.direction, 0.0);
    if !isMiss(hit) && !isShadowRay(ray) {
      met = surfaceMetBy(view, hit, ray.direction);
    }
    if query.start > 0.0 || hit.distance <= 0.0 || !isLid(met, ray, position) {
      let normal = faceForward(met.normal, ray.direction, met.normal);
      let error = select(cutErrorAt(view, position), 0.0, isMiss(hit));
      return WorldHit(hit.placement, hit.distance, position, normal, error, rayRole.tint, STAGE_TRIANGLES, hit.primitive, hit.weights);
    }
    query.start = hit.distance * (1.0 + POSITION_ROUNDING);
  }
}

fn sightWorld(view: View, ray: WorldRay, stage: u32) -> WorldHit {
  return traceWorld(view, ray, 1u);
}
`;
