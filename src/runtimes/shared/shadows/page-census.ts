import type {Buffer} from '@luma.gl/core';
import {
  Feedback,
  type FieldValues,
  type Gpu,
  nativeBuffer,
  readBuffer,
  WORD_BYTES,
  Words
} from '../../gpu/index.ts';
import {TALLIES, TALLY_WORDS} from './layouts.ts';

export type Tallies = FieldValues<(typeof TALLIES)['declared']>;

/** Room for what a moving view asks for next, and for the pages that it has just left. */
const HEADROOM = 1.25;

/** Brings the GPU's counts of pages back to the host. */
export class PageCensus {
  readonly buffer: Buffer;
  /** How large a pool would have held every frame so far. */
  mostRequested = 0;
  /** Of the latest frame that has been read, with the size of its pool. */
  latest: (Tallies & {pageCount: number}) | undefined;
  readonly #gpu: Gpu;
  readonly #feedback: Feedback;
  #frame = {serial: 0, pageCount: 0};
  #readSerial = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.buffer = gpu.createBuffer('shadow tallies', TALLY_WORDS * WORD_BYTES);
    this.#feedback = new Feedback(gpu);
  }

  /** Whether the last frame's counts have come. */
  get isKnown(): boolean {
    return this.#readSerial === this.#frame.serial;
  }

  /** Call it between passes, before those that count. */
  begin(pageCount: number): void {
    this.#frame = {serial: this.#frame.serial + 1, pageCount};
    this.#gpu.encoder.clearBuffer(nativeBuffer(this.buffer));
  }

  /** Has the counts read back later, unless they are known. */
  end(): void {
    const frame = this.#frame;
    if (!this.isKnown) this.#feedback.record(this.buffer, contents => this.#learn(frame, contents));
  }

  /** Submits, and waits for the last counts. */
  async read(): Promise<Tallies> {
    const frame = this.#frame;
    return this.#learn(frame, await readBuffer(this.#gpu, this.buffer));
  }

  destroy(): void {
    this.#feedback.destroy();
    this.buffer.destroy();
  }

  #learn({serial, pageCount}: {serial: number; pageCount: number}, contents: ArrayBuffer): Tallies {
    const tallies = TALLIES.read(new Words(new Uint32Array(contents)), 0);
    if (tallies.coarsening > 0)
      this.mostRequested = Math.max(this.mostRequested, tallies.requested * HEADROOM);
    if (serial > this.#readSerial) this.latest = {...tallies, pageCount};
    this.#readSerial = Math.max(this.#readSerial, serial);
    return tallies;
  }
}
