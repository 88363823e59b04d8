// Reads the joints and morph targets of a primitive, and poses it on the host for those who want
// a plain mesh.

import type {GLTF} from '@gltf-transform/core';
import {mat3, vec3} from '@math.gl/core';
import {COMPONENTS} from '../meshes/vertices.ts';
import type {DeformableMesh, ModelMesh, Warn} from '../model.ts';

/** Gives `size` numbers for each vertex that is used, unless the accessor is of another length. */
export type AttributeReader = (accessor: number, size: number) => Float32Array | undefined;

const MORPHED = {POSITION: 'positions', NORMAL: 'normals', TANGENT: 'tangents'} as const;
const JOINTS_A_SET = 4;

type Semantic = keyof typeof MORPHED;

export function readMorphTargets(
  {attributes, targets = []}: GLTF.IMeshPrimitive,
  read: AttributeReader,
  warn: Warn
) {
  return targets.map(target => {
    const offsets: Partial<Record<Semantic, Float32Array>> = {};
    for (const [semantic, accessor] of Object.entries(target)) {
      if (!Object.hasOwn(MORPHED, semantic)) {
        warn(`morph targets of ${semantic} are skipped`);
        continue;
      }
      const values = read(accessor, 3);
      if (!values)
        warn(`a morph target's ${semantic} is skipped: it must have one element a vertex`);
      else if (semantic in attributes) offsets[semantic as Semantic] = values;
    }
    return offsets;
  });
}

/** All sets of joints as one. A joint that the skin lacks has no weight. */
export function readInfluences(
  {attributes}: GLTF.IMeshPrimitive,
  read: AttributeReader,
  jointCount: number,
  warn: Warn
) {
  const sets = [];
  for (let set = 0; ; set++) {
    const [joints, weights] = ['JOINTS', 'WEIGHTS'].map(name =>
      read(attributes[`${name}_${set}`], JOINTS_A_SET)
    );
    if (!joints || !weights) break;
    sets.push([joints, weights]);
  }
  if (sets.length === 0) return {};
  const count = sets[0][0].length / JOINTS_A_SET;
  const size = sets.length * JOINTS_A_SET;
  const joints = new Uint32Array(count * size);
  const weights = new Float32Array(count * size);
  for (const [set, [setJoints, setWeights]] of sets.entries()) {
    for (let from = 0; from < setJoints.length; from++) {
      if (!(setWeights[from] > 0 && setWeights[from] < Infinity)) continue;
      if (!(setJoints[from] >= 0 && setJoints[from] < jointCount)) {
        warn('weights of joints that their skin does not have are skipped');
        continue;
      }
      const to =
        Math.floor(from / JOINTS_A_SET) * size + set * JOINTS_A_SET + (from % JOINTS_A_SET);
      joints[to] = setJoints[from];
      weights[to] = setWeights[from];
    }
  }
  return {joints, weights};
}

function morph(mesh: ModelMesh, {morphTargets = [], morphWeights = []}: DeformableMesh): ModelMesh {
  const morphed = {...mesh};
  for (const [index, target] of morphTargets.entries()) {
    const weight = morphWeights[index];
    for (const [semantic, offsets] of weight ? Object.entries(target) : []) {
      const name = MORPHED[semantic as Semantic];
      const size = COMPONENTS[name];
      morphed[name] = morphed[name]?.map((value, at) =>
        at % size < 3 ? value + weight * offsets[Math.floor(at / size) * 3 + (at % size)] : value
      ) as Float32Array;
    }
  }
  return morphed;
}

/** Linear blend skinning. */
function skin(
  mesh: ModelMesh,
  {joints, weights}: DeformableMesh,
  matrices: Float64Array
): ModelMesh {
  if (!joints || !weights) return mesh;
  const positions = mesh.positions.slice();
  const normals = mesh.normals?.slice();
  const tangents = mesh.tangents?.slice();
  const size = (joints.length / positions.length) * 3;
  const blended = new Float64Array(16);
  const linear = new Float64Array(9);
  const turn = (values: Float32Array, at: number) => {
    const direction = values.subarray(at, at + 3);
    vec3.normalize(direction, vec3.transformMat3(direction, direction, linear));
  };

  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    blended.fill(0);
    for (let at = vertex * size; at < (vertex + 1) * size; at++) {
      for (let element = 0; weights[at] > 0 && element < 16; element++) {
        blended[element] += weights[at] * matrices[joints[at] * 16 + element];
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
  return {...mesh, positions, normals, tangents};
}

/** A mesh that no longer deforms, in the pose of its morph weights and of these joints. */
export function frozen(deformable: DeformableMesh, jointMatrices?: Float64Array): ModelMesh {
  const {joints: _, weights: __, morphTargets, morphWeights, ...rest} = deformable;
  const morphed = morph(rest, deformable);
  return jointMatrices ? skin(morphed, deformable, jointMatrices) : morphed;
}
