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

export interface OpenedFile {
  stream: ReadableStream<Uint8Array>;
  /** In bytes, where that is certain. */
  size?: number;
  /** Of a reply, which may have been unpacked once already. */
  checkUnpacked?: UnpackingCheck;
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
  return {stream: body, likelySize, checkUnpacked: unpackingCheckOf(response)};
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
      const {stream, likelySize, checkUnpacked} = await download(location, {...request, signal});
      return {stream: this.#follow(stream, likelySize, checkUnpacked), checkUnpacked};
    }
    const {stream, size} =
      location instanceof URL
        ? await openFileUrl(location)
        : {stream: location.stream(), size: location.size};
    return {stream: this.#follow(stream, size), size};
  }

  #follow(stream: ReadableStream<Uint8Array>, size: number | undefined, check?: UnpackingCheck) {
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
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, controller) => {
        ownBytes += chunk.length;
        check?.(ownBytes);
        this.#bytesRead += chunk.length;
        expect(left !== undefined && left >= chunk.length ? left - chunk.length : undefined);
        report();
        controller.enqueue(chunk);
      },
      flush() {
        expect(0);
        report();
      }
    });
    return stream.pipeThrough(meter, {signal});
  }
}
