// Skins and morph targets, frozen as the file has them before any animation plays.

import type {Node, Primitive, Skin} from '@gltf-transform/core';
import {Matrix4, mat3, vec3} from '@math.gl/core';
import {COMPONENTS, type Vertices} from '../meshes/vertices.ts';
import {floatsOf} from './accessors.ts';

export interface Pose {
  /** Of the morph targets. */
  weights: number[];
  /** From the mesh's space to the world's, for each joint. */
  joints?: Matrix4[];
}

const MORPHED = {positions: 'POSITION', normals: 'NORMAL', tangents: 'TANGENT'} as const;

export function jointMatrices(of: Skin): Matrix4[] {
  const accessor = of.getInverseBindMatrices();
  const inverseBinds = accessor ? floatsOf(accessor) : [];
  return of.listJoints().map((joint: Node, index) => {
    const matrix = new Matrix4(joint.getWorldMatrix());
    const inverseBind = inverseBinds.slice(index * 16, index * 16 + 16);
    return inverseBind.length === 16 ? matrix.multiplyRight(inverseBind) : matrix;
  });
}

export function morph(vertices: Vertices, primitive: Primitive, weights: number[]): Vertices {
  const morphed = {...vertices};
  for (const name of Object.keys(MORPHED) as (keyof typeof MORPHED)[]) {
    const size = COMPONENTS[name];
    for (const [index, target] of primitive.listTargets().entries()) {
      const accessor = target.getAttribute(MORPHED[name]);
      if (!accessor || !weights[index]) continue;
      const offsets = floatsOf(accessor, 3);
      morphed[name] = morphed[name]?.map((value, at) => {
        const offset = at % size < 3 ? offsets[Math.floor(at / size) * 3 + (at % size)] : 0;
        return value + weights[index] * (offset ?? 0);
      }) as Float32Array;
    }
  }
  return morphed;
}

function influencesOf(primitive: Primitive): {joints: Float32Array; weights: Float32Array}[] {
  const sets = [];
  for (let set = 0; ; set++) {
    const joints = primitive.getAttribute(`JOINTS_${set}`);
    const weights = primitive.getAttribute(`WEIGHTS_${set}`);
    if (!joints || !weights) return sets;
    sets.push({joints: floatsOf(joints, 4), weights: floatsOf(weights, 4)});
  }
}

/** Linear blend skinning, into world space. */
export function skin(vertices: Vertices, primitive: Primitive, matrices: Matrix4[]): Vertices {
  const influences = influencesOf(primitive);
  const positions = vertices.positions.slice();
  const normals = vertices.normals?.slice();
  const tangents = vertices.tangents?.slice();
  const blended = new Float64Array(16);
  const linear = new Float64Array(9);
  const turn = (values: Float32Array, at: number) => {
    const direction = values.subarray(at, at + 3);
    vec3.normalize(direction, vec3.transformMat3(direction, direction, linear));
  };

  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    blended.fill(0);
    for (const {joints, weights} of influences) {
      for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
        const matrix = matrices[joints[at]];
        for (let element = 0; matrix && weights[at] > 0 && element < 16; element++) {
          blended[element] += weights[at] * matrix[element];
        }
      }
    }
    // This is the sum of the weights, which the division by w makes 1.
    if (blended[15] === 0) continue;
    const position = positions.subarray(vertex * 3, vertex * 3 + 3);
    vec3.transformMat4(position, position, blended);
    mat3.fromMat4(linear, blended);
    if (tangents) turn(tangents, vertex * 4);
    mat3.normalFromMat4(linear, blended);
    if (normals) turn(normals, vertex * 3);
  }
  return {...vertices, positions, normals, tangents};
}
