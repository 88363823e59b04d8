/** Picks the triangle that a fragment belongs to, among those that its vertex leads. */
export const findTriangleWgsl = /* wgsl */ `
// In homogeneous coordinates, so that corners behind the camera need no clipping: Olano and Greer,
// "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997.
fn cornerFromPixel(pixelFromGrid: mat4x4f, pixel: vec2f, cluster: Cluster, vertex: u32) -> vec2f {
  let corner = pixelFromGrid * vec4f(vec3f(gridPosition(cluster, vertex)), 1.0);
  return corner.xy - pixel * corner.w;
}

// How far the pixel, at the origin, is on the inner side of a clockwise triangle's edge.
fn insideEdge(start: vec2f, end: vec2f) -> f32 {
  let along = normalizeOr(vec3f(end - start, 0.0), vec3f());
  return start.x * along.y - start.y * along.x;
}

// The rasteriser snaps vertices, so the pixel may lie just outside them all; then the closest wins.
fn findTriangle(view: View, pixel: vec2f, placement: Placement, cluster: Cluster, fragment: vec2u) -> u32 {
  let pixelFromGrid = view.pixelFromWorld * worldFromGrid(view, placement, cluster.record.step);
  let orientation = select(1.0, -1.0, flagOfTag(fragment.x));
  var best = triangleOf(fragment.y);
  var bestMargin = -3e38;
  let lead = cornersOf(cluster, best).x;
  let a = cornerFromPixel(pixelFromGrid, pixel, cluster, lead);
  for (var triangle = best; triangle < cluster.record.count && bestMargin < 0.0; triangle++) {
    let corners = cornersOf(cluster, triangle);
    if corners.x != lead {
      continue;
    }
    let b = cornerFromPixel(pixelFromGrid, pixel, cluster, corners.y);
    let c = cornerFromPixel(pixelFromGrid, pixel, cluster, corners.z);
    let margin = minComponent(orientation * vec3f(insideEdge(a, b), insideEdge(b, c), insideEdge(c, a)));
    if margin > bestMargin {
      best = triangle;
      bestMargin = margin;
    }
  }
  return best;
}
`;

/** Turns the drawn fragments into a visibility buffer, in which each pixel lists its own cluster. */
export const resolveWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn resolveFragments(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let address = pixel.y * view.size.x + pixel.x;
  let fragment = textureLoad(fragments, pixel, 0).xy;
  if fragment.x == 0u {
    pixels[address] = VisiblePixel();
    return;
  }
  let entry = cutClusters[visibleIndexOf(fragment.y)];
  var item: Item;
  item.placement = placementOfTag(fragment.x);
  item.mesh = entry.mesh;
  item.record = entry.record;
  visible[address] = packItem(item);

  let triangle = findTriangle(view, vec2f(pixel) + 0.5, placementAt(item.placement), openCluster(item.record), fragment);
  pixels[address] = VisiblePixel(packPayload(address, triangle), depthKey(textureLoad(depths, pixel, 0).x, item.placement));
}
`;
