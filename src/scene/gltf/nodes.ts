import {
  type Camera,
  MathUtils,
  type mat4,
  type Node,
  type vec3,
  type vec4
} from '@gltf-transform/core';
import type {InstancedMesh, Light, Visibility} from '@gltf-transform/extensions';
import {Matrix4} from '@math.gl/core';
import type {ModelCamera, ModelLight} from '../model.ts';
import {floatsOf} from './accessors.ts';

/** The visible nodes under `roots`, parents first, each with its matrix to world space. */
export function* visibleNodes(roots: Node[]): Generator<[Node, Matrix4]> {
  const pending = roots.map((node): [Node, Matrix4] => [node, new Matrix4()]).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, worldFromParent] = next;
    if (node.getExtension<Visibility>('KHR_node_visibility')?.getVisible() === false) continue;
    const worldFromNode = worldFromParent.clone().multiplyRight(node.getMatrix());
    // A stored matrix of scale 0, which hides a node, has no rotation to be split into.
    if (!worldFromNode.every(Number.isFinite)) continue;
    yield [node, worldFromNode];
    for (const child of node.listChildren().reverse()) pending.push([child, worldFromNode]);
  }
}

/** Where a node puts its mesh: once, or once for each of its GPU instances. */
export function* placementsOf(node: Node, worldFromNode: Matrix4): Generator<Matrix4> {
  const instancing = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  if (!instancing) return yield worldFromNode;
  const attribute = <Element extends number[]>(semantic: string, fallback: Element) => {
    const accessor = instancing.getAttribute(semantic);
    const values = accessor ? floatsOf(accessor) : [];
    const size = fallback.length;
    return (index: number) =>
      fallback.map((value, component) => values[index * size + component] ?? value) as Element;
  };
  const translation = attribute<vec3>('TRANSLATION', [0, 0, 0]);
  const rotation = attribute<vec4>('ROTATION', [0, 0, 0, 1]);
  const scale = attribute<vec3>('SCALE', [1, 1, 1]);
  const count = instancing.listAttributes()[0]?.getCount() ?? 0;
  const local = [...new Matrix4()] as mat4;
  for (let index = 0; index < count; index++) {
    MathUtils.compose(translation(index), rotation(index), scale(index), local);
    yield worldFromNode.clone().multiplyRight(local);
  }
}

/** Cameras and lights point along their -z. */
function poseOf(matrix: Matrix4) {
  return {
    position: [matrix[12], matrix[13], matrix[14]],
    direction: [-matrix[8], -matrix[9], -matrix[10]],
    up: [matrix[4], matrix[5], matrix[6]]
  };
}

/** The file's aspect ratio is left out, since it would stretch a frame of another shape. */
export function convertCamera(camera: Camera, name: string, worldFromNode: Matrix4): ModelCamera {
  const common = {name, ...poseOf(worldFromNode), near: camera.getZNear()};
  if (camera.getType() === 'perspective') {
    // The library cannot tell an unset far plane from its own default, and depth needs none.
    return {subtype: 'perspective', parameters: {...common, fovy: camera.getYFov()}};
  }
  const height = 2 * Math.abs(camera.getYMag());
  return {subtype: 'orthographic', parameters: {...common, far: camera.getZFar(), height}};
}

/** Candela and lux pass as they are, so that radiance is in nits, as glTF's emission is. */
export function convertLight(light: Light, name: string, worldFromNode: Matrix4): ModelLight {
  const {position, direction} = poseOf(worldFromNode);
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
