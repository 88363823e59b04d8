/** Puts vertices on the screen, once for both rasterisers, so that the two meet without cracks. */
export const screenTriangleWgsl = /* wgsl */ `
const SUBPIXELS = f32(1u << SUBPIXEL_BITS);
// Snapped coordinates are exact in a float up to here.
const FARTHEST_SNAPPED = 32768.0;

// Which side's triangles are dropped, by how they wind on the screen.
const CULL_NONE = 0u;
const CULL_CLOCKWISE = 1u;
const CULL_COUNTERCLOCKWISE = 2u;

struct ScreenTriangle {
  corners: array<vec4f, 3>,
  payload: u32,
  placement: u32,
  view: u32,
  cullMode: u32,
}

// Homogeneous pixel coordinates and depth. w is 1 exactly if the vertex is snapped; one that needs
// clipping is scaled instead, which moves no point of its triangles.
fn screenVertex(pixelFromGrid: mat4x4f, cluster: Cluster, vertex: u32) -> vec4f {
  let grid = vec3f(gridPosition(cluster, vertex));
  let clip = fma(pixelFromGrid[0], vec4f(grid.x), fma(pixelFromGrid[1], vec4f(grid.y), fma(pixelFromGrid[2], vec4f(grid.z), pixelFromGrid[3])));
  if clip.z > clip.w || max(abs(clip.x), abs(clip.y)) >= FARTHEST_SNAPPED * clip.w {
    return clip * (0.5 / max(maxComponent(abs(clip.xyz)), abs(clip.w)));
  }
  let onScreen = clip.xyz / clip.w;
  return vec4f(round(onScreen.xy * settings.snapping.x) * settings.snapping.y, onScreen.z, 1.0);
}

fn areSnapped(corners: array<vec4f, 3>) -> bool {
  return corners[0].w + corners[1].w + corners[2].w == 3.0;
}

fn lowCornerOf(corners: array<vec4f, 3>) -> vec2f {
  return min(corners[0].xy, min(corners[1].xy, corners[2].xy));
}

fn highCornerOf(corners: array<vec4f, 3>) -> vec2f {
  return max(corners[0].xy, max(corners[1].xy, corners[2].xy));
}

fn needsHardware(corners: array<vec4f, 3>) -> bool {
  return !areSnapped(corners) || any(highCornerOf(corners) - lowCornerOf(corners) > vec2f(settings.softwareLimit));
}

fn pixelFromGridOf(item: Item, cluster: Cluster) -> mat4x4f {
  let view = views[item.view];
  return view.pixelFromWorld * worldFromGrid(view, placementAt(item.placement), cluster.record.step);
}

fn cullModeOf(item: Item) -> u32 {
  if item.isSingleSided == 0u {
    return CULL_NONE;
  }
  return select(CULL_CLOCKWISE, CULL_COUNTERCLOCKWISE, handednessOf(placementAt(item.placement)) < 0.0);
}

fn isCulled(cullMode: u32, isClockwise: bool) -> bool {
  return cullMode == select(CULL_COUNTERCLOCKWISE, CULL_CLOCKWISE, isClockwise);
}

// One triangle on its own, for the passes that do not take whole clusters.
fn screenTriangle(visibleIndex: u32, triangle: u32) -> ScreenTriangle {
  let item = unpackItem(visible[visibleIndex]);
  let cluster = openCluster(item.record);
  var result = ScreenTriangle(array<vec4f, 3>(), packPayload(visibleIndex, triangle), item.placement, item.view, cullModeOf(item));
  let pixelFromGrid = pixelFromGridOf(item, cluster);
  let corners = cornersOf(cluster, triangle);
  for (var corner = 0u; corner < 3u && triangle < cluster.record.count; corner++) {
    result.corners[corner] = screenVertex(pixelFromGrid, cluster, corners[corner]);
  }
  return result;
}
`;
