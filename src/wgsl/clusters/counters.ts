/** Needs the binding `counters`, as atomics. */
export const countersWgsl = /* wgsl */ `
fn counter(index: u32) -> u32 {
  return atomicLoad(&counters[index]);
}

fn setCounter(index: u32, value: u32) {
  atomicStore(&counters[index], value);
}
`;

/** For vertex shaders, which may not bind what they could write. */
export const readOnlyCountersWgsl = /* wgsl */ `
fn counter(index: u32) -> u32 {
  return counters[index];
}
`;

/**
 * The visible list fills from both ends: large clusters from the front, small ones from the back.
 * The main phase has the outer entries, and the post phase those that came after.
 */
export const phaseRangeWgsl = /* wgsl */ `
struct PhaseRange {
  firstLarge: u32,
  largeCount: u32,
  firstSmall: u32,
  smallCount: u32,
}

fn rangeOf(phase: u32) -> PhaseRange {
  let large = counter(COUNTER_MAIN_LARGE);
  let small = counter(COUNTER_MAIN_SMALL);
  if phase == PHASE_MAIN {
    return PhaseRange(0u, large, 0u, small);
  }
  return PhaseRange(large, counter(COUNTER_LARGE) - large, small, counter(COUNTER_SMALL) - small);
}

fn smallSlot(index: u32) -> u32 {
  return settings.visibleCapacity - 1u - index;
}

// The start and the end of a phase's part of the queue of triangles.
fn queuedIn(phase: u32) -> vec2u {
  let mainEnd = counter(COUNTER_MAIN_QUEUED);
  return select(vec2u(mainEnd, counter(COUNTER_QUEUED)), vec2u(0u, mainEnd), phase == PHASE_MAIN);
}

// If so, the hardware draws all of the phase's clusters instead.
fn overflowsQueue(phase: u32) -> bool {
  return queuedIn(phase).y > settings.triangleCapacity;
}
`;
