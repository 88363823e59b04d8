// Opens files as streams that report their progress and stop when aborted.

import {openFileUrl} from '#platform/model-files';
import {contentLengthOf, type UnpackingCheck, unpackingCheckOf} from '../../common/unpacking.ts';
import {messageOf} from '../errors.ts';

export interface RequestOptions {
  /** Sent with each request to the origin of the source, and with none to another. */
  headers?: HeadersInit;
  /** As in `fetch`, for the same requests. */
  credentials?: RequestCredentials;
}

export interface FileRequest extends RequestOptions {
  fetch?: (url: URL, init: RequestInit) => Promise<Response>;
}

export interface TransferOptions {
  /** Follows the reading of all files. `size` is of those opened so far, if each has told its own. */
  onProgress?: (bytesRead: number, size: number | undefined) => void;
  signal?: AbortSignal;
}

/**
 * Gives the next piece of a stream, or undefined at its end. It may put the piece at the start of
 * `room`, which spares a copy.
 */
export type NextChunk = (room: Uint8Array) => Promise<Uint8Array | undefined>;

interface Chunks {
  next: NextChunk;
  close(): Promise<void>;
}

export interface OpenedFile {
  chunks: Chunks;
  /** In bytes, where that is certain. */
  size?: number;
  /** Of a reply, which may have been unpacked once already. */
  checkUnpacked?: UnpackingCheck;
}

function chunksOf(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader();
  return {
    next: async () => (await reader.read()).value,
    // A stream that has failed rejects again, with the error that is already on its way.
    close: () => reader.cancel().catch(() => {})
  };
}

async function download(url: URL, {fetch: send = fetch, ...init}: FileRequest & RequestInit) {
  const response = await send(url, init).catch(error => {
    // Node keeps the reason for a failed fetch in `cause`.
    throw error?.cause ? new Error(messageOf(error.cause), {cause: error}) : error;
  });
  const {ok, body, headers, status, statusText} = response;
  if (!ok || !body) {
    await body?.cancel();
    throw new Error(`the server answered ${status} ${statusText}`.trim());
  }
  // The length is of the compressed body, and a host on another origin may hide that it is one.
  const likelySize = headers.has('content-encoding') ? undefined : contentLengthOf(response);
  return {chunks: chunksOf(body), likelySize, checkUnpacked: unpackingCheckOf(response)};
}

/** The reading of one source and of all the files that it names. */
export class Transfer {
  readonly #options: TransferOptions;
  #bytesRead = 0;
  #bytesToCome = 0;
  #unsizedCount = 0;

  constructor(options: TransferOptions) {
    this.#options = options;
  }

  async open(location: URL | Blob, request?: FileRequest): Promise<OpenedFile> {
    const {signal} = this.#options;
    signal?.throwIfAborted();
    if (location instanceof URL && location.protocol !== 'file:') {
      const {chunks, likelySize, checkUnpacked} = await download(location, {...request, signal});
      return {chunks: this.#follow(chunks, likelySize, checkUnpacked), checkUnpacked};
    }
    const {chunks, size} =
      location instanceof URL
        ? await openFileUrl(location)
        : {chunks: chunksOf(location.stream()), size: location.size};
    return {chunks: this.#follow(chunks, size), size};
  }

  #follow(chunks: Chunks, size: number | undefined, check?: UnpackingCheck): Chunks {
    const {signal, onProgress} = this.#options;
    let ownBytes = 0;
    let left: number | undefined = 0;
    const expect = (bytes: number | undefined) => {
      this.#bytesToCome += (bytes ?? 0) - (left ?? 0);
      this.#unsizedCount += Number(bytes === undefined) - Number(left === undefined);
      left = bytes;
    };
    const report = () =>
      onProgress?.(
        this.#bytesRead,
        this.#unsizedCount > 0 ? undefined : this.#bytesRead + this.#bytesToCome
      );
    expect(size);
    return {
      next: async room => {
        const chunk = await chunks.next(room);
        signal?.throwIfAborted();
        if (chunk) {
          ownBytes += chunk.length;
          check?.(ownBytes);
          this.#bytesRead += chunk.length;
          expect(left !== undefined && left >= chunk.length ? left - chunk.length : undefined);
        } else expect(0);
        report();
        signal?.throwIfAborted();
        return chunk;
      },
      async close() {
        await chunks.close();
        // A reader that has all it needs does not wait to be told of the end.
        if (left === 0 || signal?.aborted) return;
        expect(0);
        report();
      }
    };
  }
}
