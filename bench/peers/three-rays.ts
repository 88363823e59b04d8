import {globalId, storage, uniform} from 'three/tsl';
import * as THREE from 'three/webgpu';
import {MeshBVH, SAH} from 'three-mesh-bvh-latest';
import {
  BVHComputeData,
  ndcToCameraRay,
  rayIntersectionResultStruct,
  wgslTagFn
} from 'three-mesh-bvh-latest/webgpu';
import type {Timed, TimedStatistics} from '../harness/timing.ts';
import manifest from './package.json' with {type: 'json'};
import {
  aim,
  createRenderer,
  type Mesh,
  newFieldCamera,
  newGeometry,
  newScene
} from './three-setup.ts';

export interface RayPeer extends Timed<TimedStatistics> {
  name: string;
  buildSeconds: number;
  /** As the `depth` channel has them. */
  readDistances(): Promise<Float32Array>;
  destroy(): void;
}

const WORKGROUP_SIZE = [8, 8, 1];
/** The fastest to trace, of 1, 2, 5 and 10. */
const TRIANGLES_A_LEAF = 2;

/** A ray through each pixel's centre by three-mesh-bvh, which stores the distance and no more. */
export async function createThreeRays(
  mesh: Mesh,
  size: number,
  frameSize: readonly number[]
): Promise<RayPeer> {
  const [width, height] = frameSize;
  const {renderer, queue} = await createRenderer(frameSize);
  const geometry = newGeometry(mesh);
  const start = performance.now();
  const boundsTree = new MeshBVH(geometry, {strategy: SAH, targetLeafSize: TRIANGLES_A_LEAF});
  const buildSeconds = (performance.now() - start) / 1000;
  const scene = newScene(Object.assign(geometry, {boundsTree}), new THREE.Material(), size);
  scene.updateMatrixWorld();
  const hierarchy = new BVHComputeData(scene);
  await hierarchy.update();

  const camera = newFieldCamera(size, frameSize);
  camera.coordinateSystem = THREE.WebGPUCoordinateSystem;
  camera.updateProjectionMatrix();
  const distances = new THREE.StorageBufferAttribute(width * height, 1);
  const trace = wgslTagFn /* wgsl */`
    fn trace(thread: vec3u, worldFromCamera: mat4x4f, cameraFromClip: mat4x4f) -> void {
      let size = vec2u(${width}, ${height});
      if any(thread.xy >= size) {
        return;
      }
      let clip = ((vec2f(thread.xy) + 0.5) / vec2f(size) - 0.5) * vec2f(2.0, -2.0);
      let ray = ${ndcToCameraRay}(clip, worldFromCamera, cameraFromClip);
      var hit: ${rayIntersectionResultStruct};
      ${hierarchy.fns.raycastFirstHit}(ray, &hit);
      let fromCamera = hit.dist + distance(ray.origin, worldFromCamera[3].xyz);
      ${storage(distances, 'float')}[thread.y * size.x + thread.x] = select(0.0, fromCamera, hit.didHit);
    }
  ` as (parameters: object) => {computeKernel(size: number[]): THREE.ComputeNode};
  const kernel = trace({
    thread: globalId,
    worldFromCamera: uniform(camera.matrixWorld),
    cameraFromClip: uniform(camera.projectionMatrixInverse)
  }).computeKernel(WORKGROUP_SIZE);
  const workgroups = [width, height, 1].map((side, axis) => Math.ceil(side / WORKGROUP_SIZE[axis]));
  const timer = new THREE.GPUTimer(renderer);
  const render = () => renderer.compute(kernel, workgroups);

  return {
    name: `three-mesh-bvh ${manifest.dependencies['three-mesh-bvh-latest'].split('@')[1]}`,
    buildSeconds,
    queue,
    moveCamera: viewpoint => aim(camera, viewpoint),
    render,
    async readStatistics() {
      timer.begin();
      render();
      const timing = timer.end();
      // As its animation loop would, which is what reads the timer.
      renderer.updateFrame();
      return {gpuMilliseconds: (await timing)?.delta, stageMilliseconds: {}, drawnTriangleCount: 0};
    },
    readDistances: async () =>
      new Float32Array(await renderer.getArrayBufferAsync(distances)).map(each => each || Infinity),
    destroy() {
      hierarchy.dispose();
      renderer.dispose();
    }
  };
}
