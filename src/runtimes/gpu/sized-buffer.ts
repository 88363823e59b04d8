import type {Buffer} from '@luma.gl/core';
import {BufferUsage, type Gpu} from './gpu.ts';

/** Below this, a smaller buffer saves nothing, and every binding's minimum size is met. */
const SMALLEST_BYTES = 1024;

/** A buffer for scratch work, replaced when it is too small or far too large. */
export class SizedBuffer {
  readonly #gpu: Gpu;
  readonly #label: string;
  readonly #usage: number;
  #buffer: Buffer | undefined;

  constructor(gpu: Gpu, label: string, usage: number = BufferUsage.storage) {
    this.#usage = usage;
    this.#gpu = gpu;
    this.#label = label;
  }

  /** The buffer, with at least this many bytes. Its contents last until it is replaced. */
  fit(bytes: number): Buffer {
    const needed = Math.max(bytes, SMALLEST_BYTES);
    const current = this.#buffer?.byteLength ?? 0;
    if (this.#buffer && needed <= current && needed * 4 > current) return this.#buffer;
    this.#gpu.retire(this.#buffer);
    // Something that has grown once tends to go on growing.
    const roomy = Math.min(Math.ceil((needed * 1.25) / 16) * 16, this.#gpu.largestBinding);
    this.#buffer = this.#gpu.createBuffer(this.#label, current > 0 ? roomy : needed, this.#usage);
    return this.#buffer;
  }

  /** As `fit`, for needs that go up and down from call to call: it is never replaced by a smaller one. */
  reserve(bytes: number): Buffer {
    return this.#buffer && bytes <= this.#buffer.byteLength ? this.#buffer : this.fit(bytes);
  }

  destroy(): void {
    this.#buffer?.destroy();
  }
}
