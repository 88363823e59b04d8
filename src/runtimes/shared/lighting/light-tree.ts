// After Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting",
// 2018. Paths descend it at random, rays search it, and raster shading takes cuts through it.

import type {LightState} from '../../../device/index.ts';
import {Words} from '../../gpu/index.ts';
import {lowParts} from '../view/view-buffer.ts';
import {LIGHT_NODE} from './layouts.ts';
import {LightBranch} from './light-branch.ts';
import {LightOrder} from './light-order.ts';

/** About how far a group of spots strays from its mean profile, as a share of its peak intensity. */
const UNEVEN_ERROR = 0.3;

/** A node as it was last packed. */
class Node extends LightBranch {
  /** What it was made from: a light or, after the first child, the index of the second. */
  source: LightState | number | undefined;
}

/**
 * The tree over a world's local lights. Each update gives the tree that a new one would, but joins
 * and packs only the nodes that differ from those that were at their places.
 */
export class LightTree {
  nodes = new Words(0);
  /** For each light, the node that is its leaf. */
  leaves = new Uint32Array(0);
  readonly #known: Node[] = [];
  #lights: readonly LightState[] = [];
  #end = 0;

  /** Takes the lights from `first` on. */
  update(lights: readonly LightState[], first: number): void {
    const count = lights.length - first;
    const nodeCount = Math.max(2 * count - 1, 0);
    this.nodes = this.nodes.resized(nodeCount * LIGHT_NODE.words);
    this.leaves = new Uint32Array(lights.length);
    this.#known.length = Math.min(this.#known.length, nodeCount);
    this.#lights = lights;
    this.#end = 0;
    if (count > 0) this.#build(new LightOrder(lights, first), 0, count);
  }

  /** Returns whether the node is another than was at its place. */
  #build(order: LightOrder, start: number, end: number): boolean {
    const lights = this.#lights;
    const index = this.#end++;
    this.#known[index] ??= new Node();
    const node = this.#known[index];
    if (end - start === 1) {
      const light = order.members[start];
      this.leaves[light] = index;
      if (node.source === lights[light] && node.light === light) return false;
      node.source = lights[light];
      node.setLeaf(lights, light);
    } else {
      const middle = order.split(start, end);
      const isFirstNew = this.#build(order, start, middle);
      const second = this.#end;
      const isSecondNew = this.#build(order, middle, end);
      if (!isFirstNew && !isSecondNew && node.source === second) return false;
      node.source = second;
      node.join(this.#known[index + 1], this.#known[second], lights);
    }
    this.#pack(index, node);
    return true;
  }

  #pack(index: number, branch: LightBranch): void {
    const {center, light, low, high, radius, variances, covariances, axis, intensity} = branch;
    const {kind, distribution} = this.#lights[light];
    const coneCosine = Math.cos(branch.angle);
    LIGHT_NODE.write(this.nodes, index * LIGHT_NODE.words, {
      centerHigh: center,
      centerLow: lowParts(center),
      end: this.#end,
      light,
      hasSurface: Number(branch.hasSurface),
      low,
      high,
      radius,
      meanProfile: branch.flux / (branch.weight * 2 * Math.PI * (1 - coneCosine)) || 0,
      axis,
      coneCosine,
      intensity,
      isAlike: Number(branch.isAlike),
      unevenness:
        !branch.isAlike || kind === 'spot' || distribution !== undefined ? UNEVEN_ERROR : 0,
      variances,
      covariances
    });
  }
}
