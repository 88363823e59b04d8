import type {GLTF} from '@gltf-transform/core';
import type {NodePoses} from '../animation/node-poses.ts';
import type {ModelCamera, ModelLight, ModelNode} from '../model.ts';
import {extensionOf} from './extensions.ts';

type View = ReturnType<NodePoses['viewOf']>;

interface PunctualLight {
  name?: string;
  type: ModelLight['subtype'];
  color?: number[];
  intensity?: number;
  spot?: {innerConeAngle?: number; outerConeAngle?: number};
}

const LIGHTS = 'KHR_lights_punctual';

/** The file's aspect ratio is left out, since it would stretch a frame of another shape. */
function convertCamera(camera: GLTF.ICamera, name: string, view: View): ModelCamera {
  if (camera.type === 'perspective') {
    // Depth needs no far plane.
    const {znear: near, yfov: fovy} = camera.perspective ?? {};
    return {subtype: 'perspective', parameters: {name, ...view, near, fovy}};
  }
  const {znear: near, zfar: far, ymag = 1} = camera.orthographic ?? {};
  const height = 2 * Math.abs(ymag);
  return {subtype: 'orthographic', parameters: {name, ...view, near, far, height}};
}

/** Candela and lux pass as they are, so that radiance is in nits, as glTF's emission is. */
function convertLight(light: PunctualLight, name: string, view: View): ModelLight {
  const {type: subtype, color = [1, 1, 1], intensity = 1, spot} = light;
  const {position, direction} = view;
  if (subtype === 'directional') {
    return {subtype, parameters: {name, color, direction, irradiance: intensity}};
  }
  if (subtype === 'point') return {subtype, parameters: {name, color, position, intensity}};
  const {innerConeAngle = 0, outerConeAngle = Math.PI / 4} = spot ?? {};
  const cone = {
    openingAngle: 2 * outerConeAngle,
    falloffAngle: Math.max(outerConeAngle - innerConeAngle, 0)
  };
  return {subtype, parameters: {name, color, position, direction, intensity, ...cone}};
}

/** Gives a node the light and the camera that the file puts on it. */
export function equip(node: ModelNode, source: GLTF.INode, json: GLTF.IGLTF, poses: NodePoses) {
  const camera = json.cameras?.[source.camera ?? -1];
  const {light: index = -1} = extensionOf<{light?: number}>(source, LIGHTS) ?? {};
  const light = extensionOf<{lights?: PunctualLight[]}>(json, LIGHTS)?.lights?.[index];
  if (camera) {
    node.camera = convertCamera(camera, node.name || (camera.name ?? ''), poses.viewOf(node));
  }
  if (light) node.light = convertLight(light, node.name || (light.name ?? ''), poses.viewOf(node));
}
