// The bounds of a geometry under its morph weights and a surface's skin.

import {isUsableCoordinate} from '../common/coordinates.ts';
import {
  type Bounds,
  boundsOrNull,
  emptyBounds,
  includeInterval,
  includeTransformed
} from './bounds.ts';
import type {Morphing, Skinning} from './geometry/deformation.ts';
import {boundsOfMesh, type GeometryState, type Shape} from './geometry/mesh.ts';
import {IDENTITY} from './matrices.ts';

export interface Skin {
  /** The identity, for joint 0, then the application's column-major matrices. */
  matrices: Float64Array;
}

/** Remembers the last result for each key, while its other inputs stay the same. */
function remembered<Key extends object, Other, Result>(
  compute: (key: Key, other: Other) => Result
) {
  const results = new WeakMap<Key, {other: Other; result: Result}>();
  return (key: Key, other: Other): Result => {
    let last = results.get(key);
    if (!last || last.other !== other) last = {other, result: compute(key, other)};
    results.set(key, last);
    return last.result;
  };
}

function includePoint(bounds: Bounds, positions: Shape['positions'], vertex: number): void {
  for (let axis = 0; axis < 3; axis++) {
    const value = positions[vertex * 3 + axis];
    if (isUsableCoordinate(value)) includeInterval(bounds, axis, value);
  }
}

const boundsOfOffsets = remembered((offsets: Shape['positions'], _: undefined) => {
  const bounds = emptyBounds();
  for (let vertex = 0; vertex < offsets.length / 3; vertex++) includePoint(bounds, offsets, vertex);
  return bounds;
});

/** For each joint, the box around the vertices that it moves. */
const jointBoxes = remembered(
  ({influences, joints, weights, jointCount}: Skinning, positions: Shape['positions']) => {
    const boxes = Array.from({length: jointCount + 1}, emptyBounds);
    for (let at = 0; at < joints.length; at++) {
      if (weights[at] > 0) includePoint(boxes[joints[at]], positions, Math.floor(at / influences));
    }
    return boxes;
  }
);

/** A new box that holds whatever the morph targets make of the points in `box`. */
export function morphedBounds(box: Bounds, morphing: Morphing | undefined): Bounds {
  const morphed: Bounds = {min: [...box.min], max: [...box.max]};
  for (const [index, weight] of morphing?.weights.entries() ?? []) {
    const offsets = morphing?.targets[index].positions;
    if (!offsets || weight === 0) continue;
    const {min, max} = boundsOfOffsets(offsets, undefined);
    for (let axis = 0; axis < 3; axis++) {
      morphed.min[axis] += weight * (weight > 0 ? min : max)[axis];
      morphed.max[axis] += weight * (weight > 0 ? max : min)[axis];
    }
  }
  return morphed;
}

/** Joints that a skin has no matrix for stay still. */
export function jointMatrix(skin: Skin | undefined, joint: number): ArrayLike<number> {
  const isGiven = skin && joint * 16 < skin.matrices.length;
  return isGiven ? skin.matrices.subarray(joint * 16, joint * 16 + 16) : IDENTITY;
}

const skinnedBounds = new WeakMap<Skin, {unskinned: Bounds; bounds: Bounds | null}>();

/**
 * Holds the posed surface, at a cost that follows its joints and not its vertices: a blend of points
 * lies in the box around them. It is the same object for as long as the pose is the same.
 */
export function posedBounds(geometry: GeometryState, skin: Skin | undefined): Bounds | null {
  const {bounds: unskinned, skinning, morphing, shape = geometry.mesh} = geometry;
  if (!unskinned || !skinning || !skin) return unskinned;
  const last = skinnedBounds.get(skin);
  if (last?.unskinned === unskinned) return last.bounds;
  const bounds = emptyBounds();
  for (const [joint, box] of jointBoxes(skinning, shape.positions).entries()) {
    if (boundsOrNull(box))
      includeTransformed(bounds, morphedBounds(box, morphing), jointMatrix(skin, joint), 0);
  }
  skinnedBounds.set(skin, {unskinned, bounds});
  return bounds;
}

function morphedPositions({mesh, shape = mesh, morphing}: GeometryState): Float64Array {
  const positions = new Float64Array(shape.positions);
  for (const [index, weight] of morphing?.weights.entries() ?? []) {
    const offsets = morphing?.targets[index].positions ?? [];
    for (let at = 0; weight !== 0 && at < offsets.length; at++)
      positions[at] += weight * offsets[at];
  }
  return positions;
}

function skinnedPositions(
  rest: Float64Array,
  {influences, joints, weights, jointCount}: Skinning,
  skin: Skin
) {
  const matrices = Array.from({length: jointCount + 1}, (_, joint) => jointMatrix(skin, joint));
  const positions = new Float64Array(rest.length);
  for (let at = 0; at < joints.length; at++) {
    const first = Math.floor(at / influences) * 3;
    const matrix = matrices[joints[at]];
    for (let row = 0; row < 3; row++) {
      let value = matrix[12 + row];
      for (let axis = 0; axis < 3; axis++) value += matrix[axis * 4 + row] * rest[first + axis];
      positions[first + row] += weights[at] * value;
    }
  }
  return positions;
}

const tightened = new WeakMap<Bounds, Bounds | null>();

/** The least box around the posed surface, from a pass over its vertices. */
export function tightBounds(geometry: GeometryState, skin?: Skin): Bounds | null {
  const {mesh, skinning, morphing} = geometry;
  const loose = posedBounds(geometry, skin);
  if (!loose || !(morphing || (skinning && skin))) return loose;
  if (!tightened.has(loose)) {
    const morphed = morphedPositions(geometry);
    const positions = skinning && skin ? skinnedPositions(morphed, skinning, skin) : morphed;
    tightened.set(loose, boundsOfMesh({positions, indices: mesh.indices}));
  }
  return tightened.get(loose) ?? null;
}
