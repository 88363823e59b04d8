import * as THREE from 'three/webgpu';
import type {Picture} from '../../examples/png.ts';
import * as field from '../../examples/scenes/field.ts';
import type {Timed} from '../harness/timing.ts';
import {TextureCanvas} from './texture-canvas.ts';

interface Mesh {
  positions: ArrayLike<number>;
  indices: Uint32Array;
}

export interface Peer extends Timed {
  name: string;
  readPicture(): Promise<Picture>;
  destroy(): void;
}

function grey(value: number): THREE.Color {
  return new THREE.Color(value, value, value);
}

function newScene({positions, indices}: Mesh, size: number): THREE.Scene {
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(Float32Array.from(positions), 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
  const material = new THREE.MeshLambertMaterial({color: grey(field.ALBEDO), flatShading: true});
  const dragons = new THREE.InstancedMesh(geometry, material, size * size);
  dragons.instanceMatrix.set(field.fieldTransforms(size));

  const side = field.groundSide(size);
  const ground = new THREE.Mesh(
    new THREE.PlaneGeometry(side, side).rotateX(-Math.PI / 2),
    material
  );
  const sun = new THREE.DirectionalLight(grey(1), field.SUN.irradiance);
  sun.position.fromArray(field.SUN.direction).negate();
  // three.js gives the sky's strength as irradiance.
  const sky = new THREE.AmbientLight(grey(1), Math.PI * field.SKY_RADIANCE);
  const scene = new THREE.Scene().add(dragons, ground, sun, sky);
  scene.background = grey(field.SKY_RADIANCE);
  return scene;
}

/** The field as one instanced draw of three.js's WebGPU renderer, on a device of its own. */
export async function createThreeField(
  mesh: Mesh,
  size: number,
  [width, height]: readonly number[]
): Promise<Peer> {
  // three.js starts an animation loop, which has nothing to do here.
  Object.assign(globalThis, {self: {requestAnimationFrame() {}, cancelAnimationFrame() {}}});
  const canvas = new TextureCanvas([width, height]);
  const renderer = new THREE.WebGPURenderer({
    canvas: canvas as unknown as HTMLCanvasElement,
    powerPreference: 'high-performance'
  });
  await renderer.init();
  Reflect.deleteProperty(globalThis, 'self');
  const {device} = renderer.backend as unknown as {device: GPUDevice};
  const scene = newScene(mesh, size);
  const degrees = THREE.MathUtils.radToDeg(field.FOVY);
  const camera = new THREE.PerspectiveCamera(
    degrees,
    width / height,
    0.05,
    2 * field.groundSide(size)
  );

  return {
    name: `three.js r${THREE.REVISION}`,
    queue: device.queue,
    moveCamera({position, direction}) {
      camera.position.fromArray(position);
      camera.lookAt(new THREE.Vector3(...direction).add(camera.position));
    },
    render: () => renderer.render(scene, camera),
    readPicture: () => canvas.readPicture(),
    destroy: () => renderer.dispose()
  };
}
