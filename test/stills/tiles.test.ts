import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {change, countWhere, frameOf} from '../support/scenes.ts';
import {CAMERA, newStage, stitch} from './stage.ts';

const context = useDevice({portable: true});
const [width, height] = [70, 45];

function stageFrame(camera = {}, size = [width, height]) {
  const {anari} = context;
  return frameOf(anari, newStage(anari), {...CAMERA, ...camera}, {pixelError: 0}, size);
}

/** Rounding may put a pixel's centre on the other side of an edge. */
function expectSame(data, expected) {
  expect(new Set(expected).size).toBeGreaterThan(2);
  const differing = countWhere(data, (value, at) => Math.abs(value - expected[at]) > 1e-3);
  expect(differing / expected.length).toBeLessThan(0.002);
}

test.each([
  ['color', 'a perspective', {}],
  ['depth', 'an orthographic', {height: 3}],
  ['normal', 'a stretched', {aspect: 1}],
  ['instanceId', 'a cropped', {imageRegion: [0.2, 0.1, 0.7, 0.8]}]
])('tiles of %s make up the picture of %s camera', async (channel, _, camera) => {
  const whole = await stageFrame(camera).map(channel);
  const {data, tiles} = await stitch(stageFrame(camera, [5, 9]), {
    width,
    height,
    tileSize: 32,
    channel
  });
  expect(tiles.join(' ')).toBe('0,0,32,32 32,0,32,32 64,0,6,32 0,32,32,13 32,32,32,13 64,32,6,13');
  expectSame(data, whole.data);
});

test('tiles shrink to what the device allows', async () => {
  const limit = context.graphics.limits.maxTextureDimension2D;
  const {tiles} = await stitch(stageFrame(), {width: limit + 1, height: 1, tileSize: 1e9});
  const widths = tiles.map(tile => tile[2]);
  expect(widths.reduce((sum, each) => sum + each)).toBe(limit + 1);
  // A square tile of float RGBA fits one binding, and uses most of it.
  const share = (16 * widths[0] ** 2) / context.graphics.limits.maxStorageBufferBindingSize;
  expect(share).toBeLessThanOrEqual(1);
  expect(share).toBeGreaterThan(0.5);
});

test("the frame's own state stays, and its camera may move meanwhile", async () => {
  const frame = stageFrame();
  const before = await frame.map('color');
  const [{version, texture}, statistics] = [frame, await frame.readStatistics()];
  const shares = [];
  const onProgress = share => {
    shares.push(share);
    change(frame, 'camera', {position: [9, 9, 9]});
  };
  const {data} = await stitch(frame, {width, height, tileSize: 45, frames: 16, onProgress});
  expectSame(data, before.data);
  expect(shares).toEqual([22.5 / 70, 45 / 70, 57.5 / 70, 1]);
  expect(await frame.map('color')).toEqual(before);
  expect(frame.version).toBe(version);
  expect(frame.texture).toBe(texture);
  expect((await frame.readStatistics()).drawnTriangleCount).toBe(statistics.drawnTriangleCount);
});

test('an export that ends early frees its frames', async () => {
  const frame = stageFrame();
  const liveTextures = () =>
    context.graphics.statsManager.getStats('GPU Resource Counts').get('Textures Active').count;
  await frame.settle();
  const before = liveTextures();
  for await (const _ of frame.exportTiles({width, height, tileSize: 8})) {
    expect(liveTextures()).toBeGreaterThan(before);
    break;
  }
  expect(liveTextures()).toBe(before);

  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error('enough'));
  const options = {width, height, frames: 1e9, signal: controller.signal, onProgress};
  await expect(stitch(frame, options)).rejects.toThrow('enough');
  expect(liveTextures()).toBe(before);
});

test('an abort does not wait for builds and shaders', async () => {
  const {anari} = context;
  const controller = new AbortController();
  const settle = () => new Promise(() => controller.abort(new Error('enough')));
  anari.registerRenderer('stuck', () => ({settle, render() {}, destroyFrame() {}, destroy() {}}));
  const frame = stageFrame()
    .setParameter('renderer', anari.newRenderer('stuck'))
    .commitParameters();
  await expect(stitch(frame, {width, height, signal: controller.signal})).rejects.toThrow('enough');
});

test.each([
  [{width: 0}, '"width" must be a whole number above 0, not 0'],
  [{height: undefined}, '"height" must be a whole number'],
  [{tileSize: 1.5}, '"tileSize" must be a whole number'],
  [{channel: 'colour'}, 'has no channel "colour"']
])('%o is refused', async (options, message) => {
  await expect(stitch(stageFrame(), {width, height, ...options})).rejects.toThrow(message);
});
