import type {GLTF} from '@gltf-transform/core';
import {Matrix4, mat4, quat} from '@math.gl/core';
import {localMatrix} from '../animation/node-poses.ts';
import {memoize} from '../memoize.ts';
import type {ModelNode, ModelSkin, NodePose} from '../model.ts';
import type {Document} from './document.ts';
import {extensionOf} from './extensions.ts';

export interface Hierarchy {
  /** By index. */
  nodes: ModelNode[];
  /** All of them, since a joint need not be in the scene. */
  parentsFirst: ModelNode[];
  /** The indices of those that the default scene shows, parents first. */
  shown: number[];
}

type Transform = Omit<NodePose, 'weights'>;

export function instancingOf(node: GLTF.INode): Record<string, number> | undefined {
  const extension = extensionOf<Partial<GLTF.IMeshPrimitive>>(node, 'EXT_mesh_gpu_instancing');
  return extension && (extension.attributes ?? {});
}

export function targetCountOf({primitives = []}: GLTF.IMesh): number {
  return primitives.reduce((most, {targets}) => Math.max(most, targets?.length ?? 0), 0);
}

/** Undefined for a matrix of scale 0, which hides a node and has no rotation to be split into. */
function transformOf({matrix, translation, rotation, scale}: GLTF.INode): Transform | undefined {
  if (!matrix) {
    return {
      translation: translation || [0, 0, 0],
      rotation: rotation || [0, 0, 0, 1],
      scale: scale || [1, 1, 1]
    };
  }
  const lengths = mat4.getScaling([], matrix) as number[];
  if (lengths.includes(0)) return undefined;
  if (mat4.determinant(matrix) < 0) lengths[0] *= -1;
  const turn = [0, 1, 2, 4, 5, 6, 8, 9, 10].map(at => matrix[at] / lengths[at >> 2]);
  return {translation: matrix.slice(12, 15), rotation: quat.fromMat3([], turn), scale: lengths};
}

function convertSkin({accessors}: Document, skin: GLTF.ISkin, nodes: ModelNode[]): ModelSkin {
  const stored =
    skin.inverseBindMatrices === undefined ? [] : accessors.floatsOf(skin.inverseBindMatrices);
  const joints = skin.joints.map(joint => nodes[joint]);
  // Some exporters leave the bottom row unset.
  const inverseBindMatrices = new Float64Array(joints.length * 16).map((_, at) =>
    at % 4 < 3 && Number.isFinite(stored[at]) ? stored[at] : Matrix4.IDENTITY[at % 16]
  );
  return {joints, inverseBindMatrices};
}

/** Depth first and each once, leaving out those that fail the test and all under them. */
function descend(sources: GLTF.INode[], roots: number[], test: (index: number) => boolean) {
  const found: number[] = [];
  const isFound = new Uint8Array(sources.length);
  const pending = roots.toReversed();
  for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
    if (isFound[index] || !test(index)) continue;
    isFound[index] = 1;
    found.push(index);
    for (const child of sources[index].children?.toReversed() ?? []) pending.push(child);
  }
  return found;
}

/** Gives each node its first parent, and drops it from the children of any other. */
function link(sources: GLTF.INode[], nodes: ModelNode[]): void {
  for (const [index, source] of sources.entries()) {
    if (!source.children) continue;
    for (const child of source.children) nodes[child].parent ??= nodes[index];
    source.children = source.children.filter(child => nodes[child].parent === nodes[index]);
  }
}

export function readHierarchy(document: Document): Hierarchy {
  const {nodes: sources = [], meshes = [], skins = [], scenes = [], scene = 0} = document.json;
  const targetCounts = meshes.map(targetCountOf);
  const isHidden = new Uint8Array(sources.length);
  const nodes = sources.map((source, index): ModelNode => {
    const transform = transformOf(source);
    const {visible} = extensionOf<{visible?: boolean}>(source, 'KHR_node_visibility') ?? {};
    isHidden[index] = Number(!transform || visible === false);
    const {translation, rotation, scale} =
      transform ??
      (transformOf({translation: source.matrix?.slice(12, 15), scale: [0, 0, 0]}) as Transform);
    const {mesh = -1} = source;
    const stored = (source.weights?.length ? source.weights : meshes[mesh]?.weights) ?? [];
    const weights: number[] = [];
    for (let target = 0; target < targetCounts[mesh]; target++) {
      weights.push(Number.isFinite(stored[target]) ? stored[target] : 0);
    }
    return {name: source.name ?? '', parent: undefined, translation, rotation, scale, weights};
  });
  link(sources, nodes);

  const roots = [...nodes.keys()].filter(index => !nodes[index].parent);
  const parentsFirst = descend(sources, roots, () => true).map(index => nodes[index]);
  if (parentsFirst.length < nodes.length) throw new Error('a node is its own ancestor');

  const skinAt = memoize((index: number) => convertSkin(document, skins[index], nodes));
  const hasJoints = memoize((mesh: number) =>
    meshes[mesh].primitives?.some(({attributes}) => attributes?.JOINTS_0 !== undefined)
  );
  for (const [index, {skin, mesh}] of sources.entries()) {
    if (skin !== undefined && mesh !== undefined && hasJoints(mesh))
      nodes[index].skin = skinAt(skin);
  }
  const shownRoots = scenes[scene] ? (scenes[scene].nodes ?? []) : roots;
  return {nodes, parentsFirst, shown: descend(sources, shownRoots, index => !isHidden[index])};
}

/** The transforms of a node's GPU instances in its own space, if it has any. */
export function offsetsOf({accessors}: Document, node: GLTF.INode): Float64Array | undefined {
  const attributes = instancingOf(node);
  if (!attributes) return undefined;
  const attribute = (semantic: string, fallback: number[]) => {
    const values = semantic in attributes ? accessors.floatsOf(attributes[semantic]) : [];
    const size = fallback.length;
    return (index: number) =>
      fallback.map((value, component) => values[index * size + component] ?? value);
  };
  const translation = attribute('TRANSLATION', [0, 0, 0]);
  const rotation = attribute('ROTATION', [0, 0, 0, 1]);
  const scale = attribute('SCALE', [1, 1, 1]);
  const count = accessors.countOf(Object.values(attributes)[0]) ?? 0;
  const offsets = new Float64Array(count * 16);
  for (let index = 0; index < count; index++) {
    const pose = {translation: translation(index), rotation: rotation(index), scale: scale(index)};
    offsets.set(localMatrix(pose), index * 16);
  }
  return offsets;
}
