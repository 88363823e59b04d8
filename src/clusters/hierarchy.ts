// A wide BVH over a mesh's groups. Each level has a subtree of its own, so that a branch's error
// is close to that of all its groups and a whole level that is too fine fails one test.

import type {EncodedGroup} from './encode-group.ts';
import {ALWAYS_REFINED, NODE_WIDTH} from './format.ts';
import {splitItems} from './spatial-split.ts';
import type {Steps} from './steps.ts';
import {
  type Box,
  enclosingSphere,
  ROUNDING_MARGIN,
  type Sphere,
  sphereOfBox,
  unionOfBoxes
} from './volumes.ts';

/** A group, or a node of further branches, with bounds on all that is under it. */
export type Branch = {
  box: Box;
  sphere: Sphere;
  error: number;
  level: number;
  /** Steps down to its deepest cluster. */
  depth: number;
  /** Whether all its groups are of one level. */
  isOneLevel: boolean;
} & ({group: EncodedGroup} | {children: Branch[]});

function nodeOf(children: Branch[]): Branch {
  if (children.length === 1) return children[0];
  return {
    children,
    box: unionOfBoxes(children.map(({box}) => box)),
    sphere: enclosingSphere(children.map(({sphere}) => sphere)),
    error: Math.max(...children.map(({error}) => error)) * ROUNDING_MARGIN,
    level: Math.max(...children.map(({level}) => level)),
    depth: 1 + Math.max(...children.map(({depth}) => depth)),
    isOneLevel: children.every(({isOneLevel, level}) => isOneLevel && level === children[0].level)
  };
}

function* subtreesOf(sets: Branch[][]): Steps<Branch[]> {
  const subtrees: Branch[] = [];
  for (const leaves of sets) subtrees.push(yield* subtreeOf(leaves));
  return subtrees;
}

function* subtreeOf(leaves: Branch[]): Steps<Branch> {
  yield;
  if (leaves.length <= NODE_WIDTH) return nodeOf(leaves);
  let childCapacity = NODE_WIDTH;
  while (childCapacity * NODE_WIDTH < leaves.length) childCapacity *= NODE_WIDTH;
  return nodeOf(yield* subtreesOf(splitItems(leaves, ({box}) => sphereOfBox(box), childCapacity)));
}

/** Walked in order, the tree gives its groups from coarse to fine. `groups` ends with the top one. */
export function* buildHierarchy(groups: readonly EncodedGroup[]): Steps<Branch> {
  const levels: Branch[][] = [];
  for (const group of groups) {
    const {box, sphere, level} = group;
    // The root cluster's own test opens the top group. A second test could round the other way.
    const error = group === groups.at(-1) ? ALWAYS_REFINED : group.error;
    levels[level] ??= [];
    levels[level].push({group, box, sphere, error, level, depth: 1, isOneLevel: true});
  }

  // The coarse levels have shallow subtrees, so they are the ones to push down.
  const top = yield* subtreesOf(levels.filter(Boolean).reverse());
  for (let at = 0; top.length > NODE_WIDTH; at = at + 2 < top.length ? at + 1 : 0) {
    const merged = top.splice(at, Math.min(NODE_WIDTH, top.length - NODE_WIDTH + 1));
    top.splice(at, 0, nodeOf(merged));
  }
  return nodeOf(top);
}
