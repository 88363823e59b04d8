import * as THREE from 'three/webgpu';
import {WebGPUPathTracer} from 'three-gpu-pathtracer/webgpu';
import {ALBEDO, SKY_RADIANCE} from '../../examples/scenes/field.ts';
import type {Interior} from '../harness/interiors.ts';
import manifest from './package.json' with {type: 'json'};
import type {Peer} from './three-field.ts';
import {loadLitModel} from './three-model.ts';
import {
  createRenderer,
  grey,
  type Mesh,
  newCamera,
  newFieldCamera,
  newGeometry,
  newScene
} from './three-setup.ts';

export interface PathPeer extends Omit<Peer, 'moveCamera'> {
  /** Keeps the geometry's BVH and the compiled shaders that it can. */
  showField(size: number): void;
  showInterior(path: string, interior: Interior): Promise<void>;
  /** The mean of its per-pixel counters. One `render` is a step of every path, and no sample. */
  readSampleCount(): Promise<number>;
}

function newSky(): THREE.Texture {
  const [width, height] = [16, 8];
  const texels = new Float32Array(width * height * 4).map((_, at) =>
    at % 4 === 3 ? 1 : SKY_RADIANCE
  );
  const sky = new THREE.DataTexture(texels, width, height, THREE.RGBAFormat, THREE.FloatType);
  sky.mapping = THREE.EquirectangularReflectionMapping;
  sky.needsUpdate = true;
  return sky;
}

/** three-gpu-pathtracer at its fastest: wavefront, with a whole frame of paths and no preview. */
export async function createThreePaths(
  mesh: Mesh,
  {bounces, exposure}: {bounces: number; exposure: number},
  frameSize: readonly number[]
): Promise<PathPeer> {
  const {renderer, canvas, queue} = await createRenderer(frameSize);
  renderer.toneMapping = THREE.LinearToneMapping;
  renderer.toneMappingExposure = exposure;
  const geometry = newGeometry(mesh);
  const sky = newSky();
  const material = new THREE.MeshPhysicalMaterial({
    color: grey(ALBEDO),
    specularIntensity: 0,
    flatShading: true,
    side: THREE.DoubleSide
  });
  const tracer = Object.assign(new WebGPUPathTracer(renderer), {
    // It counts the camera's ray.
    maxBounces: bounces + 1,
    frameBudget: frameSize[0] * frameSize[1],
    adaptiveFrameBudget: false,
    dynamicLowRes: false,
    renderDelay: 0,
    fadeDuration: 0,
    minSamples: 0,
    // It presents with a fragment shader, which is no part of what is compared.
    renderToCanvas: false
  });
  const show = (scene: THREE.Scene, camera: THREE.Camera) =>
    tracer.setScene(Object.assign(scene, {environment: sky, background: sky}), camera);

  return {
    name: `three-gpu-pathtracer ${manifest.dependencies['three-gpu-pathtracer']}`,
    queue,
    showField: size => show(newScene(geometry, material, size), newFieldCamera(size, frameSize)),
    async showInterior(path, {lighting, viewpoint}) {
      const scene = await loadLitModel(path, lighting);
      const across = new THREE.Box3().setFromObject(scene).getSize(new THREE.Vector3()).length();
      // Its rays are aimed through the near plane, which floats cannot resolve if that is very close.
      show(scene, newCamera(viewpoint, [across / 100, across], frameSize));
    },
    render: () => tracer.renderSample(),
    async readSampleCount() {
      // The first may be a count that it had started by itself, some frames ago.
      await tracer.getSampleCountsAsync();
      return (await tracer.getSampleCountsAsync()).avg;
    },
    readPicture() {
      tracer.renderToCanvas = true;
      tracer.renderSample();
      tracer.renderToCanvas = false;
      return canvas.readPicture();
    },
    destroy() {
      tracer.dispose();
      renderer.dispose();
    }
  };
}
