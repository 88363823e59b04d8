/**
 * Meister and Bittner, "Parallel Locally-Ordered Clustering for Bounding Volume Hierarchy
 * Construction", 2018, a chunk of sorted items to a workgroup. Each leaves a few subtrees to the
 * next tier, whose chunks join those across its borders. Nodes come out four wide as they fill.
 */
export const agglomerateWgsl = /* wgsl */ `
const SEARCH_RADIUS = 16u;
const MASK_WORDS = CHUNK_ITEMS / 32u;
// Past either, neighbours are joined as they lie. That bounds the depth and the time.
const RANKS_PER_TIER = 4u;
const TOP_RANKS = 6u;
const MOST_SEARCHES = 48u;

// Up to four subtrees that have no node of their own yet.
struct Bunch {
  low: vec3f,
  count: u32,
  high: vec3f,
  // That node's.
  rank: u32,
  links: vec4u,
}

struct Round {
  bunchCount: u32,
  highestRank: u32,
}

var<workgroup> bunches: array<Bunch, CHUNK_ITEMS>;
var<workgroup> partners: array<u32, CHUNK_ITEMS>;
var<workgroup> survivors: array<atomic<u32>, MASK_WORDS>;
var<workgroup> nodeCount: atomic<u32>;
var<workgroup> highestRank: atomic<u32>;
var<workgroup> round: Round;

fn bunchOf(item: TreeItem) -> Bunch {
  var bunch = Bunch(item.low, 1u, item.high, 0u, vec4u(item.link, EMPTY_LINK, EMPTY_LINK, EMPTY_LINK));
  if item.link == EMPTY_LINK {
    bunch.count = 0u;
  } else if kindOf(item.link) == LINK_NODE {
    bunch.rank = nodeAt(item.link).rank + 1u;
  }
  return bunch;
}

fn storeBunch(bunch: Bunch, index: u32) {
  var node = TreeNode();
  let isNode = (bunch.links >> vec4u(LINK_KIND_SHIFT)) == vec4u(LINK_NODE);
  node.links = select(bunch.links, (bunch.links - index) & vec4u(LINK_MASK), isNode);
  node.rank = bunch.rank;
  storeTreeNode(index * TREE_NODE_WORDS, node);
}

// Gives a bunch its node, which leaves one subtree.
fn closed(bunch: Bunch, firstNode: u32) -> Bunch {
  let index = firstNode + atomicAdd(&nodeCount, 1u);
  storeBunch(bunch, index);
  return Bunch(bunch.low, 1u, bunch.high, bunch.rank + 1u, vec4u(index, EMPTY_LINK, EMPTY_LINK, EMPTY_LINK));
}

// Only a bunch of three or four is ever closed here, so there are at most half as many nodes as items.
fn joined(first: Bunch, second: Bunch, firstNode: u32) -> Bunch {
  var a = first;
  var b = second;
  while a.count + b.count > TREE_WIDTH {
    if a.count < b.count {
      let fuller = b;
      b = a;
      a = fuller;
    }
    a = closed(a, firstNode);
  }
  for (var child = 0u; child < b.count; child++) {
    a.links[a.count + child] = b.links[child];
  }
  return Bunch(min(a.low, b.low), a.count + b.count, max(a.high, b.high), max(a.rank, b.rank), a.links);
}

// Ties go to the same pair from both sides, so that regular grids pair off at once.
fn nearestTo(index: u32, count: u32, perUnit: f32) -> u32 {
  let own = Box(bunches[index].low, bunches[index].high);
  var nearest = index;
  var leastArea = 0.0;
  for (var other = max(index, SEARCH_RADIUS) - SEARCH_RADIUS; other < min(index + SEARCH_RADIUS + 1u, count); other++) {
    let area = areaOf(unionOf(own, Box(bunches[other].low, bunches[other].high)), perUnit);
    let isNearer = area < leastArea || (area == leastArea && (other ^ index) < (nearest ^ index));
    if other != index && (nearest == index || isNearer) {
      nearest = other;
      leastArea = area;
    }
  }
  return nearest;
}

fn survivorsBefore(index: u32) -> u32 {
  var count = 0u;
  for (var word = 0u; word * 32u < index; word++) {
    count += countOneBits(extractBits(atomicLoad(&survivors[word]), 0u, min(index - word * 32u, 32u)));
  }
  return count;
}

// Packs the surviving bunches at the front, in their order.
fn compact(thread: u32, bunch: Bunch) -> Round {
  if bunch.count > 0u {
    atomicOr(&survivors[thread / 32u], 1u << (thread % 32u));
    atomicMax(&highestRank, bunch.rank);
  }
  workgroupBarrier();
  if bunch.count > 0u {
    bunches[survivorsBefore(thread)] = bunch;
  }
  if thread == 0u {
    round = Round(survivorsBefore(CHUNK_ITEMS), atomicLoad(&highestRank));
  }
  let result = workgroupUniformLoad(&round);
  if thread < MASK_WORDS {
    atomicStore(&survivors[thread], 0u);
  }
  return result;
}

@compute @workgroup_size(CHUNK_ITEMS)
fn agglomerate(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32
) {
  let treelet = jobs.list[group.x];
  let isTop = grid.x == 1u;
  var bunch = Bunch();
  if thread < treelet.itemCount {
    let at = treelet.firstItem + thread;
    bunch = bunchOf(items[select(at, keys[min(at, topTree.itemCount - 1u)].x & topTree.indexMask, tier == 0u)]);
  }
  if thread == 0u && isTop {
    // The root comes first.
    atomicStore(&nodeCount, 1u);
  }

  var state = compact(thread, bunch);
  let rankLimit = RANKS_PER_TIER * (tier + 1u) + select(0u, TOP_RANKS, isTop);
  for (var searches = 0u; state.bunchCount > select(CHUNK_SURVIVORS, 1u, isTop); searches++) {
    var partner = min(thread ^ 1u, state.bunchCount - 1u);
    if thread < state.bunchCount && state.highestRank < rankLimit && searches < MOST_SEARCHES {
      partner = nearestTo(thread, state.bunchCount, treelet.perUnit);
    }
    partners[thread] = partner;
    workgroupBarrier();
    let isPaired = partner != thread && partners[partner] == thread;
    bunch = bunches[thread];
    if thread >= state.bunchCount || (isPaired && partner < thread) {
      bunch.count = 0u;
    } else if isPaired {
      bunch = joined(bunch, bunches[partner], treelet.firstNode);
    }
    state = compact(thread, bunch);
  }

  bunch = bunches[thread];
  if isTop && thread == 0u {
    storeBunch(bunch, treelet.firstNode);
  } else if !isTop && thread < CHUNK_SURVIVORS {
    if thread < state.bunchCount && bunch.count > 1u {
      bunch = closed(bunch, treelet.firstNode);
    }
    let link = select(EMPTY_LINK, bunch.links.x, thread < state.bunchCount);
    items[treelet.firstSurvivor + thread] = TreeItem(bunch.low, link, bunch.high, 0u);
  }
  workgroupBarrier();
  if thread == 0u {
    jobs.list[group.x].nodeCount = atomicLoad(&nodeCount);
    jobs.list[group.x].rankCount = state.highestRank + 1u;
  }
}
`;
