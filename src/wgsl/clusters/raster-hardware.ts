/** Draws the queued triangles. Fragments write to the visibility buffer; the attachment is a dummy. */
export const rasterHardwareWgsl = /* wgsl */ `
struct Corner {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) payload: u32,
  @location(1) @interpolate(flat, either) placement: u32,
  @location(2) @interpolate(flat, either) view: u32,
  @location(3) @interpolate(flat, either) cullMode: u32,
  @location(4) @interpolate(flat, either) edge0: vec3f,
  @location(5) @interpolate(flat, either) edge1: vec3f,
  @location(6) @interpolate(flat, either) edge2: vec3f,
}

// Three of these make a triangle that has no area.
const NO_CORNER = Corner(vec4f(0.0, 0.0, 0.0, 1.0), 0u, 0u, 0u, 0u, vec3f(), vec3f(), vec3f());

fn triangleToDraw(index: u32, cluster: u32) -> ScreenTriangle {
  if !overflowsQueue(rasterPhase()) {
    return triangleQueue[index].triangle;
  }
  let range = rangeOf(rasterPhase());
  let small = smallSlot(range.firstSmall + cluster - range.largeCount);
  return screenTriangle(select(small, range.firstLarge + cluster, cluster < range.largeCount), index);
}

// All 0 past the cluster's last triangle.
fn pointsOfPayload(view: View, payload: u32) -> mat3x3f {
  let item = unpackItem(visible[visibleIndexOf(payload)]);
  let cluster = openCluster(item.record);
  let toWorld = worldFromGrid(view, placementAt(item.placement), cluster.record.step);
  let corners = cornersOf(cluster, triangleOf(payload));
  var points: mat3x3f;
  for (var corner = 0; corner < 3 && triangleOf(payload) < cluster.record.count; corner++) {
    points[corner] = (toWorld * vec4f(vec3f(gridPosition(cluster, corners[corner])), 1.0)).xyz;
  }
  return points;
}

@vertex
fn placeCorner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) cluster: u32) -> Corner {
  if !overflowsQueue(rasterPhase()) && triangleQueue[vertex / 3u].band != FOR_HARDWARE {
    return NO_CORNER;
  }
  var triangle = triangleToDraw(vertex / 3u, cluster);
  let view = views[triangle.view];
  // After an overflow all triangles come here, and threads have drawn the small ones already.
  if COUNTS_FRAGMENTS != 0u && !isTooLargeForThread(triangle.corners, pixelBoxOf(view, triangle.corners)) {
    return NO_CORNER;
  }
  var corner = triangle.corners[vertex % 3u];
  var edges = NO_EDGES;
  if !areSnapped(triangle.corners) {
    let points = pointsOfPayload(view, triangle.payload);
    if isVast(view, points) {
      let cover = coverOf(view, points, vertex % 3u, settings.snapping.y);
      corner = vec4f(cover.corner, 1.0);
      edges = cover.edges;
    }
  }
  let clip = (corner.xy - settings.viewportCenter * corner.w) * settings.clipPerPixel;
  return Corner(offCameraPlane(vec4f(clip, corner.zw)), triangle.payload, triangle.placement, triangle.view, triangle.cullMode, edges[0], edges[1], edges[2]);
}

@fragment
fn writeFragment(corner: Corner, @builtin(front_facing) isCounterclockwise: bool) -> @location(0) vec4f {
  let view = views[corner.view];
  let pixel = vec2u(corner.position.xy);
  let isInside = isWithinEdges(mat3x3f(corner.edge0, corner.edge1, corner.edge2), corner.position.xy);
  if isInside && all(pixel < view.size) && !isCulled(corner.cullMode, !isCounterclockwise) {
    writePixel(view, pixel, corner.position.z, corner.placement, corner.payload);
  }
  return vec4f();
}
`;
