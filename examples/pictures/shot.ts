import {Matrix4, Vector3} from '@math.gl/core';
import type {
  ANARICamera,
  ANARIDevice,
  ANARIGeometry,
  ANARIInstance,
  ANARIWorld,
  CameraParameters,
  MaterialParameters
} from 'lumanari';

/** All that one picture needs but its renderer's subtype and its size. */
export interface Shot {
  world: ANARIWorld;
  camera: ANARICamera;
  renderer: Record<string, unknown>;
  frames: number;
  /** On the picture's right, the world's first placements are shown in a debug view. */
  debug?: {view: string; placementCount: number};
}

export function pose(position: number[], scale: number | number[] = 1, turn = 0): number[] {
  return [...new Matrix4().translate(position).rotateY(turn).scale(scale)];
}

/** Places a geometry in a material, which is no metal unless it says so. */
export function place(
  anari: ANARIDevice,
  geometry: ANARIGeometry,
  finish: MaterialParameters<'physicallyBased'>,
  transform: number[] | Float32Array
): ANARIInstance {
  const material = anari.newMaterial('physicallyBased', {metallic: 0, ...finish});
  const group = anari.newGroup({surface: [anari.newSurface({geometry, material})]});
  return anari.newInstance({group, transform});
}

/** Focused on its target. */
export function aimed(
  anari: ANARIDevice,
  position: number[],
  target: number[],
  lens: CameraParameters<'perspective'>
): ANARICamera {
  const direction = new Vector3(target).subtract(position);
  return anari.newCamera('perspective', {
    position,
    direction,
    focusDistance: direction.len(),
    ...lens
  });
}
