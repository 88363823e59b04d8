/**
 * World probes, one to a cell of nested grids about the focus. Each lies where the camera once saw a
 * surface, and so never inside a wall. Needs the binding `worldProbes`.
 */
export const worldProbesWgsl = /* wgsl */ `
const WORLD_PROBE_TEXELS = WORLD_PROBE_SIDE * WORLD_PROBE_SIDE;
// A screen probe's ray goes this many cells by itself, so that the world probe sees what it would.
const OWN_REACH_CELLS = 6.0;
// Many screen probes share one, so its noise would show as blotches.
const LEAST_WORLD_SAMPLES = 4u;

struct WorldTexel {
  radiance: vec3f,
  // One over the distance of the nearest hit of late.
  nearness: f32,
}

// A slot has its probe's record, and then a row for each texel.
fn rowOfWorldProbe(slot: u32) -> u32 {
  return slot * (WORLD_PROBE_WORDS / 4u + WORLD_PROBE_TEXELS);
}

fn rowOfWorldTexel(slot: u32, texel: u32) -> u32 {
  return rowOfWorldProbe(slot) + WORLD_PROBE_WORDS / 4u + texel;
}

fn worldProbeAt(slot: u32) -> WorldProbe {
  return loadWorldProbe(4u * rowOfWorldProbe(slot));
}

fn worldTexelAt(slot: u32, texel: u32) -> WorldTexel {
  let row = bitcast<vec4f>(worldProbes[rowOfWorldTexel(slot, texel)]);
  return WorldTexel(row.rgb, row.a);
}

fn isCurrent(probe: WorldProbe) -> bool {
  return probe.sampleCount >= LEAST_WORLD_SAMPLES && f32(illumination.frameIndex - probe.updatedAt) < 0.5 * illumination.memory;
}

struct LightBeyond {
  // FAR_AWAY where the cache cannot say, and the ray must go on by itself.
  reach: f32,
  radiance: u32,
}

// The world probe must see the ray's end, or it could be on the other side of a wall.
fn lightBeyond(screenProbe: ScreenProbe, direction: vec3f) -> LightBeyond {
  let slot = screenProbe.worldProbe;
  if slot == NO_WORLD_PROBE {
    return LightBeyond(FAR_AWAY, 0u);
  }
  let probe = worldProbeAt(slot);
  let reach = OWN_REACH_CELLS * probe.cellWidth;
  let toEnd = screenProbe.position + reach * direction - probe.position;
  let span = length(toEnd);
  let nearness = worldTexelAt(slot, texelToward(toEnd / span, WORLD_PROBE_SIDE)).nearness;
  // The direction in which it sees what the ray would go on to hit.
  let toHit = normalizeOr(nearness * toEnd + (1.0 - nearness * span) * direction, direction);
  let texel = worldTexelAt(slot, texelToward(toHit, WORLD_PROBE_SIDE));
  let isSeen = max(nearness, texel.nearness) * span < 1.0 && isCurrent(probe);
  return LightBeyond(select(FAR_AWAY, reach, isSeen), packRadiance(texel.radiance));
}
`;

/** The keys of the slots, and which of them are traced in this frame. */
export const worldDirectoryWgsl = /* wgsl */ `
struct WorldCounts {
  live: atomic<u32>,
  chosen: atomic<u32>,
}

struct WorldEntry {
  // 0 for a free slot.
  key: atomic<u32>,
  // The last frame in which a screen probe took it. Many write this at once.
  usedAt: atomic<u32>,
  // The slot that is traced at this place of the batch.
  chosen: u32,
}

struct WorldDirectory {
  // Of even and odd frames.
  counts: array<WorldCounts, 2>,
  entries: array<WorldEntry>,
}
`;

/** Follows the camera, frees what is no longer used, and takes turns among the rest. */
export const scheduleWorldProbesWgsl = /* wgsl */ `
// In frames without use: after which a probe is no longer traced, and after which it is freed.
const WORLD_PROBE_IDLE = 8u;
const WORLD_PROBE_LIFE = 32u;

@compute @workgroup_size(RAY_GROUP)
fn scheduleWorldProbes(@builtin(global_invocation_id) thread: vec3u) {
  let slot = thread.x;
  if atomicLoad(&directory.entries[slot].key) == 0u {
    return;
  }
  var probe = worldProbeAt(slot);
  let unused = illumination.frameIndex - atomicLoad(&directory.entries[slot].usedAt);
  if unused > WORLD_PROBE_LIFE {
    atomicStore(&directory.entries[slot].key, 0u);
    return;
  }
  probe.position += gather.originShift;
  let turn = illumination.frameIndex % 2u;
  let period = 1u + atomicLoad(&directory.counts[1u - turn].live) * 9u / (8u * gather.worldUpdateCount);
  if unused <= WORLD_PROBE_IDLE {
    atomicAdd(&directory.counts[turn].live, 1u);
    if (illumination.frameIndex + slot) % period == 0u {
      let place = atomicAdd(&directory.counts[turn].chosen, 1u);
      if place < gather.worldUpdateCount {
        directory.entries[place].chosen = slot;
        // Samples from longer ago than the memory no longer count.
        let interval = f32(illumination.frameIndex - probe.updatedAt);
        probe.sampleCount = min(probe.sampleCount, u32(illumination.memory / interval)) + 1u;
        probe.updatedAt = illumination.frameIndex;
      }
    }
  }
  storeWorldProbe(4u * rowOfWorldProbe(slot), probe);
}
`;

/** Gives each screen probe a world probe near it, and makes one where there is none. */
export const requestWorldProbesWgsl = /* wgsl */ `
// So many cells, or up to twice as many, fit into a point's remoteness.
const CELLS_PER_REMOTENESS = 8.0;
// Cells are numbered modulo this, so that the numbers are exact however far the view is from the origin.
const CELL_PERIOD = 1024.0;
const WAYS = 4u;
// In cells, towards the camera.
const WORLD_PROBE_LIFT = 0.25;

fn keyOfCell(view: View, position: vec3f, width: f32) -> u32 {
  let origin = fract(view.originHigh / (width * CELL_PERIOD)) * CELL_PERIOD + view.originLow / width;
  let cell = bitcast<vec3u>(vec3i(floor(origin + position / width))) % u32(CELL_PERIOD);
  return max(hash(cell.x + hash(cell.y + hash(cell.z + hash(bitcast<u32>(width))))), 1u);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn requestWorldProbes(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let index = probeOfWorkgroup(thread);
  if thread.x >= gather.tiles.x || index >= gather.tiles.x * gather.tiles.y + gather.extraProbeCount {
    return;
  }
  var probe = probeAt(index);
  if probe.isPlaced == 0u {
    return;
  }
  let width = ldexp(0.5, frexp(remotenessOf(probe.position) / CELLS_PER_REMOTENESS).exp);
  let toView = -directionThrough(view, pixelOfProbe(probe));
  let position = probe.position + toView * min(WORLD_PROBE_LIFT * width, 0.5 * distanceTo(view, probe.position));
  // Looking into a cell nearby at random interpolates between them over frames.
  let aside = acrossNormal(evenRandom(illumination.frameIndex, index).xyz - 0.5, probe.normal) * width;
  let key = keyOfCell(view, position + aside, width);
  let bucket = hash(key) % (gather.worldProbeCount / WAYS) * WAYS;
  var free = NO_WORLD_PROBE;
  for (var slot = bucket; slot < bucket + WAYS; slot++) {
    let found = atomicLoad(&directory.entries[slot].key);
    free = select(free, slot, found == 0u);
    if found == key {
      probe.worldProbe = slot;
      atomicStore(&directory.entries[slot].usedAt, illumination.frameIndex);
      storeScreenProbe(index * SCREEN_PROBE_WORDS, probe);
      return;
    }
  }
  if free != NO_WORLD_PROBE && atomicCompareExchangeWeak(&directory.entries[free].key, 0u, key).exchanged {
    atomicStore(&directory.entries[free].usedAt, illumination.frameIndex);
    storeWorldProbe(4u * rowOfWorldProbe(free), WorldProbe(position, width, 0u, 0u));
  }
}
`;

const chosenSlotWgsl = /* wgsl */ `
fn chosenSlotOf(ray: u32) -> u32 {
  let place = ray / WORLD_PROBE_TEXELS;
  let isChosen = place < atomicLoad(&directory.counts[illumination.frameIndex % 2u].chosen);
  return select(NO_WORLD_PROBE, directory.entries[place].chosen, isChosen);
}
`;

const aimWgsl = /* wgsl */ `
@compute @workgroup_size(RAY_GROUP)
fn aimWorldProbes(@builtin(global_invocation_id) thread: vec3u) {
  let slot = chosenSlotOf(thread.x);
  if slot == NO_WORLD_PROBE {
    queueNothing(thread.x);
    return;
  }
  let texel = thread.x % WORLD_PROBE_TEXELS;
  let within = evenRandom(illumination.frameIndex, rowOfWorldTexel(slot, texel)).xy;
  let direction = directionInTexel(texel, WORLD_PROBE_SIDE, within);
  queueRay(thread.x, WorldRay(worldProbeAt(slot).position, direction, FAR_AWAY, vec3f(), 0.0, RAY_GATHER, false), 0u);
}
`;

const collectWgsl = /* wgsl */ `
@compute @workgroup_size(RAY_GROUP)
fn collectWorldProbes(@builtin(global_invocation_id) thread: vec3u) {
  let slot = chosenSlotOf(thread.x);
  if slot == NO_WORLD_PROBE {
    return;
  }
  let texel = thread.x % WORLD_PROBE_TEXELS;
  let outcome = outcomeAt(thread.x);
  let share = 1.0 / f32(worldProbeAt(slot).sampleCount);
  let old = worldTexelAt(slot, texel);
  let nearness = max(1.0 / max(outcome.distance, 1e-18), old.nearness * (1.0 - share * share));
  worldProbes[rowOfWorldTexel(slot, texel)] = bitcast<vec4u>(vec4f(mix(old.radiance, outcome.radiance, share), nearness));
}
`;

export const aimWorldProbesWgsl = [chosenSlotWgsl, aimWgsl];
export const collectWorldProbesWgsl = [chosenSlotWgsl, collectWgsl];
