// Posing on the CPU, and a runtime that only keeps the scene's tables, so that tests can read them.

import {Matrix4} from '@math.gl/core';
import {
  bind,
  Gpu,
  kernel,
  motionSource,
  poolBindings,
  readBuffer,
  SceneCache,
  sceneBindings
} from 'lumanari/runtime';
import {expect} from 'vitest';
import {castRays} from '../support/ray-cast.ts';
import {countWhere} from '../support/scenes.ts';
import {snappingSlackOf} from '../support/snapping.ts';

export const vertexOf = (positions, vertex) => [...positions.subarray(vertex * 3, vertex * 3 + 3)];

export function mapPoints(positions, move) {
  const count = positions.length / 3;
  return Float64Array.from(
    Array.from({length: count}, (_, at) => move(vertexOf(positions, at), at)).flat()
  );
}

/** Joint 0 to the left, 1 to the right, and a blend between. */
export function twoJoints({positions}) {
  const joints = [];
  const weights = [];
  for (let at = 0; at < positions.length; at += 3) {
    const share = Math.min(Math.max(positions[at] + 0.5, 0), 1);
    joints.push(0, 1, 0, 0);
    weights.push(1 - share, share, 0, 0);
  }
  return {'vertex.joint': Uint16Array.from(joints), 'vertex.weight': Float32Array.from(weights)};
}

export function skinned(positions, {'vertex.joint': joints, 'vertex.weight': weights}, matrices) {
  return mapPoints(positions, (point, vertex) => {
    const sum = [0, 0, 0];
    let total = 0;
    for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
      const moved = new Matrix4(matrices[joints[at]]).transformAsPoint(point);
      for (const axis of sum.keys()) sum[axis] += weights[at] * moved[axis];
      total += weights[at];
    }
    return sum.map(value => value / total);
  });
}

export function geometryOf(anari, {positions, indices, normals}, more = {}) {
  return anari.newGeometry('triangle', {
    'vertex.position': positions,
    'vertex.normal': normals,
    'primitive.index': indices,
    ...more
  });
}

export const commit = (object, parameters) => object.setParameters(parameters).commitParameters();

/** Renders one frame, with no settling, and compares its depths with a ray cast of `objects`. */
export async function expectToShow(frame, objects, camera, {misses = 0.01, tolerance = 1e-3} = {}) {
  frame.render();
  const {data, width, height} = await frame.map('depth');
  const truth = castRays(objects, camera, [width, height]).depth;
  const hits = countWhere(truth, Number.isFinite);
  const isOff = (depth, at) =>
    depth !== truth[at] && !(Math.abs(depth / truth[at] - 1) < tolerance);
  expect(hits).toBeGreaterThan(truth.length / 20);
  expect(countWhere(data, isOff) / hits).toBeLessThan(misses * (await snappingSlackOf(frame)));
}

const FIRST_CORNERS = /* wgsl */ `
@compute @workgroup_size(1)
fn firstCorners(@builtin(global_invocation_id) thread: vec3u) {
  let placement = placementAt(thread.x);
  let cluster = openCluster(pageAddress(surfaceAt(placement.surface).mesh, ROOT_PAGE));
  let corners = cornersOf(cluster, 0u);
  let local = vec3f(gridPosition(cluster, corners.x)) * cluster.record.step;
  results[thread.x * 2u] = vec4f(axesOf(placement) * local + placement.translationHigh, 0.0);
  results[thread.x * 2u + 1u] = vec4f(displacementOnTriangle(thread.x, cluster, corners, vec3f(1.0, 0.0, 0.0)), 0.0);
}`;

/** Registers the renderer `tables`. */
export function inspect(anari, geometryBudgetBytes = 1 << 26) {
  const inspector = {
    gpu: undefined,
    scenes: undefined,
    scene: undefined,
    geometryBudgetBytes,
    frameOf,
    pagesOf,
    firstCorners
  };
  anari.registerRenderer('tables', (graphics, services) => {
    const gpu = new Gpu(graphics, services);
    const scenes = new SceneCache(gpu, services.builds);
    Object.assign(inspector, {gpu, scenes});
    return {
      render(frame) {
        const {geometryBudgetBytes} = inspector;
        inspector.scene = scenes.beginFrame(frame, {
          geometryBudgetBytes,
          textureBudgetBytes: 1 << 20
        });
        return {
          ...inspector.scene.world.counts,
          drawCount: 0,
          pendingGeometryCount: inspector.scene.surfaces.pendingCount
        };
      },
      destroyFrame: frame => scenes.release(frame),
      destroy() {
        scenes.destroy();
        gpu.destroy();
      }
    };
  });

  function frameOf(world) {
    return anari.newFrame({
      world,
      camera: anari.newCamera('perspective'),
      renderer: anari.newRenderer('tables'),
      size: [1, 1]
    });
  }

  /** A slot's mesh as the GPU has it now. */
  async function pagesOf(slot = 0) {
    const {gpu, scenes, scene} = inspector;
    const pool = new Uint32Array(await readBuffer(gpu, scenes.streamer.pool.heap.buffer));
    const mesh = scene.surfaces.meshes[slot];
    const pages = mesh.clusters.pages.map(({length}, page) =>
      pool.slice(mesh.addressOf(page), mesh.addressOf(page) + length)
    );
    const step = new Float32Array(pages[0].buffer)[13];
    return {...mesh.clusters, pages, step, origin: scene.surfaces.originOf(slot)};
  }

  /** Renders, and gives a corner of each placement's root: where it is, and the way to where it was. */
  async function firstCorners(frame) {
    frame.render();
    const {gpu, scene} = inspector;
    const count = scene.world.layout.placementCount;
    const results = gpu.createBuffer('results', count * 32);
    const bindings = {...sceneBindings, ...poolBindings, results: bind.write('array<vec4f>')};
    const pass = gpu.encoder.beginComputePass();
    kernel(gpu, 'first corners', {bindings, source: [motionSource, FIRST_CORNERS]}).dispatch(
      pass,
      {...scene.resources, results},
      count
    );
    pass.end();
    const values = [...new Float32Array(await readBuffer(gpu, results))];
    results.destroy();
    return Array.from({length: count}, (_, at) => ({
      position: values.slice(at * 8, at * 8 + 3),
      displacement: values.slice(at * 8 + 4, at * 8 + 7)
    }));
  }
  return inspector;
}
