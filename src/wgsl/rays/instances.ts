/** A thread an item: what a ray needs to enter it, and its box. */
export const placeInstancesWgsl = /* wgsl */ `
// Of its size: the thickness that a flattened placement is given, so that it has an inverse.
const LEAST_THICKNESS = 0x1p-20;
// From the tree's anchor. Distances to farther planes overflow along a ray's least component.
const TREE_REACH = vec3f(0x1p80);

// The cofactors of a flat matrix map just what it loses to just where it does not reach.
fn thickened(shape: mat3x3f) -> mat3x3f {
  let cofactors = cofactorsOf(shape);
  let volume = determinant(shape);
  let area = largestEntryOf(cofactors);
  if area == 0.0 || abs(volume) >= LEAST_THICKNESS * area {
    return shape;
  }
  return shape + cofactors * (signNotZero(volume) * LEAST_THICKNESS / area);
}

fn transformed(box: Box, axes: mat3x3f) -> Box {
  if isEmpty(box) {
    return box;
  }
  let center = axes * (0.5 * (box.low + box.high));
  let reach = absoluteOf(axes) * (0.5 * (box.high - box.low));
  return Box(center - reach, center + reach);
}

// Sixteen small boxes, turned, are much tighter than one large one.
fn boxOfTree(root: u32, axes: mat3x3f) -> Box {
  if kindOf(root) == LINK_BORROWED {
    return transformed(boxOfBorrowed(root), axes);
  }
  var box = EMPTY_BOX;
  for (var child = 0u; child < TREE_WIDTH; child++) {
    let link = linkAt(root, child);
    if kindOf(link) != LINK_NODE {
      box = unionOf(box, transformed(childBoxOf(nodeAt(root), child), axes));
      continue;
    }
    let node = nodeAt(link);
    for (var grandchild = 0u; grandchild < TREE_WIDTH; grandchild++) {
      box = unionOf(box, transformed(childBoxOf(node, grandchild), axes));
    }
  }
  return box;
}

// Goes down a level for each two bits of the item's part. EMPTY_LINK where the tree has no such part.
fn partOfTree(root: u32, item: u32) -> u32 {
  var link = root;
  for (var bit = 0u; bit < topTree.partBits; bit += 2u) {
    let child = extractBits(item, bit, 2u);
    if kindOf(link) == LINK_NODE {
      let below = linkAt(link, child);
      link = select(below, linkToBorrow(link, child), kindOf(below) == LINK_PAIR && below != EMPTY_LINK);
    } else if child > 0u {
      return EMPTY_LINK;
    }
  }
  return link;
}

@compute @workgroup_size(CHUNK_ITEMS)
fn placeInstances(@builtin(global_invocation_id) thread: vec3u) {
  let index = thread.x;
  if index >= topTree.itemCount {
    return;
  }
  let placement = placementAt(index >> topTree.partBits);
  let rootAddress = topTree.roots + placement.surface;
  let root = partOfTree(trees[rootAddress / 4u][rootAddress % 4u], index);
  let shape = thickened(shapeOf(placement));
  var size = largestEntryOf(axesOf(placement));
  var box = Box();
  if root == SPHERE_LINK {
    let rows = transpose(shape);
    let reach = size * vec3f(length(rows[0]), length(rows[1]), length(rows[2]));
    box = Box(-reach, reach);
  } else if root != EMPTY_LINK {
    size *= loadRecord(pageAddress(surfaceAt(placement.surface).mesh, ROOT_PAGE)).step;
    box = boxOfTree(root, shape * size);
  }

  let volume = determinant(shape) * size;
  let isHidden = placement.isHidden != 0u || root == EMPTY_LINK || abs(volume) < 1e-36;
  let inverse = transpose(cofactorsOf(shape)) * select(1.0 / volume, 0.0, isHidden);
  let low = placement.translationLow;
  storeInstance(topTree.instances + index * INSTANCE_WORDS, Instance(
    inverse[0], select(root, EMPTY_LINK, isHidden), inverse[1], low.x, inverse[2], low.y, placement.translationHigh, low.z));

  // Rays reach the tree's frame and the instance's by different roundings.
  let offset = differenceOfPairs(placement.translationHigh, low, topTree.anchor, vec3f());
  let margin = 4.0 * FLOAT_ROUNDING * (abs(offset) + max(abs(box.low), abs(box.high)));
  // A placement's first part keeps its place in the tree, for a refit to fill.
  let isMissing = root == EMPTY_LINK && lowBits(index, topTree.partBits) > 0u;
  let link = select((LINK_PLACEMENT << LINK_KIND_SHIFT) | index, EMPTY_LINK, isMissing);
  let whole = Box(box.low + offset - margin, box.high + offset + margin);
  let isOutOfReach = any(whole.low > TREE_REACH) || any(whole.high < -TREE_REACH);
  items[index] = TreeItem(
    clamp(whole.low, -TREE_REACH, TREE_REACH), link, clamp(whole.high, -TREE_REACH, TREE_REACH), u32(isHidden || isOutOfReach));
}
`;
