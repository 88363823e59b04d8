import {eitherSignal, untilAborted} from '../../building/signals.ts';
import {messageOf} from '../../common/messages.ts';
import {ClusterFileError} from '../errors.ts';
import {checkLimit, type Limit} from '../limits.ts';
import {concatenate} from '../sources/byte-source.ts';
import {type Parts, readHeader} from '../sources/parts.ts';
import {type Extent, unseal} from './block.ts';
import {Directory} from './directory.ts';
import {HEADER_BYTES} from './header.ts';

/** Turns a block's payload into what it holds, or throws if it makes no sense. */
type Decoder<Content> = (payload: Uint8Array, signal: AbortSignal) => Content | Promise<Content>;

/** Hands out the blocks of a file, checked, whichever parts they lie in. */
export class Container {
  /** Counts the reads of what the directory lists. */
  readonly traffic = {begun: 0, ended: 0};
  readonly #parts: Parts;
  readonly #directory: Directory;
  readonly #closing = new AbortController();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#directory = new Directory(parts.header, extent =>
      this.#read(extent, 'the directory', payload => new Uint8Array(payload), this.#closing.signal)
    );
  }

  get entryCount(): number {
    return this.#parts.header.entryCount;
  }

  get version(): number {
    return this.#parts.header.version;
  }

  /** The error for a block whose checksum holds, but whose contents make no sense. */
  malformed(what: string, cause: unknown): ClusterFileError {
    if (cause instanceof ClusterFileError) return cause;
    return this.#corrupt(what, `is malformed. ${messageOf(cause)}`, cause);
  }

  readManifest<Content>(decode: Decoder<Content>, signal?: AbortSignal): Promise<Content> {
    const {manifestBytes, entryCount} = this.#parts.header;
    // The first pages will be wanted next, and asking now costs no round trip.
    if (entryCount > 0) this.#directory.find(0).catch(() => {});
    return eitherSignal(this.#closing.signal, signal, either =>
      this.#read({address: 0, length: manifestBytes}, 'the manifest', decode, either)
    );
  }

  /** @param what Names the block in errors. */
  readEntry<Content>(
    {entry, what, limit}: {entry: number; what: string; limit: Limit},
    decode: Decoder<Content>,
    signal?: AbortSignal
  ): Promise<Content> {
    this.traffic.begun++;
    return eitherSignal(this.#closing.signal, signal, async either => {
      const extent = await untilAborted(this.#directory.find(entry), either);
      checkLimit(limit, extent.length);
      return this.#read(extent, what, decode, either);
    }).finally(() => this.traffic.ended++);
  }

  /** Rejects unless the body really is at least this long. */
  async checkHolds(bytes: number, what: string, signal: AbortSignal): Promise<void> {
    if (bytes > this.#parts.header.bodyBytes) throw this.#corrupt(what, 'lies past its end.');
    await untilAborted(this.#readBody({address: bytes - 1, length: 1}, what, signal), signal);
  }

  close(): void {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort(new DOMException(`${this.#parts.name} is closed.`, 'AbortError'));
    this.#parts.close();
  }

  #corrupt(what: string, fault: string, cause?: unknown): ClusterFileError {
    const message = `${this.#parts.name} is corrupt: ${what} ${fault}`;
    return new ClusterFileError('corrupt', message, {cause});
  }

  async #read<Content>(
    extent: Extent,
    what: string,
    decode: Decoder<Content>,
    signal: AbortSignal
  ): Promise<Content> {
    const {header} = this.#parts;
    if (extent.address + extent.length > header.bodyBytes)
      throw this.#corrupt(what, 'lies past its end.');

    let payload: Uint8Array | undefined;
    try {
      const bytes = await untilAborted(this.#readBody(extent, what, signal), signal);
      payload = unseal(bytes, extent.address, header.fileId);
      if (!payload) throw this.#corrupt(what, 'fails its checksum.');
    } catch (error) {
      signal.throwIfAborted();
      await this.#checkUnchanged(error, signal);
      throw error;
    }
    try {
      return await decode(payload, signal);
    } catch (error) {
      signal.throwIfAborted();
      throw this.malformed(what, error);
    }
  }

  async #readBody({address, length}: Extent, what: string, signal: AbortSignal) {
    const {name, header} = this.#parts;
    const {bytesPerPart} = header;
    const end = address + length;
    const readPiece = async (part: number) => {
      const from = Math.max(address - part * bytesPerPart, 0);
      const count = Math.min(end - part * bytesPerPart, bytesPerPart) - from;
      const piece = await this.#parts.sourceOf(part).read(HEADER_BYTES + from, count, signal);
      if (piece.length >= count) return piece;
      const owner = part === 0 ? name : `Part ${part} of ${name}`;
      throw new ClusterFileError('truncated', `${owner} is truncated: ${what} is cut off.`);
    };
    const pieces: Promise<Uint8Array>[] = [];
    for (let part = Math.floor(address / bytesPerPart); part * bytesPerPart < end; part++) {
      pieces.push(readPiece(part));
    }
    return pieces.length === 1 ? pieces[0] : concatenate(await Promise.all(pieces));
  }

  /** A replaced file looks like a damaged one, or like one whose later parts are missing. */
  async #checkUnchanged(error: unknown, signal: AbortSignal): Promise<void> {
    if (!(error instanceof ClusterFileError)) return;
    if (error.code === 'unavailable') return;
    const {name, header} = this.#parts;
    const now = await readHeader(this.#parts.sourceOf(0), signal).catch(() => header);
    signal.throwIfAborted();
    if (now.fileId === header.fileId) return;
    const message = `${name} has changed since it was opened. Open it again.`;
    throw new ClusterFileError('changed', message, {cause: error});
  }
}
