import {Worker} from 'node:worker_threads';
import {ANARIDevice} from 'lumanari';
import {createHeadlessDevice} from 'lumanari/node';
import {bind, Gpu, kernel, specializedKernel} from 'lumanari/runtime';
import {afterAll, afterEach, beforeAll, expect, test, vi} from 'vitest';
import {frameDrawnBy, lookingAt, worldOf} from '../support/scenes.ts';
import {blob, placed} from '../support/shapes.ts';

// A device of their own, on which nothing is compiled yet.
let graphics;
beforeAll(async () => {
  graphics = await createHeadlessDevice({portable: true});
});
afterAll(() => graphics.destroy());
afterEach(() => vi.restoreAllMocks());

const main = (body: string) => `@compute @workgroup_size(1) fn main() {\n${body}\n}`;

test('a first settle leaves shaders and even a small mesh to other threads', async () => {
  const onTheSpot = ['createComputePipeline', 'createRenderPipeline'].map(name =>
    vi.spyOn(graphics.handle, name)
  );
  const post = vi.spyOn(Worker.prototype, 'postMessage');
  const anari = new ANARIDevice(graphics);
  const frame = frameDrawnBy(anari, 'debugNormals', {
    world: worldOf(anari, [{mesh: blob(16), transforms: [placed()]}]),
    camera: lookingAt([0, 0, 3]),
    size: [8, 8]
  });
  expect(await frame.settle()).toMatchObject({pendingGeometryCount: 0, drawCount: 1});
  for (const create of onTheSpot) expect(create).not.toHaveBeenCalled();
  expect(post.mock.calls.map(([message]) => message.name)).toContain('buildMeshes');
  anari.destroy();
});

test('variants share a pipeline unless a feature that they use differs', async () => {
  const create = vi.spyOn(graphics.handle, 'createComputePipelineAsync');
  const gpu = new Gpu(graphics, {});
  const variantOf = specializedKernel(gpu, 'marks', {
    bindings: {mark: bind.write('u32')},
    source: ['fn unused() -> bool { return OTHER; }', main('if MARKS { mark = 1u; }')]
  });
  for (const MARKS of [false, true]) for (const OTHER of [false, true]) variantOf({MARKS, OTHER});
  await gpu.compilePrograms();
  expect(create).toHaveBeenCalledTimes(2);
});

test('a shader that does not compile is named, and its line quoted', async () => {
  const gpu = new Gpu(graphics, {});
  kernel(gpu, 'faulty', {bindings: {}, source: main('let a = missing;')});
  graphics.handle.pushErrorScope('validation');
  await expect(gpu.compilePrograms()).rejects.toThrow(/"faulty".*missing.*`let a = missing;`/);
  await graphics.handle.popErrorScope();
});
