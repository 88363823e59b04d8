// Triangles that are too large for one thread wait in a queue: whole for the hardware, or once for
// each band of rows that a workgroup will scan.

export const triangleQueueWgsl = /* wgsl */ `
const FOR_HARDWARE = -1i;

struct QueuedTriangle {
  triangle: ScreenTriangle,
  band: i32,
}
`;

/** Has the software rasteriser take every cluster, and queue what it passes on. */
export const fillQueueWgsl = /* wgsl */ `
fn takesCluster(item: Item, cluster: Cluster) -> bool {
  return true;
}

// Beyond what rounding could do. Whichever rasteriser gets a closer case decides it.
fn isPlainlyCulled(triangle: ScreenTriangle) -> bool {
  const ROUNDING = 1.0 / 262144.0;
  let a = triangle.corners[0].xyw;
  let b = triangle.corners[1].xyw;
  let c = triangle.corners[2].xyw;
  let area = dot(a, cross(b, c));
  let terms = dot(abs(a), abs(b.yzx * c.zxy) + abs(b.zxy * c.yzx));
  return abs(area) > ROUNDING * terms && isCulled(triangle.cullMode, area > 0.0);
}

fn passOn(triangle: ScreenTriangle, box: PixelBox) {
  if isPayloadPass() || isPlainlyCulled(triangle) {
    return;
  }
  let isForHardware = needsHardware(triangle.corners);
  if isForHardware {
    atomicAdd(&counters[COUNTER_HARDWARE], 1u);
  }
  let count = select(u32((box.last.y - box.first.y) / i32(BAND_ROWS) + 1), 1u, isForHardware);
  let first = atomicAdd(&counters[COUNTER_QUEUED], count);
  for (var band = 0u; band < count && first + band < settings.triangleCapacity; band++) {
    triangleQueue[first + band] = QueuedTriangle(triangle, select(i32(band), FOR_HARDWARE, isForHardware));
  }
}

fn finishBatch(thread: u32) {}
`;

/** A workgroup a band. Its threads interleave, so that they write neighbouring pixels together. */
export const scanBandsWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn scanBands(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_id) thread: vec3u
) {
  if overflowsQueue(rasterPhase()) {
    return;
  }
  let range = queuedIn(rasterPhase());
  for (var index = range.x + workgroup.x; index < range.y; index += grid.x) {
    let queued = triangleQueue[index];
    let view = views[queued.triangle.view];
    var box = pixelBoxOf(view, queued.triangle.corners);
    box.first.y += queued.band * i32(BAND_ROWS);
    box.last.y = min(box.last.y, box.first.y + i32(BAND_ROWS) - 1);
    box.first += vec2i(thread.xy);
    if queued.band != FOR_HARDWARE && all(box.first <= box.last) {
      scanTriangle(view, queued.triangle, box, i32(PIXEL_TILE));
    }
  }
}
`;
