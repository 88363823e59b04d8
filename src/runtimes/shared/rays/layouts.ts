// The trees on the GPU. All lie in one buffer, with what rays need to enter a placement.

import {
  borrowedLink,
  CLUSTER_HEAD,
  EMPTY_LINK,
  LINK_KIND_SHIFT,
  LinkKind,
  TREE_NODE
} from '../../../clusters/trees/format.ts';
import {TREE_WIDTH} from '../../../clusters/trees/wide-tree.ts';
import {treeBoxWgsl} from '../../../wgsl/rays/fit.ts';
import {hitWgsl, rayQueryWgsl} from '../../../wgsl/rays/hit.ts';
import {leavesWgsl} from '../../../wgsl/rays/leaves.ts';
import {traverseWgsl} from '../../../wgsl/rays/traverse.ts';
import {treeNodeWgsl} from '../../../wgsl/rays/tree-node.ts';
import {
  bind,
  constantsWgsl,
  Layout,
  loaderWgsl,
  type Source,
  storerWgsl,
  structWgsl,
  unpackerWgsl
} from '../../gpu/index.ts';
import {clusterSource, poolBindings} from '../geometry/cluster-source.ts';
import {sceneBindings, sceneSource} from '../scene/layouts.ts';

/** Stands for the root of a surface whose placements are of the unit sphere. There is no node 0. */
export const SPHERE_LINK = borrowedLink(0, 0);

/** The tree over a world's placements (TLAS). */
export const TOP_TREE = new Layout('TopTree', {
  /** The world's point at its origin. It is not the camera, which may move for free. */
  anchor: 'vec3f',
  root: 'u32',
  /** Of the world when the tree was built. */
  sides: 'vec3f',
  /** An item is a placement or, where there are `partBits`, a part of one. */
  itemCount: 'u32',
  partBits: 'u32',
  /** Word addresses of an `INSTANCE` an item, and of the link to each surface's root. */
  instances: 'u32',
  roots: 'u32',
  /** The bits of a sort key that hold its item. */
  indexMask: 'u32'
});

/** A placement's inverse, in the four rows that a node takes too. */
export const INSTANCE = new Layout('Instance', {
  gridPerX: 'vec3f',
  root: 'u32',
  gridPerY: 'vec3f',
  lowX: 'f32',
  gridPerZ: 'vec3f',
  lowY: 'f32',
  translationHigh: 'vec3f',
  lowZ: 'f32'
});

/** A placement or, after all of those, a subtree that one tier of a build leaves to the next. */
export const TREE_ITEM = new Layout('TreeItem', {
  low: 'vec3f',
  link: 'u32',
  high: 'vec3f',
  isHidden: 'u32'
});

const treeWriteBindings = {trees: bind.write('array<vec4u>')};
export const topTreeBindings = {topTree: bind.uniform(TOP_TREE)};
export const itemBindings = {items: bind.write('array<TreeItem>', structWgsl(TREE_ITEM))};

const treeSource: Source = [
  sceneSource,
  clusterSource,
  constantsWgsl('LINK', LinkKind),
  constantsWgsl('', {EMPTY_LINK, LINK_KIND_SHIFT, SPHERE_LINK, TREE_WIDTH}),
  loaderWgsl(TREE_NODE, 'trees'),
  loaderWgsl(INSTANCE, 'trees'),
  unpackerWgsl(CLUSTER_HEAD),
  treeNodeWgsl
];

/** For kernels that write trees. */
export const treeBuildBindings = {...sceneBindings, ...poolBindings, ...treeWriteBindings};
export const treeBuildSource: Source = [
  treeSource,
  storerWgsl(TREE_NODE, 'trees'),
  storerWgsl(INSTANCE, 'trees'),
  treeBoxWgsl
];

export const rayBindings = {
  ...sceneBindings,
  ...poolBindings,
  ...topTreeBindings,
  trees: bind.read('array<vec4u>')
};

/** Says what a `Hit` is of. */
export const hitSource: Source = [treeSource, rayQueryWgsl, hitWgsl];

/** `traverse`. Needs the scene's features, and `judgeHit`. */
export const traversalSource: Source = [hitSource, leavesWgsl, traverseWgsl];
