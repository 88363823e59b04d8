import {type Allocator, type Block, type Heap, type Layout, WORD_BYTES} from '../../gpu/index.ts';

/** Room beyond what is needed, so that a table that grows by a row does not move every time. */
const SLACK = 1.125;

/** Room that must be had. `what` is the subject of the error if there is none. */
export function reserve(heap: Allocator, words: number, what: string): Block {
  const block = heap.allocate(words);
  if (block) return block;
  throw new Error(
    `${what} needs ${words * WORD_BYTES} bytes, more than one buffer has left on this device; ` +
      'create it with RECOMMENDED_DEVICE_PROPS.'
  );
}

export function store(heap: Allocator, words: Uint32Array, what: string): Block {
  const block = reserve(heap, words.length, what);
  if (words.length > 0) heap.write(block.address, words);
  return block;
}

/** Writes from the first word that is not as it was `before` to the last. */
export function writeDifference(
  heap: Allocator,
  address: number,
  words: Uint32Array,
  before: Uint32Array
): void {
  let [start, end] = [0, words.length];
  while (start < end && words[start] === before[start]) start++;
  while (end > start && words[end - 1] === before[end - 1]) end--;
  heap.write(address + start, words.subarray(start, end));
}

/** The bits of an array of 32-bit numbers. */
export function wordsOf({buffer, byteOffset, byteLength}: ArrayBufferView): Uint32Array {
  return new Uint32Array(buffer, byteOffset, byteLength / WORD_BYTES);
}

/** An array of one struct in the scene's heap. */
export class Table {
  readonly #heap: Heap;
  readonly #layout: Layout;
  #block: Block | undefined;

  constructor(heap: Heap, layout: Layout) {
    this.#heap = heap;
    this.#layout = layout;
  }

  get address(): number {
    return this.#block?.address ?? 0;
  }

  /** Makes room for `count` rows. Returns true if the table moved, and so must be written whole. */
  reserve(count: number): boolean {
    const before = this.#block;
    if (this.tryReserve(count)) return this.#block !== before;
    const words = count * this.#layout.words;
    throw new Error(
      `The world's ${count} ${this.#layout.name.toLowerCase()}s need ${words * WORD_BYTES} bytes, ` +
        'more than one buffer may hold on this device; create it with RECOMMENDED_DEVICE_PROPS.'
    );
  }

  /** Returns whether there is room. The table may have moved either way. */
  tryReserve(count: number): boolean {
    const words = count * this.#layout.words;
    const length = this.#block?.length ?? 0;
    if (words <= length && words * 4 >= length) return true;
    this.free();
    if (count === 0) return true;
    this.#block =
      this.#heap.allocate((count + 1) * SLACK * this.#layout.words) ?? this.#heap.allocate(words);
    return this.#block !== undefined;
  }

  write(firstRow: number, words: Uint32Array): void {
    if (words.length > 0) this.#heap.write(this.address + firstRow * this.#layout.words, words);
  }

  free(): void {
    this.#heap.free(this.#block);
    this.#block = undefined;
  }
}
