import type {Buffer} from '@luma.gl/core';
import {waitForGpu} from '#platform/gpu-waits';
import {BufferUsage, type Gpu, nativeBuffer} from './gpu.ts';

function recordCopy(encoder: GPUCommandEncoder, source: Buffer, staging: Buffer): void {
  encoder.copyBufferToBuffer(nativeBuffer(source), 0, nativeBuffer(staging), 0, staging.byteLength);
}

/** Resolves to a copy of a `readback` buffer, whose commands must have been submitted. */
export async function readStaged(gpu: Gpu, staging: Buffer): Promise<ArrayBuffer> {
  const buffer = nativeBuffer(staging);
  const mapping = gpu.memory.use(() => buffer.mapAsync(GPUMapMode.READ));
  await mapping.catch(cause => {
    throw new Error('Reading from the GPU failed: its device is lost or destroyed.', {cause});
  });
  const contents = buffer.getMappedRange().slice(0);
  buffer.unmap();
  return contents;
}

async function readThrough(
  gpu: Gpu,
  encoder: GPUCommandEncoder,
  source: Buffer,
  submit: () => void
): Promise<ArrayBuffer> {
  const staging = gpu.createBuffer('readback', source.byteLength, BufferUsage.readback);
  recordCopy(encoder, source, staging);
  submit();
  try {
    return await waitForGpu(readStaged(gpu, staging));
  } finally {
    staging.destroy();
  }
}

/** Submits, and resolves to a buffer's contents after all commands recorded so far. */
export function readBuffer(gpu: Gpu, source: Buffer): Promise<ArrayBuffer> {
  return readThrough(gpu, gpu.encoder, source, () => gpu.submissions.submit());
}

/** Reads what a pass writes, for work in the background: the application's commands stay unsubmitted. */
export function readBufferApart(
  gpu: Gpu,
  source: Buffer,
  record: (pass: GPUComputePassEncoder) => void
): Promise<ArrayBuffer> {
  const encoder = gpu.handle.createCommandEncoder();
  const pass = encoder.beginComputePass();
  record(pass);
  pass.end();
  return readThrough(gpu, encoder, source, () =>
    gpu.memory.use(() => gpu.handle.queue.submit([encoder.finish()]))
  );
}

/** Readbacks in flight at once; more than this many frames behind, a frame goes unread. */
const FEEDBACK_SLOTS = 3;

/** Brings a small buffer back some frames late, without submitting or waiting. */
export class Feedback {
  readonly #gpu: Gpu;
  readonly #idle: Buffer[] = [];
  #inFlight = 0;
  #isDestroyed = false;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  record(source: Buffer, receive: (contents: ArrayBuffer) => void): void {
    if (this.#inFlight === FEEDBACK_SLOTS) return;
    let staging = this.#idle.pop();
    if (staging?.byteLength !== source.byteLength) {
      staging?.destroy();
      staging = this.#gpu.createBuffer('feedback', source.byteLength, BufferUsage.readback);
    }
    this.#inFlight++;
    recordCopy(this.#gpu.encoder, source, staging);
    this.#gpu.submissions.afterSubmit(async () => {
      // Mapping fails only when the device or its memory is gone, and then nobody needs the answer.
      const contents = this.#isDestroyed
        ? undefined
        : await readStaged(this.#gpu, staging).catch(() => {});
      this.#inFlight--;
      if (this.#isDestroyed || !contents) return staging.destroy();
      this.#idle.push(staging);
      receive(contents);
    });
  }

  destroy(): void {
    this.#isDestroyed = true;
    for (const staging of this.#idle.splice(0)) staging.destroy();
  }
}
