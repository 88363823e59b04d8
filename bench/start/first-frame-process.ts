// One renderer's first frame, in a process of its own, so that no compiled shader is at hand.

import {monitorEventLoopDelay} from 'node:perf_hooks';
import {setTimeout as sleep} from 'node:timers/promises';
import {ANARIDevice} from 'lumanari';
import {createHeadlessDevice} from 'lumanari/node';
import {FOVY, newField, SKY} from '../../examples/scenes/field.ts';

export interface FirstFrame {
  milliseconds: number;
  /** The longest that the main thread was held. */
  stallMilliseconds: number;
  /** The pipelines that were made in the background, and on the spot. */
  backgroundCount: number;
  blockingCount: number;
  coveredShare: number;
}

const FIELD_SIZE = 3;

const [renderer, width, height] = process.argv.slice(2);
const graphics = await createHeadlessDevice();
const handle = graphics.handle as GPUDevice;
const counts = {backgroundCount: 0, blockingCount: 0};
for (const name of ['createComputePipeline', 'createRenderPipeline'] as const) {
  for (const [method, count] of [
    [name, 'blockingCount'],
    [`${name}Async`, 'backgroundCount']
  ] as const) {
    const create: (descriptor: never) => unknown = handle[method].bind(handle);
    const counted = (descriptor: never) => {
      counts[count]++;
      return create(descriptor);
    };
    Object.assign(handle, {[method]: counted});
  }
}

const delays = monitorEventLoopDelay({resolution: 1});
delays.enable();
// It measures from its first tick on, and would miss the task that starts the frame.
await sleep(10);
const start = performance.now();
const anari = new ANARIDevice(graphics);
const {world, viewpoint} = newField(anari, anari.newGeometry('sphere', {radius: 0.5}), FIELD_SIZE);
const frame = anari.newFrame({
  world,
  camera: anari.newCamera('perspective', {...viewpoint, fovy: FOVY}),
  renderer: anari.newRenderer(renderer, SKY),
  size: [Number(width), Number(height)]
});
await frame.settle();
await handle.queue.onSubmittedWorkDone();
const times = {milliseconds: performance.now() - start, stallMilliseconds: delays.max / 1e6};
const made = {...counts};

const {data: depth} = await frame.map('depth');
const coveredShare = depth.filter(Number.isFinite).length / depth.length;
console.log(JSON.stringify({...times, ...made, coveredShare} satisfies FirstFrame));
anari.destroy();
graphics.destroy();
