// Where a model's nodes are, and what follows from that for its meshes, lights and cameras.

import {Matrix4, mat4} from '@math.gl/core';
import type {Model, ModelNode, ModelPlacement, ModelSkin, NodePose} from '../model.ts';

const IDENTITY = [...Matrix4.IDENTITY];

/** A plain array, which is many times faster to make and to copy than a `Matrix4`. */
export function localMatrix({translation, rotation, scale}: Omit<NodePose, 'weights'>): number[] {
  return mat4.fromRotationTranslationScale([...IDENTITY], rotation, translation, scale);
}

export class NodePoses {
  readonly #children = new Map<ModelNode, ModelNode[]>();
  readonly #poses = new Map<ModelNode, NodePose>();
  readonly #matrices = new Map<ModelNode, number[]>();
  readonly #staged = new Set<ModelNode>();

  /** @param nodes Parents first. */
  constructor(nodes: readonly ModelNode[]) {
    for (const node of nodes) {
      const {parent} = node;
      if (parent && !this.#children.get(parent)?.push(node)) this.#children.set(parent, [node]);
      this.#place(node);
    }
  }

  poseOf(node: ModelNode): NodePose {
    return this.#poses.get(node) ?? node;
  }

  /** To world space, as of the last `update`. */
  matrixOf(node: ModelNode): number[] {
    return this.#matrices.get(node) as number[];
  }

  /** Gives a node a value, or with none its own again. False if it had that value already. */
  stage(node: ModelNode, path: keyof NodePose, value = node[path]): boolean {
    const {translation, rotation, scale, weights} = this.poseOf(node);
    const pose = {translation, rotation, scale, weights};
    if (value.every((number, at) => number === pose[path][at])) return false;
    this.#poses.set(node, {...pose, [path]: value});
    if (path !== 'weights') this.#staged.add(node);
    return true;
  }

  /** Moves the staged nodes and all under them, and lists those. */
  update(): Set<ModelNode> {
    const moved = this.#subtreesOf(this.#staged);
    this.#staged.clear();
    for (const node of moved) this.#place(node);
    return moved;
  }

  /** The given nodes and all under them, parents first. */
  #subtreesOf(nodes: ReadonlySet<ModelNode>): Set<ModelNode> {
    const all = new Set(nodes);
    for (const node of all) for (const child of this.#childrenOf(node)) all.add(child);
    const ordered = new Set([...nodes].filter(({parent}) => !parent || !all.has(parent)));
    for (const node of ordered) for (const child of this.#childrenOf(node)) ordered.add(child);
    return ordered;
  }

  /** From the mesh's space at rest to the world's, 16 numbers a joint. */
  jointMatrices({joints, inverseBindMatrices}: ModelSkin): Float64Array {
    const matrices = new Float64Array(inverseBindMatrices);
    for (const [index, joint] of joints.entries()) {
      const matrix = matrices.subarray(index * 16, index * 16 + 16);
      matrix.set(mat4.multiply([], this.matrixOf(joint), matrix));
    }
    return matrices;
  }

  /** Writes the transforms of a placement, or of each of its GPU instances, among its part's. */
  writeTransforms({node, first, offsets}: ModelPlacement, transforms: Float64Array): void {
    // Joints alone place a skinned mesh.
    const worldFromNode = node.skin ? IDENTITY : this.matrixOf(node);
    if (!offsets) transforms.set(worldFromNode, first * 16);
    for (let at = 0; offsets && at < offsets.length; at += 16) {
      const transform = transforms.subarray(first * 16 + at, first * 16 + at + 16);
      mat4.multiply(transform, worldFromNode, offsets.subarray(at, at + 16));
    }
  }

  /** Cameras and lights point along their -z. */
  viewOf(node: ModelNode) {
    const matrix = this.matrixOf(node);
    return {
      position: [matrix[12], matrix[13], matrix[14]],
      direction: [-matrix[8], -matrix[9], -matrix[10]],
      up: [matrix[4], matrix[5], matrix[6]]
    };
  }

  #childrenOf(node: ModelNode): ModelNode[] {
    return this.#children.get(node) ?? [];
  }

  #place(node: ModelNode): void {
    const matrix = localMatrix(this.poseOf(node));
    if (node.parent) mat4.multiply(matrix, this.matrixOf(node.parent), matrix);
    this.#matrices.set(node, matrix);
  }
}

/** The nodes that some clip moves, themselves or through an ancestor. */
export function movingNodes({nodes = [], clips = []}: Pick<Model, 'nodes' | 'clips'>) {
  const channels = clips.flatMap(clip => clip.channels).filter(({path}) => path !== 'weights');
  const moving = new Set(channels.map(({node}) => node));
  for (const node of nodes) if (node.parent && moving.has(node.parent)) moving.add(node);
  return moving;
}
