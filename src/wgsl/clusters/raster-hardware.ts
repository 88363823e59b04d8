/** Draws the queued triangles. Fragments write to the visibility buffer; the attachment is a dummy. */
export const rasterHardwareWgsl = /* wgsl */ `
struct Corner {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) payload: u32,
  @location(1) @interpolate(flat, either) placement: u32,
  @location(2) @interpolate(flat, either) view: u32,
  @location(3) @interpolate(flat, either) cullMode: u32,
}

fn triangleToDraw(index: u32, cluster: u32) -> HardwareTriangle {
  if hardwareEndOf(rasterPhase()) <= settings.hardwareCapacity {
    return hardwareQueue[index];
  }
  let range = rangeOf(rasterPhase());
  let small = smallSlot(range.firstSmall + cluster - range.largeCount);
  return screenTriangle(select(small, range.firstLarge + cluster, cluster < range.largeCount), index);
}

@vertex
fn placeCorner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) cluster: u32) -> Corner {
  var triangle = triangleToDraw(vertex / 3u, cluster);
  let corner = triangle.corners[vertex % 3u];
  let clip = (corner.xy - settings.viewportCenter * corner.w) * settings.clipPerPixel;
  return Corner(vec4f(clip, corner.zw), triangle.payload, triangle.placement, triangle.view, triangle.cullMode);
}

@fragment
fn writeFragment(corner: Corner, @builtin(front_facing) isCounterclockwise: bool) -> @location(0) vec4f {
  let view = views[corner.view];
  let pixel = vec2u(corner.position.xy);
  if all(pixel < view.size) && !isCulled(corner.cullMode, !isCounterclockwise) {
    writePixel(view, pixel, corner.position.z, corner.placement, corner.payload);
  }
  return vec4f();
}
`;
