// After Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting",
// 2018. Paths descend it at random, rays search it, and raster shading takes cuts through it.

import type {LightState} from '../../../device/index.ts';
import {Words} from '../../gpu/index.ts';
import {lowParts} from '../view/view-buffer.ts';
import {LIGHT_NODE} from './layouts.ts';
import {LightOrder} from './light-order.ts';

type Vector = readonly number[];

interface Cone {
  axis: Vector;
  angle: number;
}

interface Branch extends Cone {
  center: Vector;
  /** From the centre. */
  low: Vector;
  high: Vector;
  radius: number;
  variances: Vector;
  covariances: Vector;
  intensity: Vector;
  weight: number;
  /** The weight, integrated over all directions. */
  flux: number;
  isAlike: boolean;
  /** An index into the lights. */
  light: number;
  hasSurface: boolean;
}

const ALIKE_RADIANS = 0.02;
/** About how far a group of spots strays from its mean profile, as a share of its peak intensity. */
const UNEVEN_ERROR = 0.3;

// Spelled out, since all lights may move in every frame.
const minus = (a: Vector, b: Vector) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const plus = (a: Vector, b: Vector) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const times = (a: Vector, factor: number) => [a[0] * factor, a[1] * factor, a[2] * factor];
const mix = (a: Vector, b: Vector, share: number) => plus(a, times(minus(b, a), share));
const least = (a: Vector, b: Vector) => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.min(a[2], b[2])
];
const most = (a: Vector, b: Vector) => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.max(a[2], b[2])
];
const squares = (a: Vector) => [a[0] * a[0], a[1] * a[1], a[2] * a[2]];
const products = (a: Vector) => [a[1] * a[2], a[2] * a[0], a[0] * a[1]];
const lengthOf = (a: Vector) => Math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
const distance = (a: Vector, b: Vector) => lengthOf(minus(a, b));

export const brightnessOf = (color: Vector) => color[0] + color[1] + color[2];

function shineAlike(a: LightState, b: LightState): boolean {
  if (a.kind !== b.kind || a.kind === 'point') return a.kind === b.kind;
  const isTurned = distance(a.edge1, b.edge1) > ALIKE_RADIANS * lengthOf(a.edge1);
  if (a.distribution !== b.distribution || (a.distribution && isTurned)) return false;
  const angles = Math.abs(a.innerAngle - b.innerAngle) + Math.abs(a.outerAngle - b.outerAngle);
  return angles + distance(a.direction, b.direction) < ALIKE_RADIANS;
}

function leafOf(lights: readonly LightState[], light: number): Branch {
  const {kind, position, radius, edge1, edge2, emission, direction, outerAngle} = lights[light];
  const isQuad = kind === 'quad';
  const high = isQuad
    ? times(plus(edge1.map(Math.abs), edge2.map(Math.abs)), 0.5)
    : [radius, radius, radius];
  return {
    center: position,
    low: times(high, -1),
    high,
    radius: isQuad ? lengthOf(high) : radius,
    variances: [0, 0, 0],
    covariances: [0, 0, 0],
    axis: direction,
    angle: outerAngle,
    intensity: emission,
    weight: brightnessOf(emission),
    flux: brightnessOf(emission) * lights[light].solidAngle,
    isAlike: true,
    light,
    hasSurface: radius > 0
  };
}

function joinCones(a: Cone, b: Cone): Cone {
  const [wide, narrow] = a.angle >= b.angle ? [a, b] : [b, a];
  if (wide.angle >= Math.PI) return wide;
  const between = 2 * Math.asin(Math.min(distance(a.axis, b.axis) / 2, 1));
  if (between + narrow.angle <= wide.angle) return wide;
  const angle = (wide.angle + between + narrow.angle) / 2;
  if (angle >= Math.PI || between > Math.PI - 1e-6) return {axis: a.axis, angle: Math.PI};
  const turn = angle - wide.angle;
  const [ofWide, ofNarrow] = [between - turn, turn].map(part => Math.sin(part) / Math.sin(between));
  return {axis: plus(times(wide.axis, ofWide), times(narrow.axis, ofNarrow)), angle};
}

function join(a: Branch, b: Branch, lights: readonly LightState[]): Branch {
  const weight = a.weight + b.weight;
  const share = weight > 0 ? b.weight / weight : 0.5;
  const center = mix(a.center, b.center, share);
  const toA = minus(a.center, center);
  const toB = minus(b.center, center);
  const low = least(plus(toA, a.low), plus(toB, b.low));
  const high = most(plus(toA, a.high), plus(toB, b.high));
  const variances = mix(plus(a.variances, squares(toA)), plus(b.variances, squares(toB)), share);
  const variance = variances[0] + variances[1] + variances[2];
  // The brighter and more central of the children's lights stands for them both.
  const remoteA = variance + distance(lights[a.light].position, center) ** 2;
  const remoteB = variance + distance(lights[b.light].position, center) ** 2;
  const {axis, angle} = joinCones(a, b);
  return {
    center,
    low,
    high,
    radius: Math.min(
      Math.max(lengthOf(toA) + a.radius, lengthOf(toB) + b.radius),
      lengthOf(most(times(low, -1), high))
    ),
    variances,
    covariances: mix(plus(a.covariances, products(toA)), plus(b.covariances, products(toB)), share),
    axis,
    angle,
    intensity: plus(a.intensity, b.intensity),
    weight,
    flux: a.flux + b.flux,
    isAlike: a.isAlike && b.isAlike && shineAlike(lights[a.light], lights[b.light]),
    light: a.weight * remoteB >= b.weight * remoteA && a.weight > 0 ? a.light : b.light,
    hasSurface: a.hasSurface || b.hasSurface
  };
}

/** A node as it was packed. */
interface Node {
  branch: Branch;
  /** What it was made from: a light and its index, or two children. */
  parts: [LightState, number] | [Node, Node];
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

  #build(order: LightOrder, start: number, end: number): Node {
    const lights = this.#lights;
    const index = this.#end++;
    const known = this.#known[index];
    if (end - start === 1) {
      const light = order.members[start];
      this.leaves[light] = index;
      if (known?.parts[0] === lights[light] && known.parts[1] === light) return known;
      return this.#pack(index, {branch: leafOf(lights, light), parts: [lights[light], light]});
    }
    const middle = order.split(start, end);
    const below = this.#build(order, start, middle);
    const above = this.#build(order, middle, end);
    if (known?.parts[0] === below && known.parts[1] === above) return known;
    const branch = join(below.branch, above.branch, lights);
    return this.#pack(index, {branch, parts: [below, above]});
  }

  #pack(index: number, node: Node): Node {
    const {branch} = node;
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
    this.#known[index] = node;
    return node;
  }
}
