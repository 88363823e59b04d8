/** Traces a coarse cut of the clusters. */
export const traceTrianglesWgsl = /* wgsl */ `
// Of a distance from the view: what rounding and packed directions may add to a position.
const POSITION_ROUNDING = 1e-4;

// How far the cut may lie from the true surface.
fn cutErrorAt(view: View, position: vec3f) -> f32 {
  return cut.pixelError * pixelWidthAt(view, length(position)) + POSITION_ROUNDING * length(position);
}

fn normalOfHit(view: View, hit: Hit, direction: vec3f) -> vec3f {
  let placement = placementAt(hit.placement);
  var normal: vec3f;
  if isSphereHit(hit) {
    normal = normalizeOr(normalTransformOf(placement) * unitFromOctahedral(hit.weights), -direction);
  } else {
    let met = triangleOfHit(surfaceAt(placement.surface).mesh, hit);
    normal = placeTriangle(view, placement, met.cluster, met.triangle).plane.normal;
  }
  return faceForward(normal, direction, normal);
}

fn traceWorld(view: View, ray: WorldRay, seed: u32) -> WorldHit {
  let lifted = liftedRay(view, ray, cutErrorAt(view, ray.origin));
  let query = RayQuery(lifted.origin, lifted.direction, 0.0, lifted.reach, vec2u(NO_ID));
  // Solids cast full shadows from lights, as they do in the shadow maps.
  let through = select(THROUGH_ALL_GLASS, THROUGH_PANES, ray.kind == RAY_SHADOW);
  takeRole(RayRole(false, isShadowRay(ray), through, seed | 1u, vec3f(1.0)));
  let hit = traverse(view, query);
  let position = query.origin + hit.distance * query.direction;
  var normal = -ray.direction;
  if !isMiss(hit) && !isShadowRay(ray) {
    normal = normalOfHit(view, hit, ray.direction);
  }
  let error = select(cutErrorAt(view, position), 0.0, isMiss(hit));
  return WorldHit(hit.placement, hit.distance, position, normal, error, rayRole.tint, STAGE_TRIANGLES, hit.primitive, hit.weights);
}

fn sightWorld(view: View, ray: WorldRay, stage: u32) -> WorldHit {
  return traceWorld(view, ray, 1u);
}
`;
