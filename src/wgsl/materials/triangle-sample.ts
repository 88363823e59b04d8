/** Samples a cluster's triangle, whose two parameters are the weights of its later corners. */
export const triangleSampleWgsl = /* wgsl */ `
struct PlacedTriangle {
  index: u32,
  corners: vec3u,
  // The first corner and the edges from it, on the mesh's grid and in the world.
  gridOrigin: vec3f,
  gridEdges: mat2x3f,
  origin: vec3f,
  edges: mat2x3f,
  plane: TangentPlane,
}

fn placeTriangle(view: View, placement: Placement, cluster: Cluster, triangle: u32) -> PlacedTriangle {
  let toWorld = worldFromGrid(view, placement, cluster.record.step);
  let corners = cornersOf(cluster, triangle);
  let first = gridPosition(cluster, corners.x);
  // Differences on the grid are exact, however far the triangle is from the view.
  let gridEdges = mat2x3f(vec3f(gridPosition(cluster, corners.y) - first), vec3f(gridPosition(cluster, corners.z) - first));
  let edges = mat3x3f(toWorld[0].xyz, toWorld[1].xyz, toWorld[2].xyz) * gridEdges;
  let origin = (toWorld * vec4f(vec3f(first), 1.0)).xyz;
  return PlacedTriangle(triangle, corners, vec3f(first), gridEdges, origin, edges, tangentPlaneOf(edges[0], edges[1], -view.forward));
}

fn cornerWeights(barycentrics: vec2f) -> vec3f {
  return vec3f(1.0 - barycentrics.x - barycentrics.y, barycentrics);
}

fn cornerValues(cluster: Cluster, stream: u32, corners: vec3u) -> mat3x4f {
  let opened = openStream(cluster, stream);
  return mat3x4f(streamValue(opened, corners.x), streamValue(opened, corners.y), streamValue(opened, corners.z));
}

fn cornerDirections(values: mat3x4f) -> mat3x3f {
  return mat3x3f(unitFromOctahedral(values[0].xy), unitFromOctahedral(values[1].xy), unitFromOctahedral(values[2].xy));
}

fn varyingOfCorners(values: mat3x4f, weights: vec3f) -> Varying {
  let slopes = mat2x4f(values[1] - values[0], values[2] - values[0]);
  return Varying(values[0] + slopes * weights.yz, slopes);
}

// Hanika, "Hacking the Shadow Terminator", 2021: out to the corners' tangent planes.
fn bulgeOf(placed: PlacedTriangle, normals: mat3x3f, weights: vec3f, faceNormal: vec3f) -> vec3f {
  let fromFirst = placed.edges * weights.yz;
  let fromCorners = mat3x3f(fromFirst, fromFirst - placed.edges[0], fromFirst - placed.edges[1]);
  var bulge = vec3f();
  for (var corner = 0; corner < 3; corner++) {
    let normal = normalizeOr(normals[corner], faceNormal) * signNotZero(dot(normals[corner], faceNormal));
    bulge -= weights[corner] * min(dot(fromCorners[corner], normal), 0.0) * normal;
  }
  return bulge;
}

fn sampleOfPlacedTriangle(view: View, placement: Placement, cluster: Cluster, placed: PlacedTriangle, weights: vec3f, direction: vec3f, beam: Beam) -> SurfaceSample {
  let corners = placed.corners;
  var sample = sampleOnPlane(placement, placed.plane, placed.plane.normal * handednessOf(placement), direction, beam);
  sample.position = placed.origin + placed.edges * weights.yz;
  sample.corners = corners;
  sample.weights = weights;
  sample.site.cluster = cluster;
  sample.site.triangle = placed.index;
  sample.site.worldPosition = absolutePosition(view, sample.position);
  sample.site.meshPosition = (placed.gridOrigin + placed.gridEdges * weights.yz) * cluster.record.step;
  sample.site.meshSlopes = placed.gridEdges * cluster.record.step;
  if hasStream(cluster, STREAM_NORMAL) {
    let normals = normalTransformOf(placement) * cornerDirections(cornerValues(cluster, STREAM_NORMAL, corners));
    sample.normal = normalizeOr(normals * weights, sample.normal);
    sample.bulge = bulgeOf(placed, normals, weights, sample.faceNormal);
  }
  sample.tint = attributeAt(placement, cluster, placed.index, weights, ATTRIBUTE_COLOR);
  if HAS_MAPS || HAS_ANISOTROPY {
    sample.uv0 = varyingOfCorners(attributeCorners(placement, cluster, placed.index, ATTRIBUTE_0), weights);
    sample.uv1 = varyingOfCorners(attributeCorners(placement, cluster, placed.index, ATTRIBUTE_1), weights);
    if hasStream(cluster, STREAM_TANGENT) {
      let values = cornerValues(cluster, STREAM_TANGENT, corners);
      let handedness = select(1.0, -1.0, values[0].z > 0.0) * handednessOf(placement);
      sample.tangent = vec4f(shapeOf(placement) * (cornerDirections(values) * weights), handedness);
    }
  }
  return sample;
}

fn sampleOfTriangle(view: View, placement: Placement, cluster: Cluster, triangle: u32, barycentrics: vec2f, direction: vec3f, beam: Beam) -> SurfaceSample {
  let placed = placeTriangle(view, placement, cluster, triangle);
  return sampleOfPlacedTriangle(view, placement, cluster, placed, cornerWeights(barycentrics), direction, beam);
}

// Where a pixel's ray meets a triangle that was rasterised there.
fn sampleAtPixel(view: View, pixel: vec2f, placement: Placement, cluster: Cluster, triangle: u32) -> SurfaceSample {
  let placed = placeTriangle(view, placement, cluster, triangle);
  let ray = rayThrough(view, pixel);
  let depth = dot(placed.origin - ray.origin, placed.plane.normal) * perSlopeOf(placed.plane, ray.direction);
  let fromOrigin = (ray.origin - placed.origin) + depth * ray.direction;
  // Rasterisers snap vertices, so a ray may just miss the triangle, by far if it is seen edge on.
  let unclamped = cornerWeights(fromOrigin * placed.plane.gradients);
  let inside = saturate(unclamped);
  let weights = inside / dot(inside, vec3f(1.0));
  var sample = sampleOfPlacedTriangle(view, placement, cluster, placed, weights, normalize(ray.direction), beamOfPixel(view, depth));
  // On a vast triangle, a weight's rounding alone spans many pixels.
  const WEIGHT_ROUNDING = 1e-6;
  if all(unclamped > vec3f(-WEIGHT_ROUNDING)) && all(inside < vec3f(1.0)) {
    sample.position = ray.origin + depth * ray.direction;
  }
  return sample;
}

fn primitiveIdOf(placement: Placement, cluster: Cluster, triangle: u32) -> u32 {
  if placement.primitiveId != NO_ID || !hasStream(cluster, STREAM_PRIMITIVE_ID) {
    return placement.primitiveId;
  }
  return u32(streamElement(openStream(cluster, STREAM_PRIMITIVE_ID), triangle).x);
}
`;
