import {ClusterFileError} from '../errors.ts';

export {viewOf} from '../../common/view-of.ts';

/** Bytes that can be read in any order, such as an object in a store that needs its own client. */
export interface ByteSource {
  /** What errors call it. */
  readonly name?: string;
  /** Gives fewer than `length` bytes only where the source ends. Many reads may run at once. */
  read(offset: number, length: number, signal?: AbortSignal): Promise<Uint8Array>;
  close?(): void;
}

export function memorySource(bytes: Uint8Array): ByteSource {
  return {read: async (offset, length) => bytes.subarray(offset, offset + length)};
}

export function blobSource(blob: Blob & {name?: string}): ByteSource {
  return {
    name: blob.name,
    read: async (offset, length) =>
      new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer())
  };
}

/** For `blob:` and `data:` URLs, whose bytes are at hand already. */
export function localUrlSource(url: URL): ByteSource {
  const name = `A ${url.protocol} URL`;
  let source: Promise<ByteSource> | undefined;
  const load = async () => {
    try {
      return blobSource(await (await fetch(url)).blob());
    } catch (cause) {
      throw new ClusterFileError('missing', `${name} is revoked or malformed.`, {cause});
    }
  };
  return {
    name,
    async read(offset, length) {
      source ??= load();
      return (await source).read(offset, length);
    }
  };
}

export function byteLengthOf(pieces: readonly Uint8Array[]): number {
  return pieces.reduce((sum, {length}) => sum + length, 0);
}

export function concatenate(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(byteLengthOf(pieces));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}
