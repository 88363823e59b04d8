import type {OpenedFile} from './transfer.ts';

/** Gives the next piece of a stream, or undefined at its end. */
export type NextChunk = () => Promise<Uint8Array | undefined>;

/** A window that slides over a stream. Parsers work on `bytes` from `at`, and refill it when stuck. */
export class ByteReader {
  bytes = new Uint8Array(0);
  at = 0;
  /** Whether the stream holds no more than `bytes` does. */
  hasEnded = false;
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
    const chunk = this.hasEnded ? undefined : await this.#nextChunk();
    this.hasEnded = !chunk;
    if (!chunk) return false;
    const {unread} = this;
    const length = unread.length + chunk.length;
    const mustGrow = length > this.#storage.length;
    if (mustGrow) this.#storage = new Uint8Array(length + unread.length);
    if (mustGrow || this.at > 0) this.#storage.set(unread);
    this.#storage.set(chunk, unread.length);
    this.bytes = this.#storage.subarray(0, length);
    this.at = 0;
    return true;
  }

  /** The next `count` bytes, or all that are left, which stay unread. */
  async peek(count: number): Promise<Uint8Array<ArrayBuffer>> {
    while (this.bytes.length - this.at < count && (await this.refill()));
    return this.unread.subarray(0, count);
  }

  /** The rest of the stream, a chunk a call. */
  async take(): Promise<Uint8Array<ArrayBuffer> | undefined> {
    if (this.at === this.bytes.length && !(await this.refill())) return undefined;
    const chunk = this.unread.slice();
    this.at = this.bytes.length;
    return chunk;
  }
}

export interface Input {
  reader: ByteReader;
  /** Of the whole stream, where that is certain. */
  size?: number;
}

/** All that is left of an input. */
export function readRest({reader, size = 0}: Input): Promise<Uint8Array<ArrayBuffer>> {
  reader.reserve(size);
  return reader.peek(Number.POSITIVE_INFINITY);
}

const GZIP_MAGIC = [0x1f, 0x8b];

/** Lends `use` a file's contents, unpacked if they are gzipped, and closes the file after. */
export async function withInput<Result>(
  {stream, size}: OpenedFile,
  use: (input: Input) => Promise<Result>
): Promise<Result> {
  const chunks = stream.getReader();
  const reader = new ByteReader(async () => (await chunks.read()).value);
  try {
    const head = await reader.peek(GZIP_MAGIC.length);
    if (!GZIP_MAGIC.every((byte, at) => head[at] === byte)) return await use({reader, size});
    const packed = new ReadableStream<BufferSource>({
      async pull(controller) {
        const chunk = await reader.take();
        if (chunk) controller.enqueue(chunk);
        else controller.close();
      }
    });
    const unpacked = packed.pipeThrough(new DecompressionStream('gzip'));
    return await withInput({stream: unpacked}, use);
  } finally {
    // A stream that has failed rejects again, with the error that is already on its way.
    await chunks.cancel().catch(() => {});
  }
}
