// The matrices of instances and of joints.

import {Matrix4, mat4} from '@math.gl/core';
import {compose, composeInto, type Pose, turnByAngles} from '../animation/choreography.ts';
import {displacementOf, motionsOf} from '../animation/motions.ts';
import type {NumberReader} from '../animation/tracks.ts';
import {type Path, SceneError} from '../errors.ts';
import {
  type DistributionEntry,
  type InstanceEntry,
  MOST_PLACEMENTS,
  type SurfaceEntry
} from '../format/description.ts';
import type {Numbers} from '../format/values.ts';

const PARTS = ['position', 'rotation', 'scale'] as const;
const AT_REST = {position: [0, 0, 0], rotation: [0, 0, 0], scale: [1, 1, 1]};

function slice(numbers: ArrayLike<number>, start: number, length: number): number[] {
  const part = [];
  for (let at = start; at < start + length; at++) part.push(numbers[at]);
  return part;
}

/** @param matrixAt May give the same array each time. */
function matricesOf(count: number, matrixAt: (index: number) => ArrayLike<number>): Float64Array {
  if (count > MOST_PLACEMENTS) throw new Error(`${count} placements are over ${MOST_PLACEMENTS}`);
  const matrices = new Float64Array(count * 16);
  for (let index = 0; index < count; index++) {
    const matrix = matrixAt(index);
    for (let at = 0; at < 16; at++) matrices[index * 16 + at] = matrix[at];
  }
  return matrices;
}

/** Each of `outer` times each of `inner`, with those of one outer matrix together. */
export function products(outer: ArrayLike<number>, inner: ArrayLike<number>): Float64Array {
  const innerCount = inner.length / 16;
  return matricesOf((outer.length / 16) * innerCount, index => {
    const left = slice(outer, Math.floor(index / innerCount) * 16, 16);
    return mat4.multiply(left, left, slice(inner, (index % innerCount) * 16, 16));
  });
}

function readMatrices(numbers: Numbers, read: NumberReader, path: Path) {
  const matrices = read(numbers, path);
  if (matrices.length % 16 === 0) return matrices;
  throw new SceneError(path, `it must be 16 numbers a matrix, not ${matrices.length}`);
}

/** The count of placements, and functions that give the position, rotation and scale of each. */
function readParts(entry: InstanceEntry, read: NumberReader, path: Path) {
  let count: number | undefined;
  const readers = PARTS.map(key => {
    const value = entry[key] ?? AT_REST[key];
    const numbers = typeof value === 'number' ? [value, value, value] : read(value, [...path, key]);
    const {length} = numbers;
    if (length === 3 || (length === 4 && key === 'rotation')) {
      const shared = slice(numbers, 0, length);
      return () => shared;
    }
    count ??= Math.floor(length / 3);
    if (length === count * 3)
      return (index: number) => [
        numbers[index * 3],
        numbers[index * 3 + 1],
        numbers[index * 3 + 2]
      ];
    const reason = `it must be 3 numbers, or 3 for each placement, not ${length}`;
    throw new SceneError([...path, key], reason);
  });
  return {count: count ?? 1, readers};
}

/** Where an instance's first placement is, for what follows it. */
export function positionOf(id: string, pose: Pose, read: NumberReader, path: Path): number[] {
  const entry = pose.instance(id, path);
  if (motionsOf(entry).some(motion => motion['@@type'] === 'follow')) {
    throw new SceneError(path, `it cannot follow "${id}", which follows another`);
  }
  const transforms = transformsOf(entry, pose, read, path);
  return transforms.length > 0 ? slice(transforms, 12, 3) : AT_REST.position;
}

function localTransformsOf(entry: InstanceEntry, pose: Pose, read: NumberReader, path: Path) {
  const displace = (position: number[]) =>
    displacementOf(entry, position, pose.time, id => positionOf(id, pose, read, path));
  const holder = pose.holderOf('instance', entry['@@id']);
  const key = entry.matrix ? 'matrix' : 'transform';
  const given = holder === undefined ? entry[key] : pose.worldFromNode(holder);
  if (given) {
    const matrices = readMatrices(given as Numbers, read, [...path, key]);
    if (motionsOf(entry).length === 0) return Float64Array.from(matrices);
    const {offset, turn, gain} = displace(slice(matrices, 12, 3));
    return products(
      compose(offset),
      products(matrices, compose(undefined, turn, [gain, gain, gain]))
    );
  }
  const {count, readers} = readParts(entry, read, path);
  const [positionAt, rotationAt, scaleAt] = readers;
  const matrix: number[] = [];
  if (motionsOf(entry).length === 0) {
    return matricesOf(count, at =>
      composeInto(matrix, positionAt(at), rotationAt(at), scaleAt(at))
    );
  }
  const {offset, turn, gain} = displace(positionAt(0));
  return matricesOf(count, index => {
    const position = positionAt(index).map((value, axis) => value + offset[axis]);
    const scale = scaleAt(index).map(value => value * gain);
    const rotation = rotationAt(index);
    if (rotation.length === 3) {
      return composeInto(
        matrix,
        position,
        rotation.map((angle, axis) => angle + turn[axis]),
        scale
      );
    }
    turnByAngles(composeInto(matrix, position, rotation, AT_REST.scale), turn);
    return mat4.scale(matrix, matrix, scale);
  });
}

/** @param entry As posed. */
export function transformsOf(entry: InstanceEntry, pose: Pose, read: NumberReader, path: Path) {
  const local = localTransformsOf(entry, pose, read, path);
  if (entry.parent === undefined) return local;
  return products(pose.worldFromNode(entry.parent, [...path, 'parent']), local);
}

/** From 0 to below 1, by the finaliser of MurmurHash3. Saved scenes depend on its exact values. */
function hash(seed: number, index: number): number {
  let bits = (Math.imul(seed, 0x9e3779b9) + index) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Evenly over a sphere, by Archimedes' theorem. */
export function starfieldTransforms({count, radius, seed = 0}: DistributionEntry): Float64Array {
  const matrix: number[] = [];
  return matricesOf(count, star => {
    const y = radius * (2 * hash(seed, 2 * star + 1) - 1);
    const angle = 2 * Math.PI * hash(seed, 2 * star + 2);
    const level = Math.sqrt(radius ** 2 - y ** 2);
    return mat4.fromTranslation(matrix, [level * Math.cos(angle), y, level * Math.sin(angle)]);
  });
}

export function jointMatricesOf(
  skin: NonNullable<SurfaceEntry['skin']>,
  pose: Pose,
  read: NumberReader,
  path: Path
): ArrayLike<number> {
  const {joints, node, inverseBindMatrices, jointMatrices} = skin;
  if (jointMatrices) return readMatrices(jointMatrices, read, [...path, 'jointMatrices']);
  if (!joints) throw new SceneError(path, 'it needs "joints" or "jointMatrices"');
  const bindPath = [...path, 'inverseBindMatrices'];
  const binds = inverseBindMatrices && readMatrices(inverseBindMatrices, read, bindPath);
  if (binds && binds.length !== joints.length * 16) {
    throw new SceneError(bindPath, `it must have a matrix for each of the ${joints.length} joints`);
  }
  const nodeFromWorld = new Matrix4();
  if (node !== undefined) nodeFromWorld.copy(pose.worldFromNode(node, [...path, 'node'])).invert();
  return matricesOf(joints.length, joint => {
    const worldFromJoint = pose.worldFromNode(joints[joint], [...path, 'joints', joint]);
    const matrix = nodeFromWorld.clone().multiplyRight(worldFromJoint);
    return binds ? matrix.multiplyRight(slice(binds, joint * 16, 16)) : matrix;
  });
}
