export type Numbers = Float32Array | Float64Array | Uint32Array | Uint16Array;

const FIRST_CAPACITY = 64;
/** As many as a typed array holds in Node 20. */
const MOST_NUMBERS = 2 ** 32 - 1;

/** A typed array that grows. */
export class NumberList<Data extends Numbers> {
  /** Valid up to `length`. Growing replaces it. */
  data: Data;
  length = 0;
  readonly #Type: new (
    length: number
  ) => Data;
  readonly #expected: number;

  /** A list that ends at its `expected` length is never copied to be trimmed. */
  constructor(Type: new (length: number) => Data, expected = 0) {
    this.#Type = Type;
    this.#expected = expected;
    this.data = new Type(0);
  }

  reserve(capacity: number): this {
    if (capacity <= this.data.length) return this;
    if (capacity > MOST_NUMBERS) {
      throw new Error(
        `a mesh has ${capacity} numbers of one kind, and the limit is ${MOST_NUMBERS}`
      );
    }
    const data = new this.#Type(capacity);
    data.set(this.data.subarray(0, this.length));
    this.data = data;
    return this;
  }

  /** Adds `count` zeros, and returns where they start. */
  extend(count: number): number {
    const start = this.length;
    const needed = start + count;
    if (needed > this.data.length) {
      const doubled = Math.max(
        needed,
        Math.min(2 * this.data.length, MOST_NUMBERS),
        FIRST_CAPACITY
      );
      this.reserve(needed <= this.#expected ? Math.min(doubled, this.#expected) : doubled);
    }
    this.length = needed;
    return start;
  }

  push(value: number): void {
    const at = this.length < this.data.length ? this.length++ : this.extend(1);
    this.data[at] = value;
  }

  /** The numbers, in an array of their own length. */
  finish(): Data {
    if (this.length < this.data.length) this.data = this.data.slice(0, this.length) as Data;
    return this.data;
  }
}
