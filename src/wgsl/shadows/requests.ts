// Finds the pages that a frame needs. A page's rank says how many levels coarser than they ask all
// receivers could read with the page still needed, so a full pool drops the lowest ranks.

/** The table of requested pages. Needs the bindings `requests` and `tallies`. */
export const requestTableWgsl = /* wgsl */ `
const ROOT_RANK = SHADOW_LEVELS - 1u;

struct Request {
  fingerprint: atomic<u32>,
  // One more than its rank, and than its place in the pool; 0 for none.
  rank: atomic<u32>,
  pooled: u32,
  isSeen: atomic<u32>,
  key: vec3u,
}

fn tally(index: u32) -> u32 {
  return atomicLoad(&tallies[index]);
}

// NO_ID if the page is not there, and the table has \`limit\` entries already.
fn slotOfPage(key: vec3u, limit: u32) -> u32 {
  var probe = firstShadowProbe(key);
  for (var tries = 0u; tries < SHADOW_MAX_PROBES;) {
    let held = atomicLoad(&requests[probe.slot].fingerprint);
    if held == probe.fingerprint {
      return probe.slot;
    }
    if held != 0u {
      probe.slot = nextShadowSlot(probe.slot);
      tries++;
    } else if limit == 0u || tally(TALLY_REQUESTED) >= limit {
      break;
    } else if atomicCompareExchangeWeak(&requests[probe.slot].fingerprint, 0u, probe.fingerprint).exchanged {
      requests[probe.slot].key = key;
      atomicAdd(&tallies[TALLY_REQUESTED], 1u);
      return probe.slot;
    }
  }
  return NO_ID;
}
`;

/** A thread a pixel asks for the pages under its surfaces. Needs `visitLights`. */
export const markPagesWgsl = /* wgsl */ `
fn requestShadow(lightIndex: u32, receiver: ShadowReceiver) {
  let light = shadowLightAt(lightIndex);
  if light.kind == SHADOW_KIND_NONE {
    return;
  }
  let fromLight = receiverFromLight(light, receiver);
  let place = shadowPlaceOf(lightIndex, light, wantedShadowLevel(light, receiver, fromLight), fromLight);
  // The rest of the table is for the pages above these.
  let slot = slotOfPage(keyOfShadowPage(place.page), shadowSettings.slotCount / 3u);
  if slot != NO_ID && atomicLoad(&requests[slot].isSeen) == 0u {
    atomicStore(&requests[slot].isSeen, 1u);
  }
}

fn pointAtDepthKey(view: View, ray: Ray, key: u32) -> vec3f {
  let start = view.pixelFromWorld * vec4f(ray.origin, 1.0);
  let step = view.pixelFromWorld * vec4f(ray.direction, 0.0);
  let depth = depthOf(key);
  return ray.origin + ray.direction * (start.z - depth * start.w) / (depth * step.w - step.z);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn markPages(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  // A page spans many pixels. Under many lights, a square of four in each sixteen asks, staggered so
  // that no row or column is left out.
  let square = thread.xy / 2u;
  let pixel = select(thread.xy, 4u * square + 2u * (square.yx % 2u) + thread.xy % 2u, HAS_MANY_LIGHTS);
  if any(pixel >= view.size) {
    return;
  }
  let ray = rayThrough(view, vec2f(pixel) + 0.5);
  let opaque = geometryAt(pixel);
  for (var layer = u32(opaque.distance == 0.0); layer <= shadowSettings.layerCount; layer++) {
    var position = positionSeenAt(view, pixel, opaque.distance);
    if layer > 0u {
      let key = layerKeys[((layer - 1u) * view.size.y + pixel.y) * view.size.x + pixel.x];
      if key == 0u {
        break;
      }
      position = pointAtDepthKey(view, ray, key);
    }
    visitLights(view, pixel, shadowReceiverAt(view, pixel, position, select(vec3f(), opaque.faceNormal, layer == 0u)));
  }
}
`;

/** Asks for the pages above those that pixels have asked for, and for every light's coarsest. */
export const rankPagesWgsl = /* wgsl */ `
// Texels around a page's own that a soft light's filter may read on each coarser level.
const FILTER_MARGIN = 2.0 * SHADOW_PAGE_SIDE / 8.0;
const CUBE_FACES = 6u;

fn requestWithRank(light: ShadowLight, page: ShadowPage, levelsUp: u32) {
  let isRoot = page.level == light.coarsestLevel;
  let rank = select(levelsUp, ROOT_RANK, isRoot);
  let slot = slotOfPage(keyOfShadowPage(page), select(2u * shadowSettings.slotCount / 3u, NO_ID, isRoot));
  if slot == NO_ID || atomicLoad(&requests[slot].rank) > rank {
    return;
  }
  let before = atomicMax(&requests[slot].rank, rank + 1u);
  if before > rank {
    return;
  }
  atomicAdd(&tallies[FIRST_RANK_TALLY + rank], 1u);
  if before > 0u {
    atomicSub(&tallies[FIRST_RANK_TALLY + before - 1u], 1u);
  }
}

fn cornerOfSquare(index: u32) -> vec3f {
  return vec3f(2.0 * vec2f(vec2u(index % 2u, index / 2u)) - 1.0, 0.0);
}

fn requestAncestors(seen: ShadowPage) {
  let light = shadowLightAt(seen.light);
  let axes = shadowAxesOf(light, seen.face);
  let center = shadowPointAt(light, ShadowPlace(seen, vec2f(SHADOW_PAGE_SIDE / 2.0)), 1.0 - f32(isSun(light)));
  let halfPage = powerOfTwo(seen.level) * (SHADOW_PAGE_SIDE / 2.0 - 1.0);
  for (var level = seen.level; level <= light.coarsestLevel; level++) {
    let hasMargin = light.radius > 0.0 && level > seen.level;
    let reach = select(0.0, halfPage + FILTER_MARGIN * powerOfTwo(level), hasMargin);
    for (var corner = 0u; corner < select(1u, 4u, hasMargin); corner++) {
      let place = shadowPlaceOf(seen.light, light, level, center + axes * cornerOfSquare(corner) * reach);
      requestWithRank(light, place.page, u32(level - seen.level));
    }
  }
}

// With these, any point has an answer. Four pages of a sun's coarsest level cover the scene.
fn requestRoot(lightIndex: u32, part: u32) {
  let light = shadowLightAt(lightIndex);
  var page = ShadowPage(lightIndex, part, light.coarsestLevel, vec2u());
  if isSun(light) {
    let corner = shadowAxesOf(light, 0u) * cornerOfSquare(part % 4u) * length(shadowSettings.sceneHalfSize);
    page = shadowPlaceOf(lightIndex, light, page.level, shadowSettings.sceneCenter + corner).page;
  }
  if light.kind != SHADOW_KIND_NONE {
    requestWithRank(light, page, 0u);
  }
}

@compute @workgroup_size(SHADOW_THREADS)
fn rankPages(@builtin(global_invocation_id) thread: vec3u) {
  if shadowSettings.holdsAllRoots != 0u && thread.x < CUBE_FACES * shadowSettings.lightCount {
    requestRoot(thread.x / CUBE_FACES, thread.x % CUBE_FACES);
  }
  if atomicLoad(&requests[thread.x].isSeen) != 0u {
    requestAncestors(shadowPageOfKey(requests[thread.x].key));
  }
}
`;
