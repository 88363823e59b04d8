/** A thread for each cluster bounds its points and lists its cut. */
export const clusterLightsWgsl = /* wgsl */ `
// A cut that overflows its list is made this much coarser, so many times, before it is left to the pixels.
const CUT_RELAXATION = 2.0;
const CUT_ATTEMPTS = 4u;

// The least and the greatest distance of a tile's surfaces between two limits.
fn distancesIn(view: View, tile: vec2u, after: f32, upTo: f32) -> vec2f {
  var range = vec2f(FAR_AWAY, 0.0);
  let end = min((tile + 1u) * LIGHT_CLUSTER_SIDE, view.size);
  for (var y = tile.y * LIGHT_CLUSTER_SIDE; y < end.y; y += 2u) {
    for (var x = tile.x * LIGHT_CLUSTER_SIDE; x < end.x; x += 2u) {
      // One pixel in four, on no one row or column. The others fall within the sphere, or do without it.
      let distance = geometryAt(min(vec2u(x + ((y >> 1u) & 1u), y + ((x >> 1u) & 1u)), end - 1u)).distance;
      if distance > after && distance <= upTo {
        range = vec2f(min(range.x, distance), max(range.y, distance));
      }
    }
  }
  return range;
}

// Holds what a tile shows over a range of distance, with room for the pixels that were passed over.
fn sphereAround(view: View, tile: vec2u, range: vec2f) -> vec4f {
  let ray = rayThrough(view, (vec2f(tile) + 0.5) * f32(LIGHT_CLUSTER_SIDE));
  let pixelDiagonal = length(view.imagePerX + view.imagePerY) * spreadAt(view, range.y);
  let radius = length(vec2f(0.5 * f32(LIGHT_CLUSTER_SIDE) * pixelDiagonal, 0.5 * (range.y - range.x)));
  return vec4f(ray.origin + 0.5 * (range.x + range.y) * normalize(ray.direction), 1.25 * radius);
}

// Returns the number of nodes, which is more than the list holds if it overflowed.
fn listCut(view: View, cluster: u32, sphere: vec4f, tolerance: f32) -> u32 {
  var count = 0u;
  let end = lightNodeAt(0u).end;
  for (var index = 0u; index < end && count <= LIGHT_CLUSTER_NODES;) {
    let node = lightNodeAt(index);
    if !shinesTowards(view, node, sphere.xyz, sphere.w) {
      index = node.end;
    } else if !isLightLeaf(node, index) && shouldSplit(node, squaredDistanceToNode(view, node, sphere.xyz, sphere.w), tolerance) {
      index++;
    } else {
      lightClusters[cluster].nodes[min(count, LIGHT_CLUSTER_NODES - 1u)] = index;
      count++;
      index = node.end;
    }
  }
  return count;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn clusterLights(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let tile = vec2u(thread.x / LIGHT_CLUSTERS_PER_TILE, thread.y);
  if any(tile * LIGHT_CLUSTER_SIDE >= view.size) {
    return;
  }
  let part = thread.x % LIGHT_CLUSTERS_PER_TILE;
  let cluster = firstClusterOf(view, tile) + part;
  let whole = distancesIn(view, tile, 0.0, FAR_AWAY);
  // A tile whose points lie close together keeps them in one cluster, so that its pixels work in step.
  let isDeep = whole.y > whole.x && sphereAround(view, tile, whole).w > 2.0 * sphereAround(view, tile, whole.yy).w;
  let middle = select(FAR_AWAY, 0.5 * (whole.x + whole.y), isDeep);
  let range = distancesIn(view, tile, select(middle, 0.0, part == 0u), select(FAR_AWAY, middle, part == 0u));
  lightClusters[cluster].radius = -1.0;
  if range.y == 0.0 {
    return;
  }

  let sphere = sphereAround(view, tile, range);
  let tolerance = cutToleranceAt(view, sphere.xyz, sphere.w);
  var count = NO_ID;
  var relaxed = tolerance;
  for (var attempt = 0u; attempt < CUT_ATTEMPTS && count > LIGHT_CLUSTER_NODES; attempt++) {
    count = listCut(view, cluster, sphere, relaxed);
    relaxed *= CUT_RELAXATION;
  }
  if count > LIGHT_CLUSTER_NODES {
    count = 1u;
    lightClusters[cluster].nodes[0] = 0u;
  }
  lightClusters[cluster].center = sphere.xyz;
  lightClusters[cluster].radius = sphere.w;
  lightClusters[cluster].tolerance = tolerance;
  lightClusters[cluster].count = count;
}
`;
