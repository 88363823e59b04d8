// The field, a renderer and a camera in three.js, for the peers that build on it.

import * as THREE from 'three/webgpu';
import * as field from '../../examples/scenes/field.ts';
import {TextureCanvas} from './texture-canvas.ts';

export interface Mesh {
  positions: ArrayLike<number>;
  indices: Uint32Array;
}

export function grey(value: number): THREE.Color {
  return new THREE.Color(value, value, value);
}

/** A copy, since building a BVH reorders the triangles. */
export function newGeometry({positions, indices}: Mesh): THREE.BufferGeometry {
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(Float32Array.from(positions), 3))
    .setIndex(new THREE.BufferAttribute(indices.slice(), 1));
}

export function newSun({
  direction,
  irradiance
}: {
  direction: readonly number[];
  irradiance: number;
}) {
  const sun = new THREE.DirectionalLight(grey(1), irradiance);
  sun.position.fromArray(direction).negate();
  return sun;
}

/** The field's objects, ground and sun. The sky is left to each peer. */
export function newScene(
  geometry: THREE.BufferGeometry,
  material: THREE.Material,
  size: number
): THREE.Scene {
  const dragons = new THREE.InstancedMesh(geometry, material, size * size);
  dragons.instanceMatrix.set(field.fieldTransforms(size));
  const side = field.groundSide(size);
  const ground = new THREE.Mesh(
    new THREE.PlaneGeometry(side, side).rotateX(-Math.PI / 2),
    material
  );
  return new THREE.Scene().add(dragons, ground, newSun(field.SUN));
}

export function newCamera(
  viewpoint: field.Viewpoint,
  [near, far]: readonly number[],
  [width, height]: readonly number[]
) {
  const degrees = THREE.MathUtils.radToDeg(field.FOVY);
  const camera = new THREE.PerspectiveCamera(degrees, width / height, near, far);
  aim(camera, viewpoint);
  return camera;
}

export function newFieldCamera(size: number, frameSize: readonly number[]) {
  return newCamera(field.fieldViewpoint(size), [0.05, 2 * field.groundSide(size)], frameSize);
}

export function aim(camera: THREE.Camera, {position, direction}: field.Viewpoint): void {
  camera.position.fromArray(position);
  camera.lookAt(new THREE.Vector3(...direction).add(camera.position));
  camera.updateMatrixWorld();
}

/** On a device of its own, which may have buffers as large as ours. */
export async function createRenderer(frameSize: readonly number[]) {
  const powerPreference = 'high-performance';
  const {limits} = (await navigator.gpu.requestAdapter({powerPreference})) as GPUAdapter;
  const {maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage} = limits;
  // three.js starts an animation loop, which has nothing to do here.
  Object.assign(globalThis, {self: {requestAnimationFrame() {}, cancelAnimationFrame() {}}});
  const canvas = new TextureCanvas(frameSize);
  const renderer = new THREE.WebGPURenderer({
    canvas: canvas as unknown as HTMLCanvasElement,
    powerPreference,
    requiredLimits: {maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage}
  });
  await renderer.init();
  Reflect.deleteProperty(globalThis, 'self');
  const {device} = renderer.backend as unknown as {device: GPUDevice};
  return {renderer, canvas, queue: device.queue};
}
