/** A cheap test of a box against the four sides of a view. */
export const worldBoxWgsl = /* wgsl */ `
// Far more than rounding moves a box by, as a share of its size.
const BOX_PADDING = 1.0 / 1024.0;

// Along the axes of the world, about a point that is the sum of two floats.
struct WorldBox {
  centerHigh: vec3f,
  centerLow: vec3f,
  halfSize: vec3f,
}

// The view is taken to reach \`margin\` pixels past its sides.
fn mayBeInView(view: View, box: WorldBox, margin: f32) -> bool {
  let rows = transpose(view.pixelFromWorld);
  let end = vec2f(view.size) + margin;
  let sides = transpose(mat4x4f(
    rows[0] + margin * rows[3],
    rows[1] + margin * rows[3],
    end.x * rows[3] - rows[0],
    end.y * rows[3] - rows[1]));
  let reach = mat3x4f(abs(sides[0]), abs(sides[1]), abs(sides[2])) * (box.halfSize * (1.0 + BOX_PADDING));
  return all(sides * vec4f(relativeTo(view, box.centerHigh, box.centerLow), 1.0) + reach >= vec4f());
}
`;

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

// Around the root cluster and all that refines it.
fn boxOfRoot(item: Item, placement: Placement) -> WorldBox {
  let root = loadRecord(item.record);
  var low = vec3f(root.boxMin) * root.step;
  var high = vec3f(root.boxMax) * root.step;
  let top = loadRecord(item.record + RECORD_WORDS);
  if top.count > 0u {
    low = min(low, vec3f(top.boxMin) * top.step);
    high = max(high, vec3f(top.boxMax) * top.step);
  }
  let halfSize = absoluteOf(axesOf(placement)) * (high - low) / 2.0;
  return WorldBox(placement.translationHigh, placement.translationLow + axesOf(placement) * (low + high) / 2.0, halfSize);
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
  let index = workgroup.x * CULL_THREADS + thread;
  if workgroup.y >= viewCount {
    return;
  }

  var placement: Placement;
  var item: Item;
  var box: WorldBox;
  if index < scene.placementCount {
    placement = placementAt(index);
    item = rootItemOf(index, placement);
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
        cullRoot(item, placement);
      }
    }
    workgroupBarrier();
    atomicStore(&seeingCount, 0u);
  }
  countSelectedTriangles();
}
`;

/** Floats of either sign, as integers that sort alike. No number maps to 0. */
export const orderedBitsWgsl = /* wgsl */ `
const SIGN_BIT = 1u << 31u;

fn orderedBits(value: f32) -> u32 {
  let bits = bitcast<u32>(value);
  return select(bits | SIGN_BIT, ~bits, bits >= SIGN_BIT);
}

fn floatOfOrderedBits(bits: u32) -> f32 {
  return bitcast<f32>(select(~bits, bits & ~SIGN_BIT, bits >= SIGN_BIT));
}
`;
