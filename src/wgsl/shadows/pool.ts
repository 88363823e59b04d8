// Gives requested pages their places in the pool: those that they had, or those least missed.

/** The view that draws a page. Its pixels are the page's texels. */
export const pageViewWgsl = /* wgsl */ `
// Culling takes depths above 1 to be clipped. A sun's has either sign, and is scaled to stay below.
const SUN_TEXELS_PER_DEPTH = 1.0995116e12;

fn viewOfPage(light: ShadowLight, page: ShadowPage) -> View {
  let axes = shadowAxesOf(light, page.face);
  let corner = shadowCoordinatesOf(light, ShadowPlace(page, vec2f()));
  let texel = powerOfTwo(page.level);
  let w = select(vec4f(axes[2], 0.0), vec4f(0.0, 0.0, 0.0, 1.0), isSun(light));
  let sunDepth = vec4f(-axes[2] / (texel * SUN_TEXELS_PER_DEPTH), 0.0);

  var view: View;
  view.pixelFromWorld = transpose(mat4x4f(
    (vec4f(axes[0], 0.0) - corner.x * w) / texel,
    (vec4f(axes[1], 0.0) - corner.y * w) / texel,
    select(vec4f(0.0, 0.0, 0.0, shadowSettings.nearest), sunDepth, isSun(light)),
    w));
  view.originHigh = light.originHigh;
  view.originLow = light.originLow;
  view.pixelsPerUnit = 1.0 / texel;
  view.farDepth = -f32(isSun(light));
  view.forward = axes[2];
  view.perspective = f32(!isSun(light));
  view.imageCorner = axes * vec3f(corner, 0.0);
  view.imagePerX = axes[0] * texel;
  view.imagePerY = axes[1] * texel;
  view.size = vec2u(SHADOW_PAGE_SIZE);
  return view;
}
`;

/** Which page of the pool a view draws. */
export const pooledPageWgsl = /* wgsl */ `
fn pooledPageOf(view: View) -> u32 {
  return view.targetOffset.x;
}

fn texelsOfPage(pooled: u32) -> u32 {
  return shadowSettings.texels + pooled * shadowSettings.pageWords;
}
`;

/** A thread a page of the pool keeps it for its request, or lists it as spare. */
export const reviewPagesWgsl = /* wgsl */ `
// Coarse levels of detail may reach this many texels past the box of their mesh.
const CHANGE_MARGIN = 4.0;
// A page that has gone unused for this many frames makes way before the others.
const OLD_AGE = 32u;
// Detail comes back only with room to spare, or it would come and go with every frame.
const SHARE_TO_REFINE = 0.85;

// The fewest levels by which all shadows must be coarser for their pages to fit.
fn chooseCoarsening() -> u32 {
  let before = shadowMaps[0][SHADOW_COARSENING_WORD];
  var needed = tally(FIRST_RANK_TALLY + ROOT_RANK);
  for (var coarsening = ROOT_RANK; coarsening > 0u; coarsening--) {
    needed += tally(FIRST_RANK_TALLY + coarsening - 1u);
    if f32(needed) > f32(shadowSettings.pageCount) * select(1.0, SHARE_TO_REFINE, coarsening <= before) {
      return coarsening;
    }
  }
  return 0u;
}

fn showsChange(light: ShadowLight, page: ShadowPage) -> bool {
  let view = viewOfPage(light, page);
  for (var index = 0u; index < shadowSettings.changeCount; index++) {
    let change = changes[index];
    if mayBeInView(view, WorldBox(change.centerHigh, change.centerLow, change.halfSize), CHANGE_MARGIN) {
      return true;
    }
  }
  return false;
}

fn isCurrent(pooled: u32, held: PooledPage) -> bool {
  let hasItsTurn = held.hasOverflowed != 0u && pooled % SHADOW_SWEEP_TURNS + 1u == shadowSettings.sweepTurn;
  let page = shadowPageOfKey(held.key);
  let isDoubted = (held.isProvisional & shadowSettings.hasFinerGeometry) | (held.showsMaterials & shadowSettings.hasOtherMaterials);
  if held.lightId == 0u || page.light >= shadowSettings.lightCount || isDoubted != 0u || hasItsTurn {
    return false;
  }
  let light = shadowLightAt(page.light);
  let isInMaps = page.level >= light.finestLevel && page.level <= light.coarsestLevel;
  return light.id == held.lightId && isInMaps && !showsChange(light, page);
}

fn listAsSpare(list: u32, pooled: u32) {
  spare[list * shadowSettings.pageCount + atomicAdd(&tallies[FIRST_SPARE_TALLY + list], 1u)] = pooled;
}

@compute @workgroup_size(SHADOW_THREADS)
fn reviewPages(@builtin(global_invocation_id) thread: vec3u) {
  let pooled = thread.x;
  if pooled >= shadowSettings.pageCount {
    return;
  }
  let coarsening = chooseCoarsening();
  if pooled == 0u {
    atomicStore(&tallies[TALLY_COARSENING], coarsening);
  }
  let held = pages[pooled];
  if !isCurrent(pooled, held) {
    pages[pooled].lightId = 0u;
    listAsSpare(SPARE_EMPTY, pooled);
    return;
  }
  let slot = slotOfPage(held.key, 0u);
  if slot != NO_ID && atomicLoad(&requests[slot].rank) > coarsening {
    requests[slot].pooled = pooled + 1u;
    if held.hasOverflowed != 0u {
      atomicAdd(&tallies[TALLY_OVERFLOWED], 1u);
    }
    pages[pooled].lastUsed = shadowSettings.time;
  } else {
    listAsSpare(select(SPARE_RECENT, SPARE_OLD, shadowSettings.time - held.lastUsed > OLD_AGE), pooled);
  }
}
`;

/** A thread a request finds it a page if it has none, and enters it in the directory that readers use. */
export const placePagesWgsl = /* wgsl */ `
// NO_ID if there are not so many.
fn sparePage(index: u32) -> u32 {
  var left = index;
  for (var list = 0u; list <= SPARE_RECENT; list++) {
    let count = tally(FIRST_SPARE_TALLY + list);
    if left < count {
      return spare[list * shadowSettings.pageCount + left];
    }
    left -= count;
  }
  return NO_ID;
}

fn startPage(light: ShadowLight, key: vec3u) -> u32 {
  let index = atomicAdd(&tallies[TALLY_MISSING], 1u);
  let pooled = sparePage(index);
  if pooled == NO_ID {
    return NO_ID;
  }
  atomicMax(&counters[COUNTER_VIEWS], index + 1u);
  atomicAdd(&tallies[TALLY_REDRAWN], 1u);
  var view = viewOfPage(light, shadowPageOfKey(key));
  view.targetOffset.x = pooled;
  views[index] = view;

  var page: PooledPage;
  page.key = key;
  page.lightId = light.id;
  page.originHigh = light.originHigh;
  page.originLow = light.originLow;
  page.lastUsed = shadowSettings.time;
  page.nearnessPerDepth = select(1.0 / shadowSettings.nearest, SUN_TEXELS_PER_DEPTH / view.pixelsPerUnit, isSun(light));
  page.lightNormal = select(vec3f(), light.forward, light.kind == SHADOW_KIND_QUAD);
  page.clearance = light.clearance;
  pages[pooled] = page;
  return pooled;
}

fn entryOfRequest(slot: u32) -> ShadowEntry {
  var entry = ShadowEntry(atomicLoad(&requests[slot].fingerprint), 0u, 0.0);
  if atomicLoad(&requests[slot].rank) <= tally(TALLY_COARSENING) {
    return entry;
  }
  let key = requests[slot].key;
  let light = shadowLightAt(shadowPageOfKey(key).light);
  var pooled = requests[slot].pooled - 1u;
  if pooled == NO_ID {
    pooled = startPage(light, key);
  }
  if pooled != NO_ID {
    atomicAdd(&tallies[TALLY_RESIDENT], 1u);
    entry.texels = texelsOfPage(pooled);
    // A sun's depths count from where its origin, which follows the view, was when they were drawn.
    let drawnFrom = differenceOfPairs(pages[pooled].originHigh, pages[pooled].originLow, light.originHigh, light.originLow);
    entry.depthShift = dot(drawnFrom, light.forward);
  }
  return entry;
}

@compute @workgroup_size(SHADOW_THREADS)
fn placePages(@builtin(global_invocation_id) thread: vec3u) {
  let entry = entryOfRequest(thread.x);
  shadowMaps[shadowSettings.directory / 4u + thread.x] = vec4u(entry.fingerprint, entry.texels, bitcast<u32>(entry.depthShift), 0u);
  if thread.x == 0u {
    shadowMaps[0][SHADOW_COARSENING_WORD] = tally(TALLY_COARSENING);
  }
}
`;

/** Between culling and rasterising, a workgroup a page clears it, and notes if it will lack detail. */
export const openPagesWgsl = /* wgsl */ `
// If even the roots overflowed, the list's two ends have met. What is there is drawn.
fn trimVisibleList() {
  if counter(COUNTER_LARGE) + counter(COUNTER_SMALL) > settings.visibleCapacity {
    setCounter(COUNTER_LARGE, settings.visibleCapacity);
    setCounter(COUNTER_SMALL, 0u);
  }
}

@compute @workgroup_size(SHADOW_THREADS)
fn openPages(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32
) {
  if workgroup.x + thread == 0u {
    trimVisibleList();
  }
  for (var index = workgroup.x; index < counter(COUNTER_VIEWS); index += grid.x) {
    let pooled = pooledPageOf(views[index]);
    for (var row = thread; row < shadowSettings.pageWords / 4u; row += SHADOW_THREADS) {
      shadowMaps[texelsOfPage(pooled) / 4u + row] = vec4u();
    }
    if thread == 0u {
      let lacksGeometry = settings.firstViewCounter != 0u && counter(settings.firstViewCounter + index) != 0u;
      let hasOverflowed = counter(COUNTER_TRAVERSAL) != TRAVERSAL_MAIN;
      pages[pooled].hasOverflowed = u32(hasOverflowed);
      pages[pooled].isProvisional = u32(lacksGeometry || hasOverflowed);
    }
  }
}
`;
