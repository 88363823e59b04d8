/**
 * Walks placements, clusters and triangles in one loop. Needs `fn judgeHit(query: RayQuery, hit: Hit,
 * isFront: bool) -> u32`, which is asked of each hit that would be the nearest so far.
 */
export const traverseWgsl = /* wgsl */ `
// An entry a level at most, and the builders bound their depths.
const STACK_SIZE = 48u;
const NODES_PER_LEAF_TEST = 2u;
const FINISHED = NO_ID;
// Children are queued two bits each, nearest lowest, under a one that marks their end.
const NO_CHILDREN = 1u;
const QUEUE_BITS = 7u;
// Of its distance: how far rounding can move a ray within the triangle test.
const RAY_MARGIN = 0x1p-21;

// The ray as one tree sees it. Distances along it are the same in all of them.
struct LocalRay {
  origin: vec3f,
  direction: vec3f,
  perDirection: vec3f,
}

struct Walk {
  ray: LocalRay,
  // The best so far, and what to visit next.
  hit: Hit,
  link: u32,
  // The node whose children are being visited, the one that is now, and those that are left.
  node: u32,
  child: u32,
  queue: u32,
  headRow: u32,
  depth: u32,
  // The placement that the walk is in, and the depth at which it leaves; else NO_ID.
  placement: u32,
  exitDepth: u32,
}

var<private> stack: array<u32, STACK_SIZE>;

fn localRay(origin: vec3f, direction: vec3f) -> LocalRay {
  return LocalRay(origin, direction, reciprocalOfDirection(direction));
}

fn rayInTopTree(view: View, query: RayQuery) -> LocalRay {
  return localRay(query.origin - relativeTo(view, topTree.anchor, vec3f()), query.direction);
}

fn sortedPairs(keys: vec4u, others: vec4u, isLower: vec4<bool>) -> vec4u {
  return select(max(keys, others), min(keys, others), isLower);
}

// The children that the ray meets between two distances, nearest first.
fn queueOf(node: TreeNode, ray: LocalRay, span: vec2f) -> u32 {
  let offset = node.origin - ray.origin;
  let margin = RAY_MARGIN * maxComponent(abs(offset)) * abs(ray.perDirection);
  let toNear = offset * ray.perDirection - margin;
  let toFar = offset * ray.perDirection + margin;
  let perStep = stepsOf(node) * ray.perDirection;
  let isReversed = ray.perDirection < vec3f();
  let near = select(node.low, node.high, isReversed);
  let far = select(node.high, node.low, isReversed);
  let entry = max(
    max(planesOf(near.x) * perStep.x + toNear.x, planesOf(near.y) * perStep.y + toNear.y),
    max(planesOf(near.z) * perStep.z + toNear.z, vec4f(span.x)));
  let exit = min(
    min(planesOf(far.x) * perStep.x + toFar.x, planesOf(far.y) * perStep.y + toFar.y),
    min(planesOf(far.z) * perStep.z + toFar.z, vec4f(span.y)));

  // Floats above zero sort as their bits.
  let isMet = entry <= exit;
  var keys = select(vec4u(NO_ID), (bitcast<vec4u>(entry) & vec4u(~3u)) | vec4u(0u, 1u, 2u, 3u), isMet);
  keys = sortedPairs(keys, keys.yxwz, vec4(true, false, true, false));
  keys = sortedPairs(keys, keys.zwxy, vec4(true, true, false, false));
  keys = sortedPairs(keys, keys.xzyw, vec4(true, true, false, false));
  let end = 1u << dot(vec4u(isMet), vec4u(2u));
  return (dot(keys & vec4u(3u), vec4u(1u, 4u, 16u, 64u)) & (end - 1u)) | end;
}

fn postpone(walk: ptr<function, Walk>) {
  if walk.queue != NO_CHILDREN && walk.depth < STACK_SIZE {
    stack[walk.depth] = (walk.node << QUEUE_BITS) | walk.queue;
    walk.depth++;
  }
}

fn openNode(walk: ptr<function, Walk>, index: u32, span: vec2f) {
  let node = nodeAt(index);
  let queue = queueOf(node, walk.ray, span);
  // All that is postponed within a cluster is done before another is opened.
  walk.headRow = headRowOf(index, node);
  if queue != NO_CHILDREN {
    postpone(walk);
    walk.node = index;
    walk.queue = queue;
  }
}

fn nextLink(walk: ptr<function, Walk>, view: View, query: RayQuery) -> u32 {
  if walk.queue == NO_CHILDREN {
    if walk.depth == 0u {
      return FINISHED;
    }
    if walk.depth == walk.exitDepth {
      walk.ray = rayInTopTree(view, query);
      walk.exitDepth = NO_ID;
    }
    walk.depth--;
    walk.node = stack[walk.depth] >> QUEUE_BITS;
    walk.queue = lowBits(stack[walk.depth], QUEUE_BITS);
  }
  walk.child = walk.queue & 3u;
  walk.queue >>= 2u;
  return linkAt(walk.node, walk.child);
}

// Returns the link to the item's root.
fn enter(walk: ptr<function, Walk>, view: View, query: RayQuery, item: u32) -> u32 {
  let instance = loadInstance(topTree.instances + item * INSTANCE_WORDS);
  let gridFromWorld = mat3x3f(instance.gridPerX, instance.gridPerY, instance.gridPerZ);
  let translation = relativeTo(view, instance.translationHigh, vec3f(instance.lowX, instance.lowY, instance.lowZ));
  postpone(walk);
  walk.ray = localRay(gridFromWorld * (query.origin - translation), gridFromWorld * query.direction);
  walk.queue = NO_CHILDREN;
  walk.placement = item >> topTree.partBits;
  walk.exitDepth = walk.depth;
  return instance.root;
}

fn startWalk(view: View, query: RayQuery) -> Walk {
  return Walk(rayInTopTree(view, query), Hit(query.reach, NO_ID, NO_ID, vec2f()), topTree.root, 0u, 0u, NO_CHILDREN, 0u, 0u, NO_ID, NO_ID);
}

// Call it until the walk's link is FINISHED.
fn stepWalk(walk: ptr<function, Walk>, view: View, query: RayQuery) {
  if kindOf(walk.link) == LINK_PLACEMENT {
    walk.link = enter(walk, view, query, walk.link & LINK_MASK);
  }
  // Nodes far outnumber leaves, but a thread that has reached one must not wait long.
  for (var step = 0u; step < NODES_PER_LEAF_TEST && kindOf(walk.link) == LINK_NODE; step++) {
    traversalCost++;
    openNode(walk, walk.link, vec2f(query.start, walk.hit.distance));
    walk.link = nextLink(walk, view, query);
  }
  if kindOf(walk.link) == LINK_PAIR || (kindOf(walk.link) == LINK_BORROWED && walk.link != FINISHED) {
    traversalCost++;
    if meetLeaf(walk, query) {
      walk.link = FINISHED;
    } else {
      walk.link = nextLink(walk, view, query);
    }
  }
}

// The nearest hit that is not ignored, or any that is final. A miss has no placement.
fn traverse(view: View, query: RayQuery) -> Hit {
  var walk = startWalk(view, query);
  while walk.link != FINISHED {
    stepWalk(&walk, view, query);
  }
  return walk.hit;
}
`;
