/** Reads the nodes of all three kinds of tree. Needs the binding `trees`. Nodes go by their index. */
export const treeNodeWgsl = /* wgsl */ `
const NODE_ROWS = TREE_NODE_WORDS / 4u;
const LINK_MASK = (1u << LINK_KIND_SHIFT) - 1u;

fn nodeAt(node: u32) -> TreeNode {
  return loadTreeNode(node * TREE_NODE_WORDS);
}

fn stepsOf(node: TreeNode) -> vec3f {
  return bitcast<vec3f>(vec3u(node.exponentX, node.exponentY, node.exponentZ) << vec3u(23u));
}

// A plane of each child's box, in steps.
fn planesOf(bytes: u32) -> vec4f {
  return vec4f((vec4u(bytes) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu));
}

fn kindOf(link: u32) -> u32 {
  return link >> LINK_KIND_SHIFT;
}

// A link to a node comes back as that node's index.
fn linkAt(node: u32, child: u32) -> u32 {
  let link = trees[node * NODE_ROWS + NODE_ROWS - 1u][child];
  return select(link, (node + link) & LINK_MASK, kindOf(link) == LINK_NODE);
}

fn pairVertices(link: u32) -> vec4u {
  return (vec4u(link) >> (vec4u(0u, 1u, 2u, 3u) * INDEX_BITS)) & vec4u((1u << INDEX_BITS) - 1u);
}

// The row of a cluster's head, from any node of its tree.
fn headRowOf(index: u32, node: TreeNode) -> u32 {
  return (index + node.rank) * NODE_ROWS;
}

// Two triangles, as a child of a node in their cluster's tree.
struct Pair {
  node: u32,
  child: u32,
  link: u32,
  headRow: u32,
}

fn linkToBorrow(node: u32, child: u32) -> u32 {
  return (LINK_BORROWED << LINK_KIND_SHIFT) | (node << 2u) | child;
}

fn borrowedPair(link: u32) -> Pair {
  let node = (link & LINK_MASK) >> 2u;
  return Pair(node, link & 3u, linkAt(node, link & 3u), headRowOf(node, nodeAt(node)));
}

fn vertexRow(headRow: u32, vertex: u32) -> u32 {
  return headRow + 1u + vertex;
}

// On its mesh's grid.
fn vertexAt(headRow: u32, vertex: u32) -> vec3f {
  return bitcast<vec3f>(trees[vertexRow(headRow, vertex)].xyz);
}

// Needs the binding \`pool\` too.
fn clusterAtHead(mesh: u32, headRow: u32) -> Cluster {
  let head = unpackClusterHead(trees[headRow]);
  return openCluster(pageAddress(mesh, head.page) + head.record);
}
`;
