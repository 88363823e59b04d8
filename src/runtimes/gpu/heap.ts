import type {Buffer} from '@luma.gl/core';
import {roundUp} from '../../clusters/layout.ts';
import {type Gpu, nativeBuffer, WORD_BYTES} from './gpu.ts';
import {RangeAllocator} from './range-allocator.ts';

/** Part of a heap, in words. */
export interface Block {
  readonly address: number;
  readonly length: number;
}

export type Allocator = Pick<Heap, 'allocate' | 'free' | 'write'>;

/** Shaders see a heap as `array<vec4u>`. */
export const ROW_WORDS = 4;
const SMALLEST_WORDS = 1 << 14;
const GROWTH = 1.5;
/** Writes that follow one another in the heap are joined up to this length. */
const JOINED_WORDS = 1 << 18;

/** One storage buffer that holds many tables, and follows them in size. Address 0 is never used. */
export class Heap {
  /** What the blocks take. */
  usedBytes = 0;
  readonly #gpu: Gpu;
  readonly #label: string;
  readonly #alignment: number;
  readonly #ranges = new RangeAllocator();
  #writes: {address: number; words: Uint32Array}[] = [];
  #buffer: Buffer;

  /** @param alignment Of every block, in words. */
  constructor(gpu: Gpu, label: string, alignment = ROW_WORDS) {
    this.#alignment = alignment;
    this.#gpu = gpu;
    this.#label = label;
    this.#buffer = gpu.createBuffer(label, SMALLEST_WORDS * WORD_BYTES);
    this.#ranges.allocate(alignment, Infinity);
  }

  /** May be another after each `flush`. */
  get buffer(): Buffer {
    return this.#buffer;
  }

  /** Where the highest block ends. */
  get topBytes(): number {
    return this.#ranges.top * WORD_BYTES;
  }

  /** Undefined if the block would end past `limitBytes` or past what a shader can see. */
  allocate(words: number, limitBytes = Infinity): Block | undefined {
    const length = roundUp(Math.max(words, 1), this.#alignment);
    const limit = Math.min(limitBytes, this.#gpu.largestBinding) / WORD_BYTES;
    const address = this.#ranges.allocate(length, limit);
    if (address === undefined) return undefined;
    this.usedBytes += length * WORD_BYTES;
    return {address, length};
  }

  free(block: Block | undefined): void {
    if (!block) return;
    this.#ranges.free(block.address, block.length);
    this.usedBytes -= block.length * WORD_BYTES;
  }

  /** `words` must stay as they are until `flush`. */
  write(address: number, words: Uint32Array): void {
    if (words.length > 0) this.#writes.push({address, words});
  }

  /**
   * Resizes the buffer and records the writes. Call it between passes.
   *
   * @param reservedBytes Room to have at once for blocks that are yet to come, within the limit.
   */
  flush(limitBytes = Infinity, reservedBytes = 0): void {
    this.#resize(limitBytes, Math.min(reservedBytes, limitBytes));
    if (this.#writes.length === 0) return;
    // What was written and then freed may lie past the end.
    const writes = this.#writes.filter(({address}) => address < this.#ranges.top);
    this.#writes = [];
    for (let first = 0, next = 0; first < writes.length; first = next) {
      const {address} = writes[first];
      let length = writes[next++].words.length;
      while (
        writes[next]?.address === address + length &&
        length + writes[next].words.length <= JOINED_WORDS
      ) {
        length += writes[next++].words.length;
      }
      let {words} = writes[first];
      if (next > first + 1) {
        words = new Uint32Array(length);
        for (const part of writes.slice(first, next)) words.set(part.words, part.address - address);
      }
      this.#gpu.uploads.write(this.#buffer, address, words.subarray(0, this.#ranges.top - address));
    }
  }

  destroy(): void {
    this.#buffer.destroy();
  }

  #resize(limitBytes: number, reservedBytes: number): void {
    const old = this.#buffer;
    const needed = Math.max(this.topBytes, SMALLEST_WORDS * WORD_BYTES, roundUp(reservedBytes, 16));
    const largest = Math.max(needed, Math.min(needed * GROWTH ** 3, limitBytes));
    if (needed <= old.byteLength && old.byteLength <= roundUp(largest, 16)) return;
    const roomy = Math.min(needed * GROWTH, limitBytes, this.#gpu.largestBinding);
    this.#buffer = this.#gpu.createBuffer(this.#label, roundUp(Math.max(needed, roomy), 16));
    const kept = Math.min(old.byteLength, this.topBytes);
    this.#gpu.encoder.copyBufferToBuffer(nativeBuffer(old), 0, nativeBuffer(this.#buffer), 0, kept);
    this.#gpu.retire(old);
  }
}
