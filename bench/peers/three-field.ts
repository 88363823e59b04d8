import * as THREE from 'three/webgpu';
import type {Picture} from '../../examples/png.ts';
import {ALBEDO, SKY_RADIANCE} from '../../examples/scenes/field.ts';
import type {Timed} from '../harness/timing.ts';
import {
  aim,
  createRenderer,
  grey,
  type Mesh,
  newFieldCamera,
  newGeometry,
  newScene
} from './three-setup.ts';

export interface Peer extends Timed {
  name: string;
  readPicture(): Promise<Picture>;
  destroy(): void;
}

/** The field as one instanced draw of three.js's WebGPU renderer, on a device of its own. */
export async function createThreeField(
  mesh: Mesh,
  size: number,
  frameSize: readonly number[]
): Promise<Peer> {
  const {renderer, canvas, queue} = await createRenderer(frameSize);
  const material = new THREE.MeshLambertMaterial({color: grey(ALBEDO), flatShading: true});
  const scene = newScene(newGeometry(mesh), material, size);
  // three.js gives the sky's strength as irradiance.
  scene.add(new THREE.AmbientLight(grey(1), Math.PI * SKY_RADIANCE));
  scene.background = grey(SKY_RADIANCE);
  const camera = newFieldCamera(size, frameSize);

  return {
    name: `three.js r${THREE.REVISION}`,
    queue,
    moveCamera: viewpoint => aim(camera, viewpoint),
    render: () => renderer.render(scene, camera),
    readPicture: () => canvas.readPicture(),
    destroy: () => renderer.dispose()
  };
}
