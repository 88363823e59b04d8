import {setImmediate} from 'node:timers/promises';
import {getHeapCodeStatistics, setFlagsFromString} from 'node:v8';
import {runInNewContext} from 'node:vm';
import {ANARIDevice} from 'lumanari';
import {expect, test, vi} from 'vitest';
import {useAuditedDevice} from '../../reliability/life/audited-device.ts';
import {RandomScene} from '../../reliability/life/random-scene.ts';
import {FRONT, newFrame, newStage, SIZE} from '../../reliability/life/stage.ts';
import {givenRuntime} from './runtime.ts';

const FRAME_COUNT = 5000;
const FRAMES_PER_READING = 500;
/** Until then, pools are still finding their sizes. */
const WARM_UP_READINGS = 4;
const FRAMES_IN_FLIGHT = 4;
/** A second frame comes and goes at this interval. */
const VISIT_FRAMES = 100;
/** Shadow maps cost a software driver several times the rest, so only so many frames before a reading have them. */
const SHADOWED_FRAMES = 40;
/** Over the 3,000 frames that follow the warm-up: 100 bytes a frame. */
const HEAP_ALLOWANCE = 3e5;

const runtime = givenRuntime();
const context = useAuditedDevice();
setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc');

async function collectGarbage(): Promise<void> {
  // What finalisers let go is collected in the next round.
  for (let round = 0; round < 3; round++) {
    await setImmediate();
    gc();
  }
}

async function draw(frames, {waits = true} = {}): Promise<void> {
  for (const frame of frames) frame.render();
  context.graphics.submit();
  if (waits) await context.graphics.handle.queue.onSubmittedWorkDone();
}

/** The frame and its world live on, so that what leaks with them stays. Only their contents are reset. */
async function takeReading(scene: RandomScene, frame) {
  const {ledger} = context;
  const contents = scene.world.getParameters();
  scene.clear();
  frame.state.camera.setParameters(FRONT).commitParameters();
  frame.setParameter('size', SIZE).commitParameters();
  for (let count = 0; count < 4; count++) await draw([frame]);
  await collectGarbage();
  const {heapUsed, arrayBuffers} = process.memoryUsage();
  const code = getHeapCodeStatistics();
  const {geometryBytes, textureBytes} = await frame.readStatistics();
  scene.world.setParameters(contents).commitParameters();
  return {
    objectCount: ledger.entries.length,
    // Lumen's queue keeps the size of its largest batch, which may come in any frame.
    gpuBytes: ledger.bytes - ledger.bytesOf('rays'),
    rayBytes: ledger.bytesOf('rays'),
    shaderCount: ledger.shaderCount,
    geometryBytes,
    textureBytes,
    // V8 goes on optimising for thousands of frames, which would hide a small leak.
    heapBytes:
      heapUsed + arrayBuffers - code.code_and_metadata_size - code.bytecode_and_metadata_size
  };
}

test('over 5,000 frames of churn, the GPU and the heap stay flat', async () => {
  const {anari} = context;
  const scene = new RandomScene(anari, 1, {isRich: true});
  const frame = newFrame(anari, runtime, scene.world);
  const {renderer} = frame.state;
  if (runtime.subtype === 'raytrace')
    renderer.setParameters({samplesPerPixel: 1, denoise: true}).commitParameters();
  const readings = [];
  for (let count = 1; count <= FRAME_COUNT; count++) {
    const shadows = (FRAME_COUNT - count) % FRAMES_PER_READING < SHADOWED_FRAMES;
    if (shadows !== renderer.state.shadows)
      renderer.setParameter('shadows', shadows).commitParameters();
    scene.edit(frame);
    scene.edit(frame);
    const visitors = count % VISIT_FRAMES === 1 ? [anari.newFrame(frame.getParameters())] : [];
    await draw([frame, ...visitors], {waits: count % FRAMES_IN_FLIGHT === 0});
    for (const visitor of visitors) {
      await visitor.pick(8, 6);
      visitor.destroy();
    }
    if (count % FRAMES_PER_READING === 0) readings.push(await takeReading(scene, frame));
  }

  const early = name => Math.max(...readings.slice(0, WARM_UP_READINGS).map(each => each[name]));
  // Pools and caches are slow to shrink, so single readings scatter; a leak lifts them all.
  const late = name => Math.min(...readings.slice(-2).map(each => each[name]));
  for (const name of ['objectCount', 'gpuBytes', 'shaderCount', 'geometryBytes', 'textureBytes'])
    expect(late(name), name).toBeLessThanOrEqual(early(name));
  expect(late('rayBytes')).toBeLessThanOrEqual(2 * early('rayBytes'));
  expect(late('heapBytes')).toBeLessThan(early('heapBytes') + HEAP_ALLOWANCE);
  expect(context.statuses.filter(({severity}) => severity !== 'info')).toEqual([]);
}, 1_800_000);

test('a graphics device keeps nothing of a destroyed ANARI device', async () => {
  async function useAndDestroy() {
    const anari = new ANARIDevice(context.graphics);
    const {world} = newStage(anari);
    const frame = newFrame(anari, runtime, world);
    await draw([frame]);
    await frame.map('color');
    anari.destroy();
    return [anari, world].map(object => new WeakRef(object));
  }
  const references = await useAndDestroy();
  await draw([]);
  // A job that a worker has begun runs to its end.
  await vi.waitFor(async () => {
    await collectGarbage();
    expect(references.filter(reference => reference.deref())).toHaveLength(0);
  }, 30_000);
});
