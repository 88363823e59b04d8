// A traversal selects clusters, level by level through each mesh's hierarchy. Every kernel strides
// over its queue with a fixed grid, so none needs indirect arguments or waits for another.

/** What both culling kernels share. `dispatch` says which traversal and level this is. */
export const cullWgsl = /* wgsl */ `
// A record in a view, with what is needed to test it.
struct Candidate {
  item: Item,
  record: Record,
  view: View,
  toWorld: mat4x4f,
  error: ProjectedError,
}

var<private> selectedTriangles = 0u;

fn traversal() -> u32 {
  return dispatch / MAX_LEVELS;
}

fn currentLevel() -> u32 {
  return dispatch % MAX_LEVELS;
}

fn tolerance() -> Tolerance {
  switch traversal() {
    case TRAVERSAL_COARSER: { return Tolerance(settings.coarserPixelError, AUTOMATIC_LEVEL); }
    case TRAVERSAL_ROOTS: { return Tolerance(0.0, 0x7fffffff); }
    default: { return Tolerance(settings.pixelError, settings.level); }
  }
}

fn candidateOf(item: Item, placement: Placement) -> Candidate {
  let record = loadRecord(item.record);
  let view = views[item.view];
  let toWorld = worldFromGrid(view, placement, record.step);
  let worldPerGrid = largestStretchOf(placement) * record.step;
  let error = projectError(view, view.pixelFromWorld * toWorld, worldPerGrid, record);
  return Candidate(item, record, view, toWorld, error);
}

// A cluster gives way only to finer ones that are there to be drawn.
fn givesWay(cluster: Candidate, isCoarse: bool) -> bool {
  return isCoarse && pageAddress(cluster.item.mesh, cluster.record.page) != 0u;
}

// Tells the host how many pixels of error this page mends. Floats above zero sort as their bits.
fn wantPage(candidate: Candidate) {
  if settings.requestsPages == 0u {
    return;
  }
  const MOST_URGENT = 1e6;
  let error = candidate.error;
  let pixels = select(MOST_URGENT, error.size / error.depth, error.size < MOST_URGENT * error.depth);
  // A branch that always opens says nothing of its page's worth. The root cluster does.
  let isTelling = candidate.record.error < ALWAYS_REFINED;
  let urgency = bitcast<u32>(max(select(0.0, pixels, isTelling), 1.0 / MOST_URGENT));
  let slot = FIRST_PAGE_COUNTER + firstPageNumber(candidate.item.mesh) + candidate.record.page;
  if counter(slot) < urgency {
    atomicMax(&counters[slot], urgency);
  }
  if settings.firstViewCounter != 0u && pageAddress(candidate.item.mesh, candidate.record.page) == 0u {
    setCounter(settings.firstViewCounter + candidate.item.view, 1u);
  }
}

fn queueSlot(level: u32, index: u32) -> u32 {
  return (level % 2u) * settings.queueCapacity + index;
}

fn queueCounter(level: u32) -> u32 {
  return FIRST_QUEUE_COUNTER + traversal() * MAX_LEVELS + level;
}

fn enqueueChildren(branch: Candidate) {
  let page = pageAddress(branch.item.mesh, branch.record.page);
  if page == 0u {
    return;
  }
  let level = currentLevel() + 1u;
  let itemCount = (branch.record.count + NODE_WIDTH - 1u) / NODE_WIDTH;
  let first = atomicAdd(&counters[queueCounter(level)], itemCount);
  if first + itemCount > settings.queueCapacity {
    setCounter(COUNTER_HAS_OVERFLOWED, 1u);
    return;
  }
  var item = branch.item;
  item.coarserOctave = octaveOfError(branch.record.error);
  for (var index = 0u; index < itemCount; index++) {
    item.record = page + branch.record.offset + index * NODE_WIDTH * RECORD_WORDS;
    item.count = min(branch.record.count - index * NODE_WIDTH, NODE_WIDTH);
    queue[queueSlot(level, first + index)] = packItem(item);
  }
}

// The two ends may meet, which the traversal's end notices; they never reach what is already drawn.
fn appendVisible(cluster: Candidate) {
  selectedTriangles += cluster.record.count;
  if cluster.record.vertexCount > SMALL_CLUSTER_VERTICES {
    let index = atomicAdd(&counters[COUNTER_LARGE], 1u);
    if index + counter(COUNTER_MAIN_SMALL) < settings.visibleCapacity {
      visible[index] = packItem(cluster.item);
    }
  } else {
    let index = atomicAdd(&counters[COUNTER_SMALL], 1u);
    if index + counter(COUNTER_MAIN_LARGE) < settings.visibleCapacity {
      visible[smallSlot(index)] = packItem(cluster.item);
    }
  }
}

// What last frame's depth hides waits for this frame's. With no room to wait, it is drawn now.
fn defers(candidate: Candidate) -> bool {
  let view = candidate.view;
  if !isOccluded(view, projectBox(view, view.previousPixelFromWorld * candidate.toWorld, candidate.record)) {
    return false;
  }
  let index = atomicAdd(&counters[COUNTER_DEFERRED], 1u);
  if index >= settings.queueCapacity {
    return false;
  }
  deferred[index] = packItem(candidate.item);
  return true;
}

// Takes a record whose level of detail is right: a cluster to draw, or a branch to open.
fn visit(candidate: Candidate, isCoarse: bool) {
  let view = candidate.view;
  let box = projectBox(view, view.pixelFromWorld * candidate.toWorld, candidate.record);
  if !mayCoverPixel(box) {
    return;
  }
  if traversal() == TRAVERSAL_MAIN {
    if settings.hasPreviousDepth != 0u && defers(candidate) {
      return;
    }
  } else if settings.cullsOccluded != 0u && isOccluded(view, box) {
    return;
  }
  if isCoarse {
    wantPage(candidate);
  }
  if isCluster(candidate.record) {
    appendVisible(candidate);
  } else {
    enqueueChildren(candidate);
  }
}

fn countSelectedTriangles() {
  if selectedTriangles > 0u {
    atomicAdd(&counters[COUNTER_TRIANGLES], selectedTriangles);
  }
}

// With no mesh, if the draw does not take this placement. Most of a large field ends as this cluster.
fn rootItemOf(index: u32, placement: Placement, view: u32) -> Item {
  let surface = surfaceAt(placement.surface);
  let material = materialAt(surface.material);
  let unwanted = select(SURFACES_TRANSLUCENT, SURFACES_OPAQUE, material.isTranslucent != 0u);
  if placement.isHidden != 0u || surface.mesh == 0u || settings.surfaces == unwanted {
    return Item();
  }
  let isSingleSided = material.isSingleSided & u32(material.isSolid == 0u && settings.surfaces != SURFACES_CASTERS);
  let hasHoles = material.isMasked | material.isBlended;
  let isSheer = material.isBlended | (material.isTransmissive & u32(material.isSolid == 0u));
  return Item(index, surface.mesh, pageAddress(surface.mesh, ROOT_PAGE), view, 1u, isSingleSided, hasHoles, isSheer, LAST_OCTAVE);
}

// A root cluster that gives way is replaced by the branch that follows it.
fn openRoot(root: Candidate, isCoarse: bool) -> Candidate {
  var candidate = root;
  if givesWay(root, isCoarse) {
    candidate.item.record += RECORD_WORDS;
    candidate.record = loadRecord(candidate.item.record);
    candidate.record.error = root.record.error;
  }
  return candidate;
}
`;

/**
 * One step of any traversal: a thread a root, a child of a queued branch, or a record that last
 * frame's depth hid. They differ only in where records come from, and one kernel compiles sooner.
 */
export const cullStepWgsl = /* wgsl */ `
fn takesChildren() -> bool {
  return currentLevel() > 0u;
}

fn takesRoots() -> bool {
  return !takesChildren() && traversal() != TRAVERSAL_POST;
}

fn taskCount() -> u32 {
  if takesChildren() {
    let itemCount = counter(queueCounter(currentLevel()));
    return select(itemCount * NODE_WIDTH, 0u, itemCount > settings.queueCapacity);
  }
  if takesRoots() {
    let rootCount = select(scene.placementCount, counter(COUNTER_VIEWS), settings.hasPatches != 0u);
    return select(0u, rootCount, traversal() == counter(COUNTER_TRAVERSAL));
  }
  let deferredCount = min(counter(COUNTER_DEFERRED), settings.queueCapacity);
  return select(deferredCount, 0u, counter(COUNTER_HAS_OVERFLOWED) != 0u);
}

// Of a root, only the placement and the view.
fn itemOfTask(task: u32, view: u32) -> Item {
  var item: Item;
  if takesChildren() {
    item = unpackItem(queue[queueSlot(currentLevel(), task / NODE_WIDTH)]);
    item.record += (task % NODE_WIDTH) * RECORD_WORDS;
  } else if !takesRoots() {
    item = unpackItem(deferred[task]);
  } else if settings.hasPatches != 0u {
    item.placement = placementOfPatch(views[task]);
    item.view = task;
  } else {
    item.placement = task;
    item.view = view;
  }
  return item;
}

// A group's branch and its parents hold the same error and sphere, and meet the same instructions
// here, so exactly one of the two levels is drawn. The level of a deferred record is already decided.
fn cullTask(task: u32, view: u32) {
  var item = itemOfTask(task, view);
  if takesChildren() && task % NODE_WIDTH >= item.count {
    return;
  }
  let placement = placementAt(item.placement);
  if takesRoots() {
    item = rootItemOf(item.placement, placement, item.view);
    if item.mesh == 0u {
      return;
    }
  }
  var candidate = candidateOf(item, placement);
  let isCoarse = isTooCoarse(candidate.record, candidate.error, tolerance());
  if takesRoots() {
    candidate = openRoot(candidate, isCoarse);
  } else if takesChildren() && select(!isCoarse, givesWay(candidate, isCoarse), isCluster(candidate.record)) {
    return;
  }
  visit(candidate, isCoarse);
}

@compute @workgroup_size(CULL_THREADS)
fn cull(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let count = taskCount();
  for (var task = thread.x; task < count; task += grid.x * CULL_THREADS) {
    cullTask(task, thread.y);
  }
  countSelectedTriangles();
}
`;

/** An error on the grid in five bits, rounded down to a power of two. */
export const errorOctaveWgsl = /* wgsl */ `
const OCTAVE_OF_ONE = 4.0;
const LAST_OCTAVE = 31u;

fn octaveOfError(error: f32) -> u32 {
  return min(u32(max(log2(max(error, 1e-9)) + OCTAVE_OF_ONE, 0.0)), LAST_OCTAVE);
}

fn errorOfOctave(octave: u32) -> f32 {
  return exp2(f32(octave) - OCTAVE_OF_ONE);
}
`;
