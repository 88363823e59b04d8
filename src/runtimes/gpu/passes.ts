import {Buffer} from '@luma.gl/core';
import type {GpuStatistics, RecordedStage} from '../../device/index.ts';
import {type Gpu, nativeBuffer} from './gpu.ts';
import {Feedback, readBuffer} from './readback.ts';

const MAX_TIMED_PASSES = 255;
const TIMESTAMP_BYTES = 8;

export type GpuTimes = Pick<GpuStatistics, 'gpuMilliseconds' | 'stageMilliseconds'>;

/** A stage runs from the end of the pass before it, so the stages add up to the whole. */
function timesOf(stages: readonly string[], contents: ArrayBuffer): GpuTimes {
  const nanoseconds = new BigInt64Array(contents);
  const stageMilliseconds: Record<string, number> = {};
  let gpuMilliseconds = 0;
  for (const [index, stage] of stages.entries()) {
    const sinceStart = Number(nanoseconds[index + 1] - nanoseconds[0]) / 1e6;
    const own = Math.max(sinceStart - gpuMilliseconds, 0);
    stageMilliseconds[stage] = (stageMilliseconds[stage] ?? 0) + own;
    gpuMilliseconds += own;
  }
  return {gpuMilliseconds, stageMilliseconds};
}

/** Records a frame's passes, each under the name of a stage, and times them where the device can. */
export class Passes {
  /** Of this frame so far. */
  recorded: Record<string, RecordedStage> = {};
  readonly #gpu: Gpu;
  readonly #timestamps: {queries: GPUQuerySet; resolved: Buffer} | undefined;
  readonly #feedback: Feedback;
  #stages: string[] = [];

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#feedback = new Feedback(gpu);
    if (!gpu.handle.features.has('timestamp-query')) return;
    const count = MAX_TIMED_PASSES + 1;
    const usage = Buffer.QUERY_RESOLVE | Buffer.COPY_SRC;
    this.#timestamps = {
      queries: gpu.memory.allocate(count * TIMESTAMP_BYTES, () =>
        gpu.handle.createQuerySet({type: 'timestamp', count})
      ),
      resolved: gpu.createBuffer('timestamps', count * TIMESTAMP_BYTES, usage)
    };
  }

  beginFrame(): void {
    this.#stages = [];
    this.recorded = {};
  }

  compute(stage: string, record: (pass: GPUComputePassEncoder) => void): void {
    this.#record(stage, () => this.#gpu.encoder.beginComputePass(this.#describe(stage)), record);
  }

  render(
    stage: string,
    attachment: GPURenderPassColorAttachment | undefined,
    record: (pass: GPURenderPassEncoder) => void,
    depthStencilAttachment?: GPURenderPassDepthStencilAttachment
  ): void {
    const {label, timestampWrites} = this.#describe(stage);
    const colorAttachments = attachment ? [attachment] : [];
    const descriptor = {label, timestampWrites, colorAttachments, depthStencilAttachment};
    this.#record(stage, () => this.#gpu.encoder.beginRenderPass(descriptor), record);
  }

  /** Submits, and waits for the last frame's times. */
  async readTimes(): Promise<GpuTimes> {
    const stages = [...this.#stages];
    const resolved = this.#resolve();
    if (!resolved) return {gpuMilliseconds: undefined, stageMilliseconds: {}};
    return timesOf(stages, await readBuffer(this.#gpu, resolved));
  }

  /** Brings the times of the passes so far back some frames late, if the device has a timer. */
  watchTimes(receive: (times: GpuTimes) => void): void {
    const stages = [...this.#stages];
    const resolved = this.#resolve();
    if (resolved) this.#feedback.record(resolved, contents => receive(timesOf(stages, contents)));
  }

  destroy(): void {
    this.#feedback.destroy();
    this.#timestamps?.queries.destroy();
    this.#timestamps?.resolved.destroy();
  }

  #record<Pass extends {end(): void}>(
    stage: string,
    begin: () => Pass,
    record: (pass: Pass) => void
  ): void {
    const start = performance.now();
    const pass = begin();
    try {
      record(pass);
    } finally {
      pass.end();
    }
    this.recorded[stage] ??= {passCount: 0, cpuMilliseconds: 0};
    this.recorded[stage].passCount++;
    this.recorded[stage].cpuMilliseconds += performance.now() - start;
  }

  #resolve(): Buffer | undefined {
    if (!this.#timestamps || this.#stages.length === 0) return undefined;
    const {queries, resolved} = this.#timestamps;
    const count = this.#stages.length + 1;
    this.#gpu.encoder.resolveQuerySet(queries, 0, count, nativeBuffer(resolved), 0);
    return resolved;
  }

  /** Passes beyond the most that are timed count towards the last of those. */
  #describe(label: string): GPUComputePassDescriptor {
    if (!this.#timestamps) return {label};
    if (this.#stages.length < MAX_TIMED_PASSES) this.#stages.push(label);
    const endOfPassWriteIndex = this.#stages.length;
    const beginningOfPassWriteIndex = endOfPassWriteIndex === 1 ? 0 : undefined;
    const querySet = this.#timestamps.queries;
    return {label, timestampWrites: {querySet, beginningOfPassWriteIndex, endOfPassWriteIndex}};
  }
}
