/** One thread that runs between the others' dispatches. `command` says what it does. */
export const controlWgsl = /* wgsl */ `
// Forgets a selection that did not fit, back to what the main phase has drawn.
fn undoIfOver(limit: u32) -> bool {
  if counter(COUNTER_HAS_OVERFLOWED) == 0u && counter(COUNTER_LARGE) + counter(COUNTER_SMALL) <= limit {
    return false;
  }
  setCounter(COUNTER_LARGE, counter(COUNTER_MAIN_LARGE));
  setCounter(COUNTER_SMALL, counter(COUNTER_MAIN_SMALL));
  setCounter(COUNTER_TRIANGLES, counter(COUNTER_MAIN_TRIANGLES));
  return true;
}

fn retryIfOver(traversal: u32) {
  if undoIfOver(settings.visibleCapacity) {
    setCounter(COUNTER_HAS_OVERFLOWED, 0u);
    setCounter(COUNTER_TRAVERSAL, traversal);
  }
}

// The main phase leaves room for every placement's root, which is the last resort.
fn closeMainPhase() {
  setCounter(COUNTER_HAS_OVERFLOWED, u32(undoIfOver(settings.queueCapacity)));
  setCounter(COUNTER_MAIN_LARGE, counter(COUNTER_LARGE));
  setCounter(COUNTER_MAIN_SMALL, counter(COUNTER_SMALL));
  setCounter(COUNTER_MAIN_TRIANGLES, counter(COUNTER_TRIANGLES));
}

fn planHardware(phase: u32) {
  let queued = queuedIn(phase);
  var draw = vec4u(3u * (queued.y - queued.x), 1u, 3u * queued.x, 0u);
  if overflowsQueue(phase) {
    let range = rangeOf(phase);
    draw = vec4u(3u * MAX_CLUSTER_TRIANGLES, range.largeCount + range.smallCount, 0u, 0u);
  }
  draws[phase] = draw;
}

@compute @workgroup_size(1)
fn control() {
  switch command {
    case COMMAND_RETRY_COARSER: { retryIfOver(TRAVERSAL_COARSER); }
    case COMMAND_RETRY_ROOTS: { retryIfOver(TRAVERSAL_ROOTS); }
    case COMMAND_CLOSE_MAIN_PHASE: { closeMainPhase(); }
    case COMMAND_PLAN_MAIN_HARDWARE: {
      setCounter(COUNTER_MAIN_QUEUED, counter(COUNTER_QUEUED));
      planHardware(PHASE_MAIN);
    }
    default: { planHardware(PHASE_POST); }
  }
}
`;
