// What poses a mesh: joints and their weights, and morph targets and theirs.

import {equalContents, numericArray, type PlainNumbers, readNested} from '../array.ts';
import {describe, ParameterFault, parameterKind, type Values} from '../parameter.ts';
import {DIRECTION, type ElementFormat, readElements, TANGENT} from './attributes.ts';
import type {Shape} from './mesh.ts';

/** Offsets from a mesh's vertices, three numbers each. */
export interface MorphTargetInput {
  POSITION?: PlainNumbers;
  NORMAL?: PlainNumbers;
  TANGENT?: PlainNumbers;
}

/** The joints that move each vertex. Joint 0 stays still; the surface's matrices count from 1. */
export interface Skinning {
  /** Joints a vertex. */
  influences: number;
  joints: Uint32Array;
  /** Each vertex's add up to 1. */
  weights: Float32Array;
  /** The matrices that a skin must have. */
  jointCount: number;
}

export interface Morphing {
  /** The list as it was passed. */
  input: readonly MorphTargetInput[];
  targets: readonly Partial<Shape>[];
  weights: readonly number[];
}

/** Turns an array with an element a vertex of the list into one with an element a vertex of the mesh. */
export type Spread = <Numbers extends Float32Array | Uint32Array>(
  values: Numbers,
  size: number
) => Numbers;

const TARGET_KEYS = ['POSITION', 'NORMAL', 'TANGENT'];
const MOST_JOINTS = 65_536;

const targetList = parameterKind<readonly MorphTargetInput[], readonly MorphTargetInput[]>(
  'object[]',
  input => {
    const isTarget = (target: object) =>
      target &&
      typeof target === 'object' &&
      Object.keys(target).every(key => TARGET_KEYS.includes(key));
    if (Array.isArray(input) && input.every(isTarget)) return input;
    throw new ParameterFault(
      `must be a list of objects with the keys POSITION, NORMAL and TANGENT, not ${describe(input)}`
    );
  }
);

export const deformationParameters = {
  'vertex.joint': numericArray('integer')({
    description:
      "The joints that move each vertex, usually four, as indices into the surface's `skin`."
  }),
  'vertex.weight': numericArray('float')({
    description: "A weight for each of those joints. Each vertex's are scaled to add up to 1."
  }),
  morphTargets: targetList({
    description: 'Each has any of `POSITION`, `NORMAL` and `TANGENT`: three offsets a vertex.'
  }),
  morphWeights: numericArray('float')({description: 'A weight a morph target. Unset, 0.'})
};

export type DeformationValues = Partial<Values<typeof deformationParameters>>;

function checkInfluence(joint: number, weight: number, at: number): void {
  if (!(weight >= 0 && weight < Infinity)) {
    throw new ParameterFault(
      `must be finite and not negative, but element ${at} is ${weight}`,
      'vertex.weight'
    );
  }
  if (weight > 0 && !(Number.isInteger(joint) && joint >= 0 && joint < MOST_JOINTS)) {
    throw new ParameterFault(
      `must hold whole numbers from 0 to ${MOST_JOINTS - 1}, but element ${at} is ${joint}`,
      'vertex.joint'
    );
  }
}

export function readSkinning(
  {'vertex.joint': joint, 'vertex.weight': weight}: DeformationValues,
  vertexCount: number,
  spread: Spread,
  previous: Skinning | undefined
): Skinning | undefined {
  if ((!joint && !weight) || vertexCount === 0) return undefined;
  if (!joint) throw new ParameterFault('is required with "vertex.weight"', 'vertex.joint');
  if (!weight) throw new ParameterFault('is required with "vertex.joint"', 'vertex.weight');
  const {length} = joint.data;
  const influences = length / vertexCount;
  if (!Number.isInteger(influences) || influences === 0) {
    throw new ParameterFault(
      `must have as many joints for each of the ${vertexCount} vertices, but has ${length} in all`,
      'vertex.joint'
    );
  }
  if (weight.data.length !== length) {
    throw new ParameterFault(
      `must have ${length} numbers, as "vertex.joint" has, not ${weight.data.length}`,
      'vertex.weight'
    );
  }
  const joints = new Uint32Array(length);
  const weights = new Float32Array(length);
  let jointCount = 0;
  for (let first = 0; first < length; first += influences) {
    let total = 0;
    for (let at = first; at < first + influences; at++) {
      checkInfluence(joint.data[at], weight.data[at], at);
      total += weight.data[at];
    }
    if (total === 0) weights[first] = 1;
    for (let at = first; at < first + influences; at++) {
      if (weight.data[at] === 0) continue;
      joints[at] = joint.data[at] + 1;
      weights[at] = weight.data[at] / total;
      jointCount = Math.max(jointCount, joints[at]);
    }
  }
  const skinning = {
    influences,
    joints: spread(joints, influences),
    weights: spread(weights, influences),
    jointCount
  };
  const isSame =
    equalContents(previous?.joints, skinning.joints) &&
    equalContents(previous?.weights, skinning.weights);
  return isSame ? previous : skinning;
}

function readTarget(
  input: MorphTargetInput,
  index: number,
  count: number,
  spread: Spread,
  previous: Partial<Shape> = {}
): Partial<Shape> {
  const read = (
    key: keyof MorphTargetInput,
    format: ElementFormat,
    last: Shape['positions'] | undefined
  ) => {
    if (!input[key]) return undefined;
    const parameter = `morphTargets[${index}].${key}`;
    const counted = {count, elements: 'vertices', parameter};
    const {size, values} = readElements(readNested(input[key], parameter), format, counted);
    const offsets = spread(values, size);
    return last && equalContents(last, offsets) ? (last as Float32Array) : offsets;
  };
  return {
    positions: read('POSITION', DIRECTION, previous.positions),
    normals: read('NORMAL', DIRECTION, previous.normals),
    tangents: read('TANGENT', TANGENT, previous.tangents)
  };
}

export function haveSameArrays(a: Partial<Shape>, b: Partial<Shape>): boolean {
  return a.positions === b.positions && a.normals === b.normals && a.tangents === b.tangents;
}

/** @param previous Of the same vertices. */
export function readMorphing(
  {morphTargets: input = [], morphWeights}: DeformationValues,
  vertexCount: number,
  spread: Spread,
  previous: Morphing | undefined
): Morphing | undefined {
  const weights = morphWeights ? Array.from(morphWeights.data) : input.map(() => 0);
  if (
    weights.length !== input.length ||
    !weights.every(weight => Number.isFinite(Math.fround(weight)))
  ) {
    throw new ParameterFault(
      `must be a finite number for each of the ${input.length} morph targets, not ${describe(weights)}`,
      'morphWeights'
    );
  }
  if (input.length === 0) return undefined;
  const hasSameWeights = equalContents(previous?.weights, weights);
  // An animation's commits must not cost a pass over every target.
  if (previous?.input === input && previous.targets.length === input.length && !hasSameWeights)
    return {...previous, weights};
  const targets = input.map((target, index) =>
    readTarget(target, index, vertexCount, spread, previous?.targets[index])
  );
  const isSame =
    hasSameWeights &&
    previous?.input === input &&
    targets.every((target, index) => haveSameArrays(target, previous.targets[index]));
  return isSame ? previous : {input, targets, weights};
}
