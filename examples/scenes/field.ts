// A square field of objects on sunlit ground: the benchmark's scene, as plain numbers and as objects.

import type {ANARIDevice, ANARIGeometry, ANARIInstance, ANARIWorld} from 'lumanari';

export type Point = [number, number, number];

export interface Viewpoint {
  position: number[];
  direction: number[];
}

export interface Scene {
  world: ANARIWorld;
  viewpoint: Viewpoint;
}

export const SPACING = 1.2;
export const ALBEDO = 0.7;
export const SUN = {direction: [-1, -2, -1], irradiance: 3};
export const SKY_RADIANCE = 0.5;
export const FOVY = Math.PI / 3;
/** What the `objectId` channel reports for the ground. */
export const GROUND_ID = 1 << 30;

/** The renderer parameters that belong to the scene. */
export const SKY = {
  ambientRadiance: SKY_RADIANCE,
  background: [SKY_RADIANCE, SKY_RADIANCE, SKY_RADIANCE, 1]
};

export function groundSide(size: number): number {
  return SPACING * size + 4;
}

export function fieldViewpoint(size: number): Viewpoint {
  const [height, distance] = [0.6 + 0.03 * size, 0.6 * size + 0.8];
  return {position: [0, height, distance], direction: [0, 0.3 - height, -distance]};
}

/** `size` by `size` column-major matrices about the origin, each with its own turn about y. */
export function fieldTransforms(size: number): Float32Array {
  const transforms = new Float32Array(size * size * 16);
  const offset = (index: number) => (index - (size - 1) / 2) * SPACING;
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) {
      const [cos, sin] = [Math.cos(7 * i + 13 * j), Math.sin(7 * i + 13 * j)];
      const matrix = [cos, 0, -sin, 0, 0, 1, 0, 0, sin, 0, cos, 0, offset(i), 0, offset(j), 1];
      transforms.set(matrix, (i * size + j) * 16);
    }
  }
  return transforms;
}

export function newFieldMaterial(anari: ANARIDevice) {
  return anari.newMaterial('matte', {color: [ALBEDO, ALBEDO, ALBEDO]});
}

/** Puts the ground and the sun of a field of `size` by `size` around `instances`. */
export function newStage(anari: ANARIDevice, size: number, instances: ANARIInstance[]): Scene {
  const ground = anari.newSurface({
    geometry: anari.newGeometry('quad', {width: groundSide(size)}),
    material: newFieldMaterial(anari),
    id: GROUND_ID
  });
  const sun = anari.newLight('directional', SUN);
  return {
    world: anari.newWorld({surface: [ground], instance: instances, light: [sun]}),
    viewpoint: fieldViewpoint(size)
  };
}

/** `size` by `size` placements of one geometry. Fields that share it share its clusters. */
export function newField(anari: ANARIDevice, geometry: ANARIGeometry, size: number): Scene {
  const surface = anari.newSurface({geometry, material: newFieldMaterial(anari)});
  const group = anari.newGroup({surface: [surface]});
  return newStage(anari, size, [anari.newInstance({group, transform: fieldTransforms(size)})]);
}
