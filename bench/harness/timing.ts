import {Vector3} from '@math.gl/core';
import type {GpuStatistics} from 'lumanari';
import type {Viewpoint} from '../../examples/scenes/field.ts';
import {waitForGpu} from '../../src/platform/node/gpu-waits.ts';
import type {FrameTimes, Result} from './case.ts';
import type {Options} from './options.ts';

export type TimedStatistics = Pick<
  GpuStatistics,
  'drawnTriangleCount' | 'gpuMilliseconds' | 'stageMilliseconds'
>;

/** A renderer as the clock sees it. Ours and the peers go through the same loop. */
export interface Timed<Statistics = GpuStatistics> {
  queue: GPUQueue;
  moveCamera(viewpoint: Viewpoint): void;
  render(): void;
  /** For a renderer whose `render` only records. */
  submit?(): void;
  readStatistics?(): Promise<Statistics>;
}

interface Sample<Statistics = TimedStatistics> {
  cpu: number;
  wall: number;
  statistics: Statistics | undefined;
}

/** The pace of a display, for cases in which streaming needs real time to pass. */
export const FRAME_MILLISECONDS = 1000 / 60;
const RADIANS_A_FRAME = 0.002;
/** As a browser's swap chain allows. */
const FRAMES_IN_FLIGHT = 3;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** A view, and a point on the vertical axis that the camera goes round. That is the origin by default. */
export type Orbit = Viewpoint & {pivot?: number[]};

/** A slow orbit that ends at `last`, so that the last picture is of a known view. */
export function orbit({pivot: origin, ...last}: Orbit, frames: number): Viewpoint[] {
  return Array.from({length: frames}, (_, frame) => {
    const radians = (frame + 1 - frames) * RADIANS_A_FRAME;
    return {
      position: [...new Vector3(last.position).rotateY({radians, origin})],
      direction: [...new Vector3(last.direction).rotateY({radians})]
    };
  });
}

function gpuMedians(frames: TimedStatistics[]): Partial<FrameTimes> {
  if (frames.length === 0) return {};
  const drawnTriangleCount = median(frames.map(frame => frame.drawnTriangleCount));
  if (frames[0].gpuMilliseconds === undefined) return {drawnTriangleCount};
  const stages = [...new Set(frames.flatMap(frame => Object.keys(frame.stageMilliseconds)))].map(
    stage => [stage, median(frames.map(frame => frame.stageMilliseconds[stage] ?? 0))]
  );
  return {
    drawnTriangleCount,
    gpuMilliseconds: median(frames.map(frame => frame.gpuMilliseconds ?? 0)),
    stageMilliseconds: Object.fromEntries(stages)
  };
}

export function mediansOf(samples: Sample[]): FrameTimes {
  return {
    wallMilliseconds: median(samples.map(({wall}) => wall)),
    cpuMilliseconds: median(samples.map(({cpu}) => cpu)),
    ...gpuMedians(samples.flatMap(({statistics}) => statistics ?? []))
  };
}

/** GPU time where there is a timer, less that of `base`. */
export function resultOf(times: FrameTimes, base?: FrameTimes): Pick<Result, 'value' | 'unit'> {
  const millisecondsOf = (each: FrameTimes) => each.gpuMilliseconds ?? each.wallMilliseconds;
  return {
    value: millisecondsOf(times) - (base ? millisecondsOf(base) : 0),
    unit: times.gpuMilliseconds === undefined ? 'ms wall' : 'ms GPU'
  };
}

export async function drawDrained<Statistics>(
  timed: Timed<Statistics>,
  viewpoint: Viewpoint
): Promise<Sample<Statistics>> {
  const start = performance.now();
  timed.moveCamera(viewpoint);
  timed.render();
  const cpu = performance.now() - start;
  timed.submit?.();
  await timed.queue.onSubmittedWorkDone();
  return {cpu, wall: performance.now() - start, statistics: await timed.readStatistics?.()};
}

/** Milliseconds a frame, of frames that do not wait for each other. */
export async function timeQueued(queue: GPUQueue, frames: number, draw: (frame: number) => void) {
  const start = performance.now();
  const inFlight: Promise<unknown>[] = [];
  for (let frame = 0; frame < frames; frame++) {
    // A bare wait makes so much garbage that a collection outlasts the frames in flight.
    if (inFlight.length === FRAMES_IN_FLIGHT) await waitForGpu(inFlight.splice(0, 1)[0]);
    draw(frame);
    inFlight.push(queue.onSubmittedWorkDone());
  }
  await waitForGpu(Promise.all(inFlight));
  return (performance.now() - start) / frames;
}

function drawQueued(timed: Timed<unknown>, path: Viewpoint[]): Promise<number> {
  return timeQueued(timed.queue, path.length, frame => {
    timed.moveCamera(path[frame]);
    timed.render();
    timed.submit?.();
  });
}

/** Repeats `draw` until the renderer is up to speed, and at least once. */
export async function warmUpBy(draw: () => Promise<unknown>, {warmUpTime}: Options) {
  const warm = performance.now() + warmUpTime;
  do await draw();
  while (performance.now() < warm);
}

/** Times frames with the camera moving. The last one that it draws is from `viewpoint`. */
export async function timeFrames(
  timed: Timed<TimedStatistics>,
  viewpoint: Orbit,
  options: Options
): Promise<FrameTimes> {
  const {frames, warmUp} = options;
  const path = orbit(viewpoint, warmUp + 3 * frames);
  const drawEach = async (renderer: typeof timed, count: number) => {
    const samples = [];
    for (const each of path.splice(0, count)) samples.push(await drawDrained(renderer, each));
    return mediansOf(samples);
  };
  const warmUpPath = path.splice(0, warmUp);
  await warmUpBy(() => drawQueued(timed, warmUpPath), options);
  const queuedMilliseconds = await drawQueued(timed, path.splice(0, frames));
  // Reading statistics is work that the peers do not do, so it has frames of its own.
  const clock = await drawEach({...timed, readStatistics: undefined}, frames);
  return {...(await drawEach(timed, frames)), ...clock, queuedMilliseconds};
}
