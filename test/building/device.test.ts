import {decodeCluster} from 'lumanari/clusters';
import {beforeEach, describe, expect, test, vi} from 'vitest';
import * as building from '../../src/building/build-clusters.ts';
import {buildStandIn} from '../../src/clusters/stand-in.ts';
import {checkStructure, cutAtLevel} from '../clusters/invariants.ts';
import {meshOf, soup, torus} from '../clusters/meshes.ts';
import {useDevice} from '../support/gpu.ts';
import {countWhere, frameOf, lookingAt, surfaceOf} from '../support/scenes.ts';

const SIDE = 64;
const large = torus(240, 110);
const signals = () => building.buildClusters.mock.calls.map(([, {signal}]) => signal);

beforeEach(() => {
  vi.spyOn(building, 'buildClusters');
});

describe("a device's builds", () => {
  const context = useDevice();

  /** Which pixels the last frame covered. `map` would finish the builds first. */
  async function coverageOf({texture}) {
    const {handle} = context.graphics;
    const bytesPerRow = 4 * SIDE;
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const buffer = handle.createBuffer({size: bytesPerRow * SIDE, usage});
    const encoder = handle.createCommandEncoder();
    encoder.copyTextureToBuffer({texture: texture.handle}, {buffer, bytesPerRow}, [SIDE, SIDE]);
    context.graphics.submit();
    handle.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const pixels = new Uint32Array(buffer.getMappedRange());
    return Array.from(pixels, pixel => pixel !== pixels[0]);
  }

  /** A frame whose programs have compiled, and a surface that it has not yet drawn. */
  async function sceneOf(mesh) {
    const {anari} = context;
    const world = anari.newWorld({surface: [surfaceOf(anari, torus(4, 3))]});
    const frame = frameOf(anari, world, lookingAt([0, -1.5, 3]), {ambientRadiance: 1}, [
      SIDE,
      SIDE
    ]);
    await frame.settle();
    const surface = surfaceOf(anari, mesh);
    const show = (...surfaces) => world.setParameters({surface: surfaces}).commitParameters();
    show(surface);
    const geometry = surface.getParameter('geometry');
    const positionsAt = (factor: number) => mesh.positions.map(value => value * factor);
    const move = (factor: number) =>
      geometry.setParameters({'vertex.position': positionsAt(factor)}).commitParameters();
    /** Each size has other triangles too, and so is another mesh. */
    const scale = (factor: number) => {
      geometry.setParameters({
        'primitive.index': mesh.indices.subarray(3 * Math.round(34 * Math.abs(factor - 1)))
      });
      move(factor);
    };
    return {frame, surface, show, move, scale};
  }

  test('a small mesh is final in its first frame', async () => {
    const {frame} = await sceneOf(torus(30, 20));
    expect(frame.render()).toMatchObject({pendingGeometryCount: 0, buildProgress: 1});
    expect(building.buildClusters).not.toHaveBeenCalled();
  });

  test('a large mesh has a stand-in of its shape in its first frame', async () => {
    const {frame} = await sceneOf(large);
    expect(frame.render()).toMatchObject({pendingGeometryCount: 1, buildProgress: 0});
    const first = await coverageOf(frame);
    await frame.settle();
    expect(frame.render()).toMatchObject({pendingGeometryCount: 0, buildProgress: 1});
    const last = await coverageOf(frame);
    const differing = countWhere(last, (isCovered, at) => isCovered !== first[at]);
    expect(differing / countWhere(last, Boolean)).toBeLessThan(0.15);
    expect(context.statuses).toEqual([]);
  });

  test('a re-committed geometry keeps its previous mesh until the next is built', async () => {
    const {frame, scale} = await sceneOf(large);
    await frame.settle();
    const before = await coverageOf(frame);
    scale(0.5);
    expect(frame.render().pendingGeometryCount).toBe(1);
    expect(await coverageOf(frame)).toEqual(before);
    await frame.settle();
    const after = await coverageOf(frame);
    expect(countWhere(after, Boolean)).toBeLessThan(countWhere(before, Boolean) / 2);
  });

  test('new positions show at once, on a stand-in too, and start no build', async () => {
    const {frame, move} = await sceneOf(large);
    frame.render();
    const before = countWhere(await coverageOf(frame), Boolean);
    move(0.5);
    frame.render();
    const after = countWhere(await coverageOf(frame), Boolean);
    expect(after / before).toBeGreaterThan(0.1);
    expect(after / before).toBeLessThan(0.5);
    await frame.settle();
    expect(countWhere(await coverageOf(frame), Boolean) / after).toBeCloseTo(1, 0);
    expect(signals().map(({aborted}) => aborted)).toEqual([false]);
  });

  test('a large mesh that first deforms is coarse until it is rigged, and is not built again', async () => {
    const {frame, move} = await sceneOf(large);
    await frame.settle();
    move(0.5);
    expect(frame.render().pendingGeometryCount).toBe(1);
    const first = await coverageOf(frame);
    await frame.settle();
    expect(frame.render().pendingGeometryCount).toBe(0);
    const last = await coverageOf(frame);
    const differing = countWhere(last, (isCovered, at) => isCovered !== first[at]);
    expect(differing / countWhere(last, Boolean)).toBeLessThan(0.05);
    expect(building.buildClusters).toHaveBeenCalledTimes(1);
  });

  test('a geometry that changes in every frame does not stay frozen', async () => {
    const {frame, scale} = await sceneOf(large);
    await frame.settle();
    const before = countWhere(await coverageOf(frame), Boolean);
    for (let step = 1; step <= 17; step++) {
      scale(1 - step / 34);
      frame.render();
    }
    const after = countWhere(await coverageOf(frame), Boolean);
    expect(after / before).toBeGreaterThan(0.1);
    expect(after / before).toBeLessThan(0.5);
  });

  test('a commit cancels the build of the mesh that it replaces, and no other', async () => {
    const {frame, scale} = await sceneOf(large);
    frame.render();
    scale(1);
    expect(signals()[0].aborted).toBe(false);
    scale(2);
    expect(signals()[0].aborted).toBe(true);
    await frame.settle();
    expect(signals().map(({aborted}) => aborted)).toEqual([true, false]);
    expect(context.statuses).toEqual([]);
  });

  test('a build is cancelled once nothing has waited for it for a while', async () => {
    const {frame, surface, show} = await sceneOf(large);
    vi.useFakeTimers({toFake: ['setTimeout', 'clearTimeout']});
    for (const surfaces of [[surface], [], [surface]]) {
      show(...surfaces);
      frame.render();
    }
    vi.runAllTimers();
    expect(signals().map(({aborted}) => aborted)).toEqual([false]);
    frame.destroy();
    vi.runAllTimers();
    expect(signals()[0].aborted).toBe(true);
  });

  test('destroying the device cancels its builds', async () => {
    const {frame} = await sceneOf(large);
    frame.render();
    context.anari.destroy();
    expect(signals()[0].aborted).toBe(true);
  });

  test('small meshes past what one frame may build go to workers', async () => {
    const {frame, show} = await sceneOf(torus(3, 3));
    show(...Array.from({length: 200}, () => surfaceOf(context.anari, torus(3, 3))));
    const {pendingGeometryCount} = frame.render();
    expect(pendingGeometryCount).toBeGreaterThan(0);
    expect(building.buildClusters).toHaveBeenCalledTimes(pendingGeometryCount);
    await frame.settle();
    expect(frame.render().pendingGeometryCount).toBe(0);
  });
});

describe('a stand-in', () => {
  const UNIT = {min: [0, 0, 0], max: [1, 1, 1]};

  test('reads no more of a larger mesh', () => {
    const readsOf = ({positions, indices}) => {
      let reads = 0;
      const get = (target, key) => {
        if (key !== 'length') reads++;
        return target[key];
      };
      buildStandIn(
        {positions, indices: new Proxy(indices, {get})},
        {min: [-2, -2, -2], max: [2, 2, 2]},
        16
      );
      return reads;
    };
    expect(readsOf(torus(600, 300))).toBeLessThan(1.05 * readsOf(torus(100, 50)));
  });

  test('spans large triangles and keeps their colour', () => {
    const square = meshOf([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0], [0, 1, 2, 0, 2, 3]);
    const mesh = buildStandIn({...square, colors: new Float32Array(16).fill(0.25)}, UNIT, 16);
    const clusters = cutAtLevel(mesh, 0).map(record => decodeCluster(mesh, record));
    expect(mesh.triangleCount).toBeGreaterThanOrEqual(2 * 16 * 16);
    expect(Math.max(...clusters.flatMap(({positions}) => [...positions]))).toBeGreaterThan(0.98);
    expect(clusters[0].colors[0]).toBeCloseTo(0.25, 2);
  });

  test('of a soup that fills its box stays small', () => {
    const mesh = buildStandIn(soup(20_000, 1), UNIT, 24);
    expect(mesh.triangleCount).toBeLessThanOrEqual(4096);
    checkStructure(mesh);
  });
});
