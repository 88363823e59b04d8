/**
 * Starts a traversal for thousands of small views that a kernel has made. Placements that follow one
 * another tend to lie together, so a workgroup first finds the views that see any of its own.
 */
export const cullManyViewsWgsl = /* wgsl */ `
var<workgroup> sharedViewCount: u32;
// The least corner negated, and the greatest, of the workgroup's placements, from the first view.
var<workgroup> sharedCorners: array<atomic<u32>, 6>;
var<workgroup> seeingViews: array<u32, CULL_THREADS>;
var<workgroup> seeingCount: atomic<u32>;

fn boxOfRoot(item: Item, placement: Placement) -> WorldBox {
  let box = boxOfMesh(item.record);
  let axes = axesOf(placement);
  return WorldBox(placement.translationHigh, placement.translationLow + axes * box.center, absoluteOf(axes) * box.halfSize);
}

fn includeInShared(box: WorldBox) {
  let center = relativeTo(views[0], box.centerHigh, box.centerLow);
  let halfSize = box.halfSize + abs(center) * BOX_PADDING;
  for (var axis = 0; axis < 3; axis++) {
    atomicMax(&sharedCorners[axis], orderedBits(halfSize[axis] - center[axis]));
    atomicMax(&sharedCorners[3 + axis], orderedBits(halfSize[axis] + center[axis]));
  }
}

fn sharedCorner(first: u32) -> vec3f {
  return vec3f(
    floatOfOrderedBits(atomicLoad(&sharedCorners[first])),
    floatOfOrderedBits(atomicLoad(&sharedCorners[first + 1u])),
    floatOfOrderedBits(atomicLoad(&sharedCorners[first + 2u])));
}

fn sharedBox() -> WorldBox {
  let low = -sharedCorner(0u);
  let high = sharedCorner(3u);
  return WorldBox(views[0].originHigh, views[0].originLow + (low + high) / 2.0, (high - low) / 2.0);
}

@compute @workgroup_size(CULL_THREADS)
fn cullManyViews(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32
) {
  if thread == 0u {
    sharedViewCount = select(0u, counter(COUNTER_VIEWS), traversal() == counter(COUNTER_TRAVERSAL));
  }
  let viewCount = workgroupUniformLoad(&sharedViewCount);
  let index = (workgroup.z * grid.x + workgroup.x) * CULL_THREADS + thread;
  if workgroup.y >= viewCount {
    return;
  }

  var placement: Placement;
  var item: Item;
  var box: WorldBox;
  if index < scene.placementCount {
    placement = placementAt(index);
    item = rootItemOf(index, placement, 0u);
  }
  if item.mesh != 0u {
    box = boxOfRoot(item, placement);
    includeInShared(box);
  }

  for (var first = workgroup.y; first < viewCount; first += CULL_THREADS * grid.y) {
    workgroupBarrier();
    let view = first + thread * grid.y;
    if view < viewCount && atomicLoad(&sharedCorners[0]) != 0u && mayBeInView(views[view], sharedBox(), 1.0) {
      seeingViews[atomicAdd(&seeingCount, 1u)] = view;
    }
    workgroupBarrier();
    for (var at = 0u; item.mesh != 0u && at < atomicLoad(&seeingCount); at++) {
      item.view = seeingViews[at];
      if mayBeInView(views[item.view], box, 1.0) {
        let root = candidateOf(item, placement);
        let isCoarse = isTooCoarse(root.record, root.error, tolerance());
        visit(openRoot(root, isCoarse), isCoarse);
      }
    }
    workgroupBarrier();
    atomicStore(&seeingCount, 0u);
  }
  countSelectedTriangles();
}
`;
