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

fn pointOfHit(view: View, hit: Hit, direction: vec3f, beam: Beam) -> HitPoint {
  var point: HitPoint;
  point.placement = placementAt(hit.placement);
  point.surface = surfaceAt(point.placement.surface);
  var extent = vec3f(1.0);
  if isSphereHit(hit) {
    point.sample = sampleOfSphere(view, point.placement, unitFromOctahedral(hit.weights), direction, beam);
  } else {
    point.triangle = triangleOfHit(point.surface.mesh, hit);
    let cluster = point.triangle.cluster;
    point.sample = sampleOfTriangle(
      view, point.placement, cluster, point.triangle.triangle, point.triangle.barycentrics, direction, beam);
    extent = vec3f(max(abs(cluster.record.boxMin), abs(cluster.record.boxMax))) * cluster.record.step;
  }
  // Axis by axis, so that a wide floor needs next to none.
  let axes = axesOf(point.placement);
  let terms = mat3x3f(abs(axes[0]), abs(axes[1]), abs(axes[2])) * extent + abs(point.sample.position);
  point.clearance = POSITION_ERROR * dot(terms, abs(point.sample.faceNormal));
  return point;
}

fn originOff(point: HitPoint, isBehind: bool) -> vec3f {
  return point.sample.position + point.sample.faceNormal * select(point.clearance, -point.clearance, isBehind);
}
`;

/** Decides which hits count. Set `rayRole` before each traversal. */
export const judgeWgsl = /* wgsl */ `
const FARTHEST = 1e30;

struct RayRole {
  // Only the camera looks through the backs of single-sided surfaces, so that they cast shadows.
  isFromCamera: bool,
  // Whether any surface that stops light will do.
  seeksOccluder: bool,
  // Decides, for each blended surface, whether the ray stops there. With 0 it always does.
  seed: u32,
}

var<private> rayRole: RayRole;

fn passesThrough(material: Material, query: RayQuery, hit: Hit) -> bool {
  if !(HAS_MASKS || HAS_BLENDING) || (material.isMasked | material.isBlended) == 0u {
    return false;
  }
  let opacity = opacityOf(material, pointOfHit(views[0], hit, query.direction, Beam()).sample);
  // A sphere's two sides are one primitive.
  let identity = hash(hit.placement + hash(select(hit.primitive, bitcast<u32>(hit.distance), isSphereHit(hit))));
  return opacity <= select(unitFromBits(hash(rayRole.seed + identity)), 0.0, rayRole.seed == 0u);
}

fn judgeHit(query: RayQuery, hit: Hit, isFront: bool) -> u32 {
  var isFinal = rayRole.seeksOccluder;
  if HAS_SINGLE_SIDED || HAS_MASKS || HAS_TRANSLUCENCY {
    let material = materialAt(surfaceAt(placementAt(hit.placement).surface).material);
    let isCulled = HAS_SINGLE_SIDED && rayRole.isFromCamera && !isFront && material.isSingleSided > material.isSolid;
    if isCulled || passesThrough(material, query, hit) {
      return HIT_IGNORED;
    }
    // It may be a clear pane, which only its material can tell.
    isFinal &= !HAS_TRANSMISSION || material.isTransmissive <= material.isSolid;
  }
  return select(HIT_NEAREST, HIT_FINAL, isFinal);
}

fn cameraQuery(view: View, ray: Ray) -> RayQuery {
  let perDepth = length(ray.direction);
  // An orthographic camera's near plane may lie behind it.
  let origin = ray.origin + ray.direction * min(view.near, 0.0);
  let span = vec2f(view.near, min(view.far, FARTHEST)) - min(view.near, 0.0);
  return RayQuery(origin, ray.direction / perDepth, span.x * perDepth, span.y * perDepth, vec2u(NO_ID));
}
`;
