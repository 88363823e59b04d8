// After Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting",
// 2018. Paths descend it at random, rays search it, and raster shading takes cuts through it.

import type {LightState} from '../../../device/index.ts';
import {Words} from '../../gpu/index.ts';
import {lowParts} from '../view/view-buffer.ts';
import {LIGHT_NODE} from './layouts.ts';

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

const vector = (along: (axis: number) => number): Vector => [along(0), along(1), along(2)];
const lengthOf = ([x, y, z]: Vector) => Math.sqrt(x * x + y * y + z * z);
const distance = (a: Vector, b: Vector) => lengthOf(vector(axis => a[axis] - b[axis]));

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
  const high = vector(axis =>
    isQuad ? (Math.abs(edge1[axis]) + Math.abs(edge2[axis])) / 2 : radius
  );
  return {
    center: position,
    low: vector(axis => -high[axis]),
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
  return {axis: vector(axis => ofWide * wide.axis[axis] + ofNarrow * narrow.axis[axis]), angle};
}

function join(a: Branch, b: Branch, lights: readonly LightState[]): Branch {
  const weight = a.weight + b.weight;
  const share = weight > 0 ? b.weight / weight : 0.5;
  const center = vector(axis => a.center[axis] + share * (b.center[axis] - a.center[axis]));
  const [toA, toB] = [a, b].map(child => vector(axis => child.center[axis] - center[axis]));
  const low = vector(axis => Math.min(toA[axis] + a.low[axis], toB[axis] + b.low[axis]));
  const high = vector(axis => Math.max(toA[axis] + a.high[axis], toB[axis] + b.high[axis]));
  const moment = (key: 'variances' | 'covariances', at: number, first: number, second: number) =>
    (1 - share) * (a[key][at] + toA[first] * toA[second]) +
    share * (b[key][at] + toB[first] * toB[second]);
  const variances = vector(at => moment('variances', at, at, at));
  const variance = variances[0] + variances[1] + variances[2];
  // Bright and central.
  const fitness = ({light, weight}: Branch) =>
    weight / (variance + distance(lights[light].position, center) ** 2 || 1);
  const {axis, angle} = joinCones(a, b);
  return {
    center,
    low,
    high,
    radius: Math.min(
      Math.max(lengthOf(toA) + a.radius, lengthOf(toB) + b.radius),
      lengthOf(vector(axis => Math.max(-low[axis], high[axis])))
    ),
    variances,
    covariances: vector(at => moment('covariances', at, (at + 1) % 3, (at + 2) % 3)),
    axis,
    angle,
    intensity: vector(channel => a.intensity[channel] + b.intensity[channel]),
    weight,
    flux: a.flux + b.flux,
    isAlike: a.isAlike && b.isAlike && shineAlike(lights[a.light], lights[b.light]),
    light: fitness(a) >= fitness(b) ? a.light : b.light,
    hasSurface: a.hasSurface || b.hasSurface
  };
}

/** Parts kinds of light; then halves the longest side of their box, or else their number. */
function split(lights: readonly LightState[], members: number[]): [number[], number[]] {
  const divide = (isFirst: (member: number) => boolean): [number[], number[]] => [
    members.filter(isFirst),
    members.filter(member => !isFirst(member))
  ];
  const isOfFirstKind = (member: number) => lights[member].kind === lights[members[0]].kind;
  if (!members.every(isOfFirstKind)) return divide(isOfFirstKind);

  let longest = {axis: 0, length: 0, middle: 0};
  for (let axis = 0; axis < 3; axis++) {
    let [low, high] = [Infinity, -Infinity];
    for (const member of members) {
      low = Math.min(low, lights[member].position[axis]);
      high = Math.max(high, lights[member].position[axis]);
    }
    if (high - low > longest.length) longest = {axis, length: high - low, middle: (low + high) / 2};
  }
  const halves = divide(member => lights[member].position[longest.axis] < longest.middle);
  if (halves.every(half => half.length > 0)) return halves;
  return [members.slice(0, members.length >> 1), members.slice(members.length >> 1)];
}

/** Packs a tree over the lights from `first` on, and gives the node that is each one's leaf. */
export function buildLightTree(lights: readonly LightState[], first: number) {
  const count = lights.length - first;
  const nodes = new Words(Math.max(2 * count - 1, 0) * LIGHT_NODE.words);
  const leaves = new Uint32Array(lights.length);
  let end = 0;

  function build(members: number[]): Branch {
    const index = end++;
    let branch: Branch;
    if (members.length === 1) {
      leaves[members[0]] = index;
      branch = leafOf(lights, members[0]);
    } else {
      const [below, above] = split(lights, members);
      branch = join(build(below), build(above), lights);
    }
    const {center, light, low, high, radius, variances, covariances, axis, intensity} = branch;
    const {kind, distribution} = lights[light];
    const coneCosine = Math.cos(branch.angle);
    LIGHT_NODE.write(nodes, index * LIGHT_NODE.words, {
      centerHigh: center,
      centerLow: lowParts(center),
      end,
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
      unevenness: Number(!branch.isAlike || kind === 'spot' || distribution !== undefined),
      variances,
      covariances
    });
    return branch;
  }

  if (count > 0) build(Array.from({length: count}, (_, index) => first + index));
  return {nodes: nodes.u32, leaves};
}
