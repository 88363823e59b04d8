/** A thread an item. A key is a Morton code, with the item's index in its lowest bits. */
export const writeKeysWgsl = /* wgsl */ `
fn shiftedIn(key: vec2u, bit: u32) -> vec2u {
  return vec2u((key.x << 1u) | bit, (key.y << 1u) | (key.x >> 31u));
}

@compute @workgroup_size(CHUNK_ITEMS)
fn writeKeys(@builtin(global_invocation_id) thread: vec3u) {
  if thread.x >= topTree.itemCount {
    return;
  }
  let item = items[thread.x];
  var sides = topTree.sides;
  var position = 0.5 * (item.low + item.high + sides);
  var key = vec2u();
  // Vinkler, Bittner and Havran 2017: each bit halves the longest side, so flat scenes waste none.
  for (var bit = 0u; bit < 64u; bit++) {
    let isX = sides.x >= max(sides.y, sides.z);
    let axis = select(select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), sides.y >= sides.z), vec3f(1.0, 0.0, 0.0), isX);
    let half = 0.5 * dot(sides, axis);
    let isUpper = dot(position, axis) >= half;
    sides -= half * axis;
    position -= select(0.0, half, isUpper) * axis;
    key = shiftedIn(key, u32(isUpper));
  }
  keys[thread.x] = vec2u((key.x & ~topTree.indexMask) | thread.x, key.y);
}
`;

/**
 * Batcher's bitonic sort, in the form that only ever sorts upwards, so that the keys beyond the last
 * need not exist. `stage` holds the logarithms of the runs being made and of the stride compared.
 */
export const sortStagesWgsl = /* wgsl */ `
fn isBefore(a: vec2u, b: vec2u) -> bool {
  return a.y < b.y || (a.y == b.y && a.x < b.x);
}

// A run's first stage compares mirrored keys; the rest compare at their stride.
fn comparedBy(thread: u32, run: u32, stride: u32) -> vec2u {
  let lower = 2u * thread - thread % stride;
  return vec2u(lower, select(lower + stride, lower ^ (run - 1u), 2u * stride == run));
}

fn stageRun() -> u32 {
  return 1u << (stage / SORT_STAGE_BASE);
}
`;

/** One stage whose stride is wider than a workgroup's keys. */
export const sortAcrossWgsl = /* wgsl */ `
@compute @workgroup_size(CHUNK_ITEMS)
fn sortAcross(@builtin(global_invocation_id) thread: vec3u) {
  let pair = comparedBy(thread.x, stageRun(), 1u << (stage % SORT_STAGE_BASE));
  if pair.y < topTree.itemCount && isBefore(keys[pair.y], keys[pair.x]) {
    let lower = keys[pair.x];
    keys[pair.x] = keys[pair.y];
    keys[pair.y] = lower;
  }
}
`;

/** All further stages that stay within a workgroup's keys. */
export const sortWithinWgsl = /* wgsl */ `
const BLOCK_KEYS = 2u * CHUNK_ITEMS;

var<workgroup> block: array<vec2u, BLOCK_KEYS>;

@compute @workgroup_size(CHUNK_ITEMS)
fn sortWithin(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = group.x * BLOCK_KEYS;
  for (var at = thread; at < BLOCK_KEYS; at += CHUNK_ITEMS) {
    block[at] = select(vec2u(NO_ID), keys[min(first + at, topTree.itemCount - 1u)], first + at < topTree.itemCount);
  }
  workgroupBarrier();
  for (var run = stageRun(); run <= max(stageRun(), BLOCK_KEYS); run *= 2u) {
    for (var stride = min(run, BLOCK_KEYS) / 2u; stride > 0u; stride /= 2u) {
      let pair = comparedBy(thread, run, stride);
      let lower = block[pair.x];
      let upper = block[pair.y];
      if isBefore(upper, lower) {
        block[pair.x] = upper;
        block[pair.y] = lower;
      }
      workgroupBarrier();
    }
  }
  for (var at = thread; at < BLOCK_KEYS && first + at < topTree.itemCount; at += CHUNK_ITEMS) {
    keys[first + at] = block[at];
  }
}
`;
