import {pipeline} from 'node:stream';
import {createGunzip} from 'node:zlib';

/** @param take Gives up to `most` packed bytes, or undefined at their end. */
export type Gunzip = (take: (most: number) => Promise<Uint8Array<ArrayBuffer> | undefined>) => {
  next(): Promise<Uint8Array | undefined>;
  close(): void;
};

/** Each chunk waits for a turn of the event loop, and those of `DecompressionStream` are tiny. */
const CHUNK_BYTES = 1 << 20;

export const gunzip: Gunzip = take => {
  async function* pieces() {
    for (let piece = await take(CHUNK_BYTES); piece; piece = await take(CHUNK_BYTES)) yield piece;
  }
  // A failure reaches whoever reads.
  const stream = pipeline(pieces, createGunzip({chunkSize: CHUNK_BYTES}), () => {});
  const chunks = stream[Symbol.asyncIterator]();
  return {next: async () => (await chunks.next()).value, close: () => void stream.destroy()};
};
