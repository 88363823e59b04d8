/**
 * Rasterises the small triangles of every visible cluster that `takesCluster`, and gives the rest to
 * `passOn`. All of a workgroup's threads call `finishBatch` once they have.
 */
export const rasterSoftwareWgsl = /* wgsl */ `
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

fn rasterizeTriangle(view: View, triangle: ScreenTriangle) {
  let box = pixelBoxOf(view, triangle.corners);
  if areSnapped(triangle.corners) && any(box.first > box.last) {
    return;
  }
  // Keep this order: with the branches swapped, NVIDIA's 580 driver loses columns of masked shadows.
  if isTooLargeForThread(triangle.corners, box) {
    passOn(triangle, box);
  } else {
    scanTriangle(view, triangle, box, 1);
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
