import type {Camera, Node, Root, Skin} from '@gltf-transform/core';
import type {InstancedMesh, Light, Visibility} from '@gltf-transform/extensions';
import {Matrix4} from '@math.gl/core';
import {localMatrix, type NodePoses} from '../animation/node-poses.ts';
import {memoize} from '../memoize.ts';
import type {ModelCamera, ModelLight, ModelNode, ModelSkin} from '../model.ts';
import {floatsOf} from './accessors.ts';

type View = ReturnType<NodePoses['viewOf']>;

/** Depth first, leaving out those that fail the test and all under them. */
function* descend(roots: Node[], test: (node: Node) => boolean = () => true): Generator<Node> {
  const pending = roots.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!test(node)) continue;
    yield node;
    for (const child of node.listChildren().toReversed()) pending.push(child);
  }
}

const parentless = (root: Root) => root.listNodes().filter(node => !node.getParentNode());

/** A stored matrix of scale 0, which hides a node, has no rotation to be split into. */
const isCollapsed = (node: Node) => !node.getMatrix().every(Number.isFinite);

/** Those of the default scene that are shown, parents first. */
export function visibleNodes(root: Root): Generator<Node> {
  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  const isVisible = (node: Node) =>
    node.getExtension<Visibility>('KHR_node_visibility')?.getVisible() !== false;
  return descend(
    scene?.listChildren() ?? parentless(root),
    node => isVisible(node) && !isCollapsed(node)
  );
}

/** One for each morph target of the node's mesh. */
function weightsOf(node: Node): number[] {
  const mesh = node.getMesh();
  const stored = node.getWeights().length > 0 ? node.getWeights() : (mesh?.getWeights() ?? []);
  const counts = mesh?.listPrimitives().map(primitive => primitive.listTargets().length) ?? [];
  const length = counts.reduce((most, count) => Math.max(most, count), 0);
  return Array.from({length}, (_, target) =>
    Number.isFinite(stored[target]) ? stored[target] : 0
  );
}

function convertSkin(skin: Skin, nodes: Map<Node, ModelNode>): ModelSkin {
  const accessor = skin.getInverseBindMatrices();
  const stored = accessor ? floatsOf(accessor) : [];
  const joints = skin.listJoints().map(joint => nodes.get(joint) as ModelNode);
  // Some exporters leave the bottom row unset.
  const inverseBindMatrices = Float64Array.from({length: joints.length * 16}, (_, at) =>
    at % 4 < 3 && Number.isFinite(stored[at]) ? stored[at] : Matrix4.IDENTITY[at % 16]
  );
  return {joints, inverseBindMatrices};
}

/** All of a file's nodes, parents first, since a joint need not be in the scene. */
export function readNodes(root: Root): Map<Node, ModelNode> {
  const nodes = new Map<Node, ModelNode>();
  for (const node of descend(parentless(root))) {
    const collapsed = {translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [0, 0, 0]};
    const translation = node.getTranslation();
    nodes.set(node, {
      name: node.getName(),
      parent: nodes.get(node.getParentNode() as Node),
      ...(isCollapsed(node)
        ? {...collapsed, ...(translation.every(Number.isFinite) && {translation})}
        : {translation, rotation: node.getRotation(), scale: node.getScale()}),
      weights: weightsOf(node)
    });
  }
  if (nodes.size < root.listNodes().length) throw new Error('a node is its own ancestor');
  const skinOf = memoize((skin: Skin) => convertSkin(skin, nodes));
  for (const [node, converted] of nodes) {
    const skin = node.getSkin();
    const hasJoints = node
      .getMesh()
      ?.listPrimitives()
      .some(each => each.getAttribute('JOINTS_0'));
    if (skin && hasJoints) converted.skin = skinOf(skin);
  }
  return nodes;
}

/** The transforms of a node's GPU instances in its own space, if it has any. */
export function offsetsOf(node: Node): Float64Array | undefined {
  const instancing = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  if (!instancing) return undefined;
  const attribute = (semantic: string, fallback: number[]) => {
    const accessor = instancing.getAttribute(semantic);
    const values = accessor ? floatsOf(accessor) : [];
    const size = fallback.length;
    return (index: number) =>
      fallback.map((value, component) => values[index * size + component] ?? value);
  };
  const translation = attribute('TRANSLATION', [0, 0, 0]);
  const rotation = attribute('ROTATION', [0, 0, 0, 1]);
  const scale = attribute('SCALE', [1, 1, 1]);
  const count = instancing.listAttributes()[0]?.getCount() ?? 0;
  const offsets = new Float64Array(count * 16);
  for (let index = 0; index < count; index++) {
    const pose = {translation: translation(index), rotation: rotation(index), scale: scale(index)};
    offsets.set(localMatrix(pose), index * 16);
  }
  return offsets;
}

/** The file's aspect ratio is left out, since it would stretch a frame of another shape. */
export function convertCamera(camera: Camera, name: string, view: View): ModelCamera {
  const common = {name, ...view, near: camera.getZNear()};
  if (camera.getType() === 'perspective') {
    // The library cannot tell an unset far plane from its own default, and depth needs none.
    return {subtype: 'perspective', parameters: {...common, fovy: camera.getYFov()}};
  }
  const height = 2 * Math.abs(camera.getYMag());
  return {subtype: 'orthographic', parameters: {...common, far: camera.getZFar(), height}};
}

/** Candela and lux pass as they are, so that radiance is in nits, as glTF's emission is. */
export function convertLight(light: Light, name: string, view: View): ModelLight {
  const {position, direction} = view;
  const common = {name, color: light.getColor()};
  const intensity = light.getIntensity();
  const subtype = light.getType();
  if (subtype === 'directional') {
    return {subtype, parameters: {...common, direction, irradiance: intensity}};
  }
  if (subtype === 'point') return {subtype, parameters: {...common, position, intensity}};
  const openingAngle = 2 * light.getOuterConeAngle();
  const falloffAngle = Math.max(light.getOuterConeAngle() - light.getInnerConeAngle(), 0);
  return {
    subtype,
    parameters: {...common, position, direction, intensity, openingAngle, falloffAngle}
  };
}
