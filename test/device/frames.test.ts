import {Texture} from '@luma.gl/core';
import {ANARIDevice} from 'lumanari';
import {createHeadlessDevice} from 'lumanari/node';
import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {frameOf, instanceOf, lookingAt, pixelOf, surfaceOf, worldOf} from '../support/scenes.ts';
import {cube, placed} from '../support/shapes.ts';

const context = useDevice({portable: true});
const VIEW = lookingAt([0, 0, 4]);

function cubeFrame() {
  const {anari} = context;
  return frameOf(anari, anari.newWorld({surface: surfaceOf(anari, cube())}), VIEW, {}, [3, 3]);
}

/** A runtime with the least that the contract asks for. */
function plainRuntime(log, hooks = {}) {
  return () => ({
    render() {
      log.push('render');
      return {surfaceCount: 0, instanceCount: 0, drawCount: 0, triangleCount: 0};
    },
    destroyFrame() {},
    destroy() {},
    ...hooks
  });
}

describe('while a frame settles', () => {
  test('at a new size, its last picture can still be read', async () => {
    const frame = cubeFrame();
    await frame.settle();
    const settling = frame.setParameter('size', [5, 5]).commitParameters().settle();
    expect((await frame.map('depth')).width).toBe(3);
    await settling;
    expect((await frame.map('depth')).width).toBe(5);
  });

  test.each([0, 1, 3])(
    'its renderer may change, after %i waits, and that one settles',
    async waits => {
      const {anari, graphics} = context;
      const log = [];
      anari.registerRenderer('other', plainRuntime(log, {settle: async () => log.push('settle')}));
      const frame = cubeFrame();
      await frame.settle();
      const settling = frame.settle();
      for (let wait = 0; wait < waits * 4; wait++) await null;
      frame.setParameter('renderer', anari.newRenderer('other')).commitParameters();
      await settling;
      graphics.submit();
      expect(log).toEqual(['settle', 'render']);
    }
  );

  test.each(['frame', 'device'])(
    'the %s may be destroyed, and the call then fails',
    async which => {
      const frame = cubeFrame();
      const calls = [frame.settle({frames: 20}), frame.map('color'), frame.pick(1, 1)];
      (which === 'frame' ? frame : context.anari).destroy();
      for (const {reason} of await Promise.allSettled(calls)) {
        expect(reason.message).toMatch(/is destroyed/);
      }
    }
  );
});

test('a read that has begun outlives its frame', async () => {
  const frame = cubeFrame();
  await frame.settle();
  const reads = Promise.all([frame.map('depth'), frame.pick(1, 1), frame.readStatistics()]);
  context.anari.destroy();
  const [depth, picked, statistics] = await reads;
  expect(depth.data[4]).toBeCloseTo(3);
  expect(picked.distance).toBeCloseTo(3);
  expect(statistics.triangleCount).toBe(12);
});

test('the graphics device may go first, which fails a read with that reason', async () => {
  const graphics = await createHeadlessDevice({portable: true});
  const anari = new ANARIDevice(graphics);
  const frame = frameOf(anari, anari.newWorld(), VIEW, {}, [3, 3]);
  frame.render();
  const read = frame.map('color');
  graphics.destroy();
  await expect(read).rejects.toThrow(/device is lost or destroyed/);
  anari.destroy();
});

test('a runtime that cannot pick is not made to render for it', async () => {
  const {anari} = context;
  const log = [];
  anari.registerRenderer('plain', plainRuntime(log));
  const frame = cubeFrame().setParameter('renderer', anari.newRenderer('plain')).commitParameters();
  expect([await frame.pick(1, 1), log]).toEqual([null, []]);
});

describe("a frame's own texture", () => {
  const framebufferOf = format => {
    const {graphics} = context;
    const texture = graphics.createTexture({width: 3, height: 3, format, usage: Texture.RENDER});
    return graphics.createFramebuffer({width: 3, height: 3, colorAttachments: [texture]});
  };

  test('is freed with it, although the application never submits again', async () => {
    const frame = cubeFrame();
    await frame.settle();
    const {texture} = frame;
    frame.destroy();
    expect(texture.destroyed).toBe(true);
  });

  test('is freed once it has a framebuffer, which must be able to hold colours', async () => {
    const frame = cubeFrame();
    await frame.settle();
    const {texture} = frame;
    frame.setParameter('framebuffer', framebufferOf('rgba8uint'));
    expect(() => frame.commitParameters()).toThrow(/"framebuffer" must have .* not rgba8uint/);
    await frame
      .setParameter('framebuffer', framebufferOf('rgba8unorm'))
      .commitParameters()
      .settle();
    expect(texture.destroyed).toBe(true);
    frame.getParameter('framebuffer').colorAttachments[0].texture.destroy();
    expect(() => frame.render()).toThrow(/texture is destroyed; set another/);
  });
});

describe('frames with different budgets', () => {
  const SMALL = 400_000 / 3;

  function twoFrames() {
    const {anari} = context;
    const geometry = anari.newGeometry('sphere', {segments: 160});
    const surface = anari.newSurface({geometry, material: anari.newMaterial('matte')});
    const world = anari.newWorld({surface});
    return [{}, {geometryBudgetBytes: SMALL}].map(budget =>
      frameOf(anari, world, VIEW, {lodLevel: 0, ...budget}, [32, 32])
    );
  }

  test('are each held to their own while they render alone', async () => {
    const [roomy, tight] = twoFrames();
    for (let turn = 0; turn < 2; turn++) {
      await roomy.settle();
      expect((await roomy.readStatistics()).geometryBytes).toBeGreaterThan(SMALL);
      await tight.settle();
      expect((await tight.readStatistics()).geometryBytes).toBeLessThanOrEqual(SMALL);
    }
  });

  test('do not evict what the other needs while they settle together or render in turn', async () => {
    const frames = twoFrames();
    await Promise.all(frames.map(frame => frame.settle()));
    const uploads = [];
    for (let turn = 0; turn < 4; turn++) {
      for (const frame of frames) uploads.push(frame.render().sceneUploadBytes);
      await frames[0].readStatistics();
    }
    expect(uploads.slice(4)).toEqual([0, 0, 0, 0]);
  });
});

test('a scene that has moved far away leaves no trace in the depth range', async () => {
  const {anari} = context;
  const far = 6.4e9;
  const layersAt = z => [0, 0.01, 0.005].map(offset => placed({at: [0, 0, z + offset]}));
  const instance = instanceOf(anari, surfaceOf(anari, cube()), layersAt(far));
  const frame = frameOf(anari, anari.newWorld({instance}), VIEW, {}, [3, 3]);
  await frame.settle();
  instance.setParameter('transform', layersAt(0).flat()).commitParameters();
  await frame.settle();
  expect(await frame.pick(1, 1)).toMatchObject({placementId: 1, distance: expect.closeTo(2.99)});
});

test.each([0.1, 0.3])('a highlight at roughness %f has its exact peak', async roughness => {
  const {anari} = context;
  const world = worldOf(anari, [], [anari.newLight('directional', {direction: [0, 0, -1]})]);
  const surface = surfaceOf(anari, cube());
  surface.setParameter('material', anari.newMaterial('physicallyBased', {roughness}));
  world.setParameter('surface', surface.commitParameters()).commitParameters();
  const [peak] = pixelOf(await frameOf(anari, world, VIEW, {}, [3, 3]).map('radiance'), 1, 1);
  expect(peak * 4 * Math.PI * roughness ** 4).toBeCloseTo(1, 2);
});
