/** Finds where a pixel's ray meets a cluster's triangle, and interpolates its attributes there. */
export const surfacePointWgsl = /* wgsl */ `
// Barycentric weights of the three corners, and how they change over one pixel.
struct Weights {
  at: vec3f,
  perX: vec3f,
  perY: vec3f,
}

struct SurfacePoint {
  corners: vec3u,
  weights: Weights,
  position: vec3f,
  // The way the position moves over one pixel, to a common scale.
  perX: vec3f,
  perY: vec3f,
  // Of the triangle: on the ray's side, and on the side from which it winds counter-clockwise.
  faceNormal: vec3f,
  windingNormal: vec3f,
}

fn weightsFrom(second: f32, third: f32, total: f32) -> vec3f {
  return vec3f(total - second - third, second, third);
}

// Igehy, "Tracing Ray Differentials", 1999: the neighbouring pixels' rays, taken to the plane.
fn intersect(view: View, pixel: vec2f, toWorld: mat4x4f, cluster: Cluster, triangle: u32) -> SurfacePoint {
  let corners = cornersOf(cluster, triangle);
  let first = gridPosition(cluster, corners.x);
  let origin = (toWorld * vec4f(vec3f(first), 1.0)).xyz;
  // Differences on the grid are exact, however far the triangle is from the view.
  let edge1 = (toWorld * vec4f(vec3f(gridPosition(cluster, corners.y) - first), 0.0)).xyz;
  let edge2 = (toWorld * vec4f(vec3f(gridPosition(cluster, corners.z) - first), 0.0)).xyz;
  let perSize = 1.0 / max(maxComponent(max(abs(edge1), abs(edge2))), 1e-36);

  let ray = rayThrough(view, pixel);
  let areaNormal = cross(edge1 * perSize, edge2 * perSize);
  let normal = normalizeOr(areaNormal, -view.forward);
  let perArea = perSize / max(dot(areaNormal, normal), 1e-18);
  let secondPerLength = cross(edge2 * perSize, normal) * perArea;
  let thirdPerLength = cross(normal, edge1 * perSize) * perArea;

  let slope = dot(ray.direction, normal);
  let perSlope = signNotZero(slope) / max(abs(slope), 1e-9);
  let depth = dot(origin - ray.origin, normal) * perSlope;
  let hit = (ray.origin - origin) + depth * ray.direction;
  let spread = mix(1.0, depth, view.perspective);
  let perX = spread * (view.imagePerX - ray.direction * dot(view.imagePerX, normal) * perSlope);
  let perY = spread * (view.imagePerY - ray.direction * dot(view.imagePerY, normal) * perSlope);

  // Rasterisers snap vertices, so a ray may just miss the triangle, by far if it is seen edge on.
  let inside = saturate(weightsFrom(dot(hit, secondPerLength), dot(hit, thirdPerLength), 1.0));
  let at = inside / dot(inside, vec3f(1.0));
  let weights = Weights(
    at,
    weightsFrom(dot(perX, secondPerLength), dot(perX, thirdPerLength), 0.0),
    weightsFrom(dot(perY, secondPerLength), dot(perY, thirdPerLength), 0.0));
  let isOnTriangle = all(inside > vec3f()) && all(inside < vec3f(1.0));
  let position = select(origin + at.y * edge1 + at.z * edge2, ray.origin + depth * ray.direction, isOnTriangle);
  let faceNormal = -signNotZero(slope) * normal;
  return SurfacePoint(corners, weights, position, perX * perSize, perY * perSize, faceNormal, normal);
}

fn cornerValues(cluster: Cluster, stream: u32, corners: vec3u) -> mat3x4f {
  let opened = openStream(cluster, stream);
  return mat3x4f(streamValue(opened, corners.x), streamValue(opened, corners.y), streamValue(opened, corners.z));
}

fn interpolateDirection(values: mat3x4f, weights: vec3f) -> vec3f {
  return mat3x3f(
    unitFromOctahedral(values[0].xy),
    unitFromOctahedral(values[1].xy),
    unitFromOctahedral(values[2].xy)) * weights;
}

fn coordinateAt(cluster: Cluster, point: SurfacePoint, stream: u32) -> Coordinate {
  if !hasStream(cluster, stream) {
    return Coordinate();
  }
  let values = cornerValues(cluster, stream, point.corners);
  let sides = mat2x2f(values[1].xy - values[0].xy, values[2].xy - values[0].xy);
  let weights = point.weights;
  return Coordinate(values[0].xy + sides * weights.at.yz, sides * weights.perX.yz, sides * weights.perY.yz);
}

// Colours are stored as square roots.
fn tintAt(placement: Placement, cluster: Cluster, point: SurfacePoint) -> vec4f {
  let own = unpack4x8unorm(placement.color);
  if !hasStream(cluster, STREAM_COLOR) {
    return own * own;
  }
  let roots = cornerValues(cluster, STREAM_COLOR, point.corners);
  let colors = mat3x4f(roots[0] * roots[0], roots[1] * roots[1], roots[2] * roots[2]);
  return own * own * (colors * point.weights.at);
}

// As the mesh has it, which may be on either side.
fn normalAt(placement: Placement, cluster: Cluster, point: SurfacePoint) -> vec3f {
  let frontNormal = point.windingNormal * handednessOf(placement);
  if !hasStream(cluster, STREAM_NORMAL) {
    return frontNormal;
  }
  let local = interpolateDirection(cornerValues(cluster, STREAM_NORMAL, point.corners), point.weights.at);
  return normalizeOr(normalTransformOf(placement) * local, frontNormal);
}

fn primitiveIdOf(placement: Placement, cluster: Cluster, triangle: u32) -> u32 {
  if placement.primitiveId != NO_ID || !hasStream(cluster, STREAM_PRIMITIVE_ID) {
    return placement.primitiveId;
  }
  return u32(streamElement(openStream(cluster, STREAM_PRIMITIVE_ID), triangle).x);
}
`;
