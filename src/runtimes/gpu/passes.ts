import {Buffer} from '@luma.gl/core';
import type {GpuStatistics} from '../../device/index.ts';
import {type Gpu, nativeBuffer} from './gpu.ts';
import {readBuffer} from './readback.ts';

const MAX_TIMED_PASSES = 64;
const TIMESTAMP_BYTES = 8;

/** Records a frame's passes, each under the name of a stage, and times them where the device can. */
export class Passes {
  readonly #gpu: Gpu;
  readonly #timestamps: GPUQuerySet | undefined;
  #stages: string[] = [];

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    if (!gpu.handle.features.has('timestamp-query')) return;
    this.#timestamps = gpu.handle.createQuerySet({type: 'timestamp', count: MAX_TIMED_PASSES + 1});
  }

  beginFrame(): void {
    this.#stages = [];
  }

  compute(stage: string, record: (pass: GPUComputePassEncoder) => void): void {
    const pass = this.#gpu.encoder.beginComputePass(this.#describe(stage));
    try {
      record(pass);
    } finally {
      pass.end();
    }
  }

  render(
    stage: string,
    attachment: GPURenderPassColorAttachment,
    record: (pass: GPURenderPassEncoder) => void
  ): void {
    const descriptor = {...this.#describe(stage), colorAttachments: [attachment]};
    const pass = this.#gpu.encoder.beginRenderPass(descriptor);
    try {
      record(pass);
    } finally {
      pass.end();
    }
  }

  /** A stage runs from the end of the pass before it, so the stages add up to the whole. */
  async readTimes(): Promise<Pick<GpuStatistics, 'gpuMilliseconds' | 'stageMilliseconds'>> {
    const stages = this.#stages;
    const stageMilliseconds: Record<string, number> = {};
    if (!this.#timestamps || stages.length === 0)
      return {gpuMilliseconds: undefined, stageMilliseconds};

    const count = stages.length + 1;
    const usage = Buffer.QUERY_RESOLVE | Buffer.COPY_SRC;
    const resolved = this.#gpu.createBuffer('timestamps', count * TIMESTAMP_BYTES, usage);
    this.#gpu.encoder.resolveQuerySet(this.#timestamps, 0, count, nativeBuffer(resolved), 0);
    this.#gpu.retire(resolved);
    const nanoseconds = new BigInt64Array(await readBuffer(this.#gpu, resolved));

    let gpuMilliseconds = 0;
    for (const [index, stage] of stages.entries()) {
      const sinceStart = Number(nanoseconds[index + 1] - nanoseconds[0]) / 1e6;
      const own = Math.max(sinceStart - gpuMilliseconds, 0);
      stageMilliseconds[stage] = (stageMilliseconds[stage] ?? 0) + own;
      gpuMilliseconds += own;
    }
    return {gpuMilliseconds, stageMilliseconds};
  }

  destroy(): void {
    this.#timestamps?.destroy();
  }

  #describe(label: string): GPUComputePassDescriptor {
    if (!this.#timestamps || this.#stages.length === MAX_TIMED_PASSES) return {label};
    const endOfPassWriteIndex = this.#stages.push(label);
    const beginningOfPassWriteIndex = endOfPassWriteIndex === 1 ? 0 : undefined;
    return {
      label,
      timestampWrites: {querySet: this.#timestamps, beginningOfPassWriteIndex, endOfPassWriteIndex}
    };
  }
}
