import {WORD_BYTES} from './gpu.ts';
import type {Allocator, Block} from './heap.ts';

/** Counts one user's blocks in a heap that holds others too. */
export class HeapShare implements Allocator {
  usedBytes = 0;
  readonly #heap: Allocator;

  constructor(heap: Allocator) {
    this.#heap = heap;
  }

  allocate(words: number, limitBytes?: number): Block | undefined {
    const block = this.#heap.allocate(words, limitBytes);
    this.usedBytes += (block?.length ?? 0) * WORD_BYTES;
    return block;
  }

  free(block: Block | undefined): void {
    this.#heap.free(block);
    this.usedBytes -= (block?.length ?? 0) * WORD_BYTES;
  }

  write(address: number, words: Uint32Array): void {
    this.#heap.write(address, words);
  }
}
