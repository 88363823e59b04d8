export const rayQueryWgsl = /* wgsl */ `
struct RayQuery {
  // Relative to the view.
  origin: vec3f,
  direction: vec3f,
  // Hits count strictly between these two distances.
  start: f32,
  reach: f32,
  // The placement and primitive that the ray leaves, and so cannot hit there.
  source: vec2u,
}

struct Hit {
  distance: f32,
  placement: u32,
  // A triangle's node, its pair's place in that, and a bit for its place in the pair.
  primitive: u32,
  // Of the triangle's second and third vertex in the pair's order; on a sphere, its octahedral coordinates.
  weights: vec2f,
}
`;

/** Reads a hit's triangle from the trees. */
export const hitWgsl = /* wgsl */ `
// A hit's primitive, where that is not a triangle.
const SPHERE_PRIMITIVE = 0u;

// What a shader makes of a hit: none, the nearest so far, or one that ends the search.
const HIT_IGNORED = 0u;
const HIT_NEAREST = 1u;
const HIT_FINAL = 2u;

struct HitTriangle {
  cluster: Cluster,
  triangle: u32,
  // Of its second and third corner in the cluster's order.
  barycentrics: vec2f,
}

fn isMiss(hit: Hit) -> bool {
  return hit.placement == NO_ID;
}

fn primitiveAt(node: u32, child: u32, isSecond: bool) -> u32 {
  return (node << 3u) | (child << 1u) | u32(isSecond);
}

fn triangleOfHit(mesh: u32, hit: Hit) -> HitTriangle {
  let index = hit.primitive >> 3u;
  let child = (hit.primitive >> 1u) & 3u;
  let isSecond = (hit.primitive & 1u) != 0u;
  let node = nodeAt(index);
  let cluster = clusterAtHead(mesh, headRowOf(index, node));
  let triangle = extractBits(select(node.firstTriangles, node.secondTriangles, isSecond), 8u * child, 8u);

  // A pair turns its triangles, so that they share their first vertex.
  let first = pairVertices(node.links[child]).x;
  let corners = cornersOf(cluster, triangle);
  let weights = vec3f(1.0 - hit.weights.x - hit.weights.y, hit.weights);
  return HitTriangle(cluster, triangle, select(select(weights.zx, weights.xy, corners.y == first), weights.yz, corners.x == first));
}
`;
