/** Has the software rasteriser take every cluster, and queue its large triangles for the hardware. */
export const hardwareQueueWgsl = /* wgsl */ `
fn takesCluster(item: Item, cluster: Cluster) -> bool {
  return true;
}

fn passOn(triangle: ScreenTriangle) {
  if isPayloadPass() {
    return;
  }
  let index = atomicAdd(&counters[COUNTER_HARDWARE], 1u);
  if index < settings.hardwareCapacity {
    hardwareQueue[index] = triangle;
  }
}

fn finishBatch(thread: u32) {}
`;

/**
 * Rasterises the small triangles of every visible cluster that `takesCluster`, and gives the rest to
 * `passOn`. All of a workgroup's threads call `finishBatch` once they have.
 * Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988, in integers, with the top-left rule.
 */
export const rasterSoftwareWgsl = /* wgsl */ `
const HALF_PIXEL = 1i << (SUBPIXEL_BITS - 1u);
const WHOLE_PIXEL = 1i << SUBPIXEL_BITS;
const SMALL_CLUSTER_THREADS = RASTER_THREADS / SMALL_CLUSTERS_PER_WORKGROUP;

var<workgroup> vertices: array<vec4f, MAX_CLUSTER_VERTICES>;
var<workgroup> sharedRange: PhaseRange;

// A thread's part: a batch is one large cluster, or several small ones.
struct Share {
  isActive: bool,
  visibleIndex: u32,
  thread: u32,
  threadCount: u32,
  firstVertex: u32,
}

fn shareOf(range: PhaseRange, batch: u32, thread: u32) -> Share {
  if batch < range.largeCount {
    return Share(true, range.firstLarge + batch, thread, RASTER_THREADS, 0u);
  }
  let team = thread / SMALL_CLUSTER_THREADS;
  let index = (batch - range.largeCount) * SMALL_CLUSTERS_PER_WORKGROUP + team;
  return Share(
    index < range.smallCount,
    smallSlot(range.firstSmall + index),
    thread % SMALL_CLUSTER_THREADS,
    SMALL_CLUSTER_THREADS,
    team * SMALL_CLUSTER_VERTICES);
}

fn subpixelsOf(vertex: vec4f) -> vec2i {
  return vec2i(vertex.xy * SUBPIXELS);
}

// Each vector has a component for the edge opposite each corner.
fn scanTriangle(view: View, triangle: ScreenTriangle, first: vec2i, last: vec2i) {
  let start = first * WHOLE_PIXEL + HALF_PIXEL;
  let a = subpixelsOf(triangle.corners[0]) - start;
  let b = subpixelsOf(triangle.corners[1]) - start;
  let c = subpixelsOf(triangle.corners[2]) - start;
  let xs = vec3i(a.x, b.x, c.x);
  let ys = vec3i(a.y, b.y, c.y);
  let atStart = xs.yzx * ys.zxy - xs.zxy * ys.yzx;
  let area = atStart.x + atStart.y + atStart.z;
  if area == 0 || isCulled(triangle.cullMode, area > 0) {
    return;
  }

  let orientation = sign(area);
  let perX = (ys.yzx - ys.zxy) * (orientation * WHOLE_PIXEL);
  let perY = (xs.zxy - xs.yzx) * (orientation * WHOLE_PIXEL);
  let isTopOrLeft = (perX > vec3i()) | ((perX == vec3i()) & (perY > vec3i()));
  let bias = select(vec3i(1), vec3i(), isTopOrLeft);
  let firstDepth = triangle.corners[0].z;
  let depthPerEdge = (vec2f(triangle.corners[1].z, triangle.corners[2].z) - firstDepth) / f32(abs(area));
  let pixelsPerEdge = -1.0 / vec3f(select(perX, vec3i(1), perX == vec3i()));

  var row = atStart * orientation - bias;
  for (var y = first.y; y <= last.y; y++) {
    // Where the row crosses each edge, with slack for rounding. The integer test below decides.
    const SLACK = 1.0 / 64.0;
    let crossings = vec3f(row) * pixelsPerEdge;
    let enters = max(maxComponent(select(vec3f(), crossings, perX > vec3i())) - SLACK, 0.0);
    let leaves = minComponent(select(vec3f(FARTHEST_SNAPPED), crossings, perX < vec3i())) + SLACK;
    let end = min(i32(floor(leaves)), last.x - first.x);
    for (var x = i32(ceil(enters)); x <= end; x++) {
      let edges = row + perX * x;
      if (edges.x | edges.y | edges.z) >= 0 {
        let weights = vec2f(edges.yz + bias.yz);
        let depth = fma(weights.x, depthPerEdge.x, fma(weights.y, depthPerEdge.y, firstDepth));
        writePixel(view, vec2u(vec2i(first.x + x, y)), depth, triangle.placement, triangle.payload);
      }
    }
    row += perY;
  }
}

fn rasterizeTriangle(view: View, triangle: ScreenTriangle) {
  let a = triangle.corners[0];
  let b = triangle.corners[1];
  let c = triangle.corners[2];
  let first = max(vec2i(ceil(min(a.xy, min(b.xy, c.xy)) - 0.5)), vec2i());
  let last = min(vec2i(floor(max(a.xy, max(b.xy, c.xy)) - 0.5)), vec2i(view.size) - 1);
  if areSnapped(a, b, c) && any(first > last) {
    return;
  }
  if needsHardware(a, b, c) {
    passOn(triangle);
  } else {
    scanTriangle(view, triangle, first, last);
  }
}

fn rasterizeBatch(share: Share) {
  var item: Item;
  var cluster: Cluster;
  if share.isActive {
    item = unpackItem(visible[share.visibleIndex]);
    cluster = openCluster(item.record);
    if !takesCluster(item, cluster) {
      cluster = Cluster();
    }
    let pixelFromGrid = pixelFromGridOf(item, cluster);
    for (var vertex = share.thread; vertex < cluster.record.vertexCount; vertex += share.threadCount) {
      vertices[share.firstVertex + vertex] = screenVertex(pixelFromGrid, cluster, vertex);
    }
  }
  workgroupBarrier();

  let view = views[item.view];
  let cullMode = cullModeOf(item);
  for (var triangle = share.thread; triangle < cluster.record.count; triangle += share.threadCount) {
    let at = share.firstVertex + cornersOf(cluster, triangle);
    let corners = array(vertices[at.x], vertices[at.y], vertices[at.z]);
    let payload = packPayload(share.visibleIndex, triangle);
    rasterizeTriangle(view, ScreenTriangle(corners, payload, item.placement, item.view, cullMode));
  }
  workgroupBarrier();
}

@compute @workgroup_size(RASTER_THREADS)
fn rasterize(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32
) {
  if thread == 0u {
    sharedRange = rangeOf(rasterPhase());
  }
  let range = workgroupUniformLoad(&sharedRange);
  let smallBatches = (range.smallCount + SMALL_CLUSTERS_PER_WORKGROUP - 1u) / SMALL_CLUSTERS_PER_WORKGROUP;
  for (var batch = workgroup.x; batch < range.largeCount + smallBatches; batch += grid.x) {
    rasterizeBatch(shareOf(range, batch, thread));
    finishBatch(thread);
  }
}
`;
