import {checkSize, WHOLE_FILE} from './limits.ts';
import type {NextChunk, OpenedFile} from './transfer.ts';

/** A window that slides over a stream. Parsers work on `bytes` from `at`, and refill it when stuck. */
export class ByteReader {
  bytes = new Uint8Array(0);
  at = 0;
  /** Whether the stream holds no more than `bytes` does. */
  hasEnded = false;
  /** Of the stream, so far. */
  receivedBytes = 0;
  readonly #nextChunk: NextChunk;
  #storage = new Uint8Array(0);

  constructor(nextChunk: NextChunk) {
    this.#nextChunk = nextChunk;
  }

  get unread(): Uint8Array<ArrayBuffer> {
    return this.bytes.subarray(this.at);
  }

  /** Makes room for `count` unread bytes, so that the window need not grow by steps. */
  reserve(count: number): void {
    if (count <= this.#storage.length) return;
    const {unread} = this;
    this.#storage = new Uint8Array(count);
    this.#storage.set(unread);
    this.bytes = this.#storage.subarray(0, unread.length);
    this.at = 0;
  }

  /** Drops what has been read and appends a chunk. False if there was none. */
  async refill(): Promise<boolean> {
    if (this.hasEnded) return false;
    const kept = this.bytes.length - this.at;
    if (this.at > 0) this.#storage.copyWithin(0, this.at, this.bytes.length);
    this.bytes = this.#storage.subarray(0, kept);
    this.at = 0;
    const chunk = await this.#nextChunk(this.#storage.subarray(kept));
    this.hasEnded = !chunk;
    if (!chunk) return false;
    this.receivedBytes += chunk.length;
    const length = kept + chunk.length;
    if (length > this.#storage.length) {
      checkSize(length, WHOLE_FILE);
      this.reserve(Math.min(length + kept, WHOLE_FILE.bytes));
    }
    if (chunk.buffer !== this.#storage.buffer) this.#storage.set(chunk, kept);
    this.bytes = this.#storage.subarray(0, length);
    return true;
  }

  /** The next `count` bytes, or all that are left, which stay unread. */
  async peek(count: number): Promise<Uint8Array<ArrayBuffer>> {
    while (this.bytes.length - this.at < count && (await this.refill()));
    return this.unread.subarray(0, count);
  }

  /** The rest of the stream, up to `most` bytes a call. */
  async take(most: number): Promise<Uint8Array<ArrayBuffer> | undefined> {
    if (this.at === this.bytes.length && !(await this.refill())) return undefined;
    const chunk = this.unread.slice(0, most);
    this.at += chunk.length;
    return chunk;
  }
}

export interface Input {
  reader: ByteReader;
  /** Of the whole stream, where that is certain. */
  size?: number;
}

/** All that is left of an input. */
export async function readRest(
  {reader, size = 0}: Input,
  limit = WHOLE_FILE
): Promise<Uint8Array<ArrayBuffer>> {
  checkSize(size, limit);
  reader.reserve(size);
  do checkSize(reader.unread.length, limit);
  while (await reader.refill());
  return reader.unread;
}

/** Lends `use` a file's bytes as they are stored, and closes the file after. */
export async function withStored<Result>(
  {chunks, size}: OpenedFile,
  use: (input: Input) => Promise<Result>
): Promise<Result> {
  try {
    return await use({reader: new ByteReader(chunks.next), size});
  } finally {
    await chunks.close();
  }
}
