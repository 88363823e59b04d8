// Fitting gives linked nodes their boxes, children first. It ends a build, and is all of a refit.

/** What kernels that write trees share. */
export const treeBoxWgsl = /* wgsl */ `
const HUGE = 3e38;
const LAST_STEP = 255.0;
const FLOAT_ROUNDING = 0x1p-22;

struct Box {
  low: vec3f,
  high: vec3f,
}

const EMPTY_BOX = Box(vec3f(HUGE), vec3f(-HUGE));

fn isEmpty(box: Box) -> bool {
  return box.low.x > box.high.x;
}

fn unionOf(a: Box, b: Box) -> Box {
  return Box(min(a.low, b.low), max(a.high, b.high));
}

// Half the surface area, in the square of a unit that keeps it within the range of floats.
fn areaOf(box: Box, perUnit: f32) -> f32 {
  let sides = select((box.high - box.low) * perUnit, vec3f(), isEmpty(box));
  return dot(sides, sides.yzx);
}

fn childBoxOf(node: TreeNode, child: u32) -> Box {
  let low = vec3f((node.low >> vec3u(8u * child)) & vec3u(0xffu));
  let high = vec3f((node.high >> vec3u(8u * child)) & vec3u(0xffu));
  if low.x > high.x {
    return EMPTY_BOX;
  }
  return Box(node.origin + low * stepsOf(node), node.origin + high * stepsOf(node));
}

fn boxOfPair(headRow: u32, link: u32) -> Box {
  let vertices = pairVertices(link);
  var box = EMPTY_BOX;
  for (var corner = 0u; corner < 4u; corner++) {
    let position = vertexAt(headRow, vertices[corner]);
    box = unionOf(box, Box(position, position));
  }
  return box;
}

fn boxOfBorrowed(link: u32) -> Box {
  let pair = borrowedPair(link);
  return boxOfPair(pair.headRow, pair.link);
}

fn boxOfNode(index: u32) -> Box {
  let node = nodeAt(index);
  var box = EMPTY_BOX;
  for (var child = 0u; child < TREE_WIDTH; child++) {
    box = unionOf(box, childBoxOf(node, child));
  }
  return box;
}
`;

/** Needs `fn boxOfLeaf(index: u32, node: TreeNode, link: u32) -> Box`. */
export const fitNodeWgsl = /* wgsl */ `
// Of a node's size. It covers the rounding of a ray's test against its planes.
const PLANE_MARGIN = 0x1p-19;
const EXPONENT_BIAS = 127;

// Returns the node's box, and that of its largest child.
fn fitNode(index: u32) -> array<Box, 2> {
  let node = nodeAt(index);
  var boxes: array<Box, TREE_WIDTH>;
  var whole = EMPTY_BOX;
  var largest = EMPTY_BOX;
  for (var child = 0u; child < TREE_WIDTH; child++) {
    let link = linkAt(index, child);
    var box = EMPTY_BOX;
    if kindOf(link) == LINK_NODE {
      box = boxOfNode(link);
    } else if link != EMPTY_LINK {
      box = boxOfLeaf(index, node, link);
    }
    boxes[child] = box;
    whole = unionOf(whole, box);
    if isEmpty(largest) || maxComponent(box.high - box.low) > maxComponent(largest.high - largest.low) {
      largest = box;
    }
  }

  let bounds = Box(select(whole.low, vec3f(), isEmpty(whole)), select(whole.high, vec3f(), isEmpty(whole)));
  let margin = maxComponent(bounds.high - bounds.low) * PLANE_MARGIN + max(abs(bounds.low), abs(bounds.high)) * FLOAT_ROUNDING;
  let origin = bounds.low - margin;
  let exponents = frexp(max((bounds.high - origin + 2.0 * margin) / LAST_STEP, vec3f(1e-30))).exp;
  let perStep = ldexp(vec3f(1.0), -exponents);
  var low = vec3u();
  var high = vec3u();
  for (var child = 0u; child < TREE_WIDTH; child++) {
    let box = boxes[child];
    var planes = Box(vec3f(LAST_STEP), vec3f());
    if !isEmpty(box) {
      planes = Box(floor((box.low - origin - margin) * perStep), ceil((box.high - origin + margin) * perStep));
    }
    low |= vec3u(max(planes.low, vec3f())) << vec3u(8u * child);
    high |= vec3u(min(planes.high, vec3f(LAST_STEP))) << vec3u(8u * child);
  }

  let biased = vec3u(exponents + EXPONENT_BIAS);
  let fitted = TreeNode(
    origin, biased.x, biased.y, biased.z, node.rank, low, node.firstTriangles, high, node.secondTriangles, node.links);
  storeTreeNode(index * TREE_NODE_WORDS, fitted);
  return array(whole, largest);
}
`;

/** A thread a cluster. It copies the vertices out of the page, so it follows deformation too. */
export const fitClustersWgsl = /* wgsl */ `
fn boxOfLeaf(index: u32, node: TreeNode, link: u32) -> Box {
  return boxOfPair(headRowOf(index, node), link);
}

@compute @workgroup_size(CLUSTER_FIT_THREADS)
fn fitClusters(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) grid: vec3u) {
  for (var index = thread.x; index < jobs.count; index += grid.x * CLUSTER_FIT_THREADS) {
    let job = jobs.list[index];
    let root = nodeAt(job.root);
    let headRow = headRowOf(job.root, root);
    let cluster = clusterAtHead(job.mesh, headRow);
    for (var vertex = 0u; vertex < cluster.record.vertexCount; vertex++) {
      trees[vertexRow(headRow, vertex)] = bitcast<vec4u>(vec4f(vec3f(gridPosition(cluster, vertex)), 0.0));
    }
    for (var left = root.rank; left > 0u; left--) {
      _ = fitNode(job.root + left - 1u);
    }
  }
}
`;

/** A workgroup a treelet, rank by rank, so that no workgroup waits for another. */
export const fitTreeletsWgsl = /* wgsl */ `
var<workgroup> growths: array<f32, TREELET_FIT_THREADS>;

fn boxOfLeaf(index: u32, node: TreeNode, link: u32) -> Box {
  if kindOf(link) == LINK_BORROWED {
    return boxOfBorrowed(link);
  }
  let item = items[link & LINK_MASK];
  if item.isHidden != 0u {
    return EMPTY_BOX;
  }
  return Box(item.low, item.high);
}

// The area that nodes add to their largest children. Unlike the usual sum of areas, one huge
// object does not hide in it what happens to all the others.
fn fitTreelet(treelet: Treelet, thread: u32) -> f32 {
  var growth = 0.0;
  for (var rank = 0u; rank < treelet.rankCount; rank++) {
    for (var at = thread; at < treelet.nodeCount; at += TREELET_FIT_THREADS) {
      if nodeAt(treelet.firstNode + at).rank == rank {
        let boxes = fitNode(treelet.firstNode + at);
        growth += areaOf(boxes[0], treelet.perUnit) - areaOf(boxes[1], treelet.perUnit);
      }
    }
    storageBarrier();
  }
  return growth;
}

@compute @workgroup_size(TREELET_FIT_THREADS)
fn fitTreelets(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32
) {
  for (var index = group.x; index < jobs.count; index += grid.x) {
    let treelet = jobs.list[index];
    growths[thread] = fitTreelet(treelet, thread);
    workgroupBarrier();
    if thread == 0u && treelet.costSlot != NO_ID {
      var cost = 0.0;
      for (var other = 0u; other < min(treelet.nodeCount, TREELET_FIT_THREADS); other++) {
        cost += growths[other];
      }
      costs[treelet.costSlot] = cost;
    }
    workgroupBarrier();
  }
}
`;
