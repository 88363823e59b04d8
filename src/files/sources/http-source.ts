import {nextTask} from '#platform/workers';
import {onAbort} from '../../building/signals.ts';
import {ClusterFileError} from '../errors.ts';
import type {ByteSource} from './byte-source.ts';
import {displayUrl, type HttpClient, type Reply, STATUS} from './http-client.ts';
import {type PendingRead, PendingReads} from './pending-reads.ts';
import {WholeDownload} from './whole-download.ts';

/** Bytes that nobody asked for cost less than another request, up to about this many. */
const LARGEST_GAP = 16_384;
/** Longer requests would hold urgent reads up behind others. */
const LARGEST_MERGED_BYTES = 1 << 20;

/** Reads that one request serves, in order, and how far it has got. */
interface Batch {
  reads: PendingRead[];
  start: number;
  bytes: Uint8Array;
  filled: number;
  abandoning: AbortController;
}

/** The run of close neighbours around one read, in order. */
function neighboursOf(seed: PendingRead, candidates: PendingRead[]): PendingRead[] {
  const sorted = candidates.sort((a, b) => a.start - b.start);
  let {start, end} = seed;
  const joins = (read: PendingRead | undefined) => {
    if (!read || read.start > end + LARGEST_GAP || read.end < start - LARGEST_GAP) return false;
    const merged = {start: Math.min(start, read.start), end: Math.max(end, read.end)};
    if (merged.end - merged.start > LARGEST_MERGED_BYTES) return false;
    ({start, end} = merged);
    return true;
  };
  let first = sorted.indexOf(seed);
  let last = first;
  while (joins(sorted[last + 1])) last++;
  while (joins(sorted[first - 1])) first--;
  return sorted.slice(first, last + 1);
}

/** Reads a URL by range requests, or by one download if its server ignores them. */
export class HttpSource implements ByteSource {
  readonly name: string;
  readonly #url: URL;
  readonly #client: HttpClient;
  readonly #pending = new PendingReads();
  /** Reads that a request has taken on. */
  readonly #taken = new WeakSet<PendingRead>();
  #gathering: Promise<void> | undefined;
  #download: WholeDownload | undefined;

  constructor(url: URL, client: HttpClient) {
    this.name = displayUrl(url);
    this.#url = url;
    this.#client = client;
  }

  async read(offset: number, length: number, signal?: AbortSignal): Promise<Uint8Array> {
    if (length === 0) return new Uint8Array(0);
    const bytes = this.#pending.wait(offset, offset + length, signal);
    // Reads that are made in the same task get the chance to share a request.
    this.#gathering ??= nextTask().then(() => {
      this.#gathering = undefined;
      this.#schedule();
    });
    return bytes;
  }

  close(): void {
    for (const read of this.#pending) {
      read.reject(new DOMException(`${this.name} is closed.`, 'AbortError'));
      read.onAborted?.();
    }
    this.#download?.close();
  }

  /** Which reads a request serves is decided only when its turn comes, so that more can join. */
  #schedule(): void {
    if (this.#download) this.#download.serve();
    else if (this.#pending.size > 0) this.#client.queue.add(() => this.#serveOldest());
  }

  async #serveOldest(): Promise<void> {
    const waiting = [...this.#pending].filter(read => !this.#taken.has(read));
    if (this.#download || waiting.length === 0) return;
    const reads = neighboursOf(waiting[0], waiting);
    const {start} = reads[0];
    const bytes = new Uint8Array(reads.reduce((end, read) => Math.max(end, read.end), 0) - start);
    const batch = {reads, start, bytes, filled: 0, abandoning: new AbortController()};
    for (const read of reads) {
      this.#taken.add(read);
      read.onAborted = () => {
        if (!reads.some(other => this.#pending.has(other))) batch.abandoning.abort();
      };
    }
    if (reads.length < waiting.length) this.#schedule();
    try {
      // Some servers send less than they are asked, and some connections keep breaking.
      while (!this.#download && reads.some(read => this.#pending.has(read))) {
        await this.#client.retry(this.#url, batch.abandoning.signal, () => this.#fetch(batch));
      }
    } catch (error) {
      for (const read of reads) read.reject(error);
    }
  }

  /** Goes on from where the last try stopped. A try that brings any bytes has not failed. */
  async #fetch(batch: Batch): Promise<void> {
    const {signal} = batch.abandoning;
    const before = batch.filled;
    const span = {start: batch.start + before, end: batch.start + batch.bytes.length};
    const reply = await this.#client.request(this.#url, signal, span);
    if (reply.status === STATUS.whole && !this.#download && !signal.aborted) {
      this.#download = new WholeDownload(this.#url, this.#client, this.#pending, reply);
      this.#download.serve();
      return;
    }
    const stopWatching = onAbort(signal, reply.cancel);
    try {
      if (reply.status === STATUS.partial) await this.#receive(batch, reply);
      const isAtEnd = batch.start + batch.filled === reply.range?.total;
      if (isAtEnd || reply.status === STATUS.pastEnd) this.#deliver(batch, Infinity);
    } catch (error) {
      if (batch.filled === before) throw error;
    } finally {
      stopWatching();
      reply.cancel();
    }
  }

  async #receive(batch: Batch, reply: Reply): Promise<void> {
    const before = batch.filled;
    if (reply.range && reply.range.start !== batch.start + before) {
      const message = `${this.name} cannot be read: the server sent the wrong range of bytes.`;
      throw new ClusterFileError('unavailable', message);
    }
    for (let chunk = await reply.next(); chunk; chunk = await reply.next()) {
      const wanted = chunk.subarray(0, batch.bytes.length - batch.filled);
      batch.bytes.set(wanted, batch.filled);
      batch.filled += wanted.length;
      this.#deliver(batch, batch.start + batch.filled);
      if (wanted.length < chunk.length) break;
    }
    if (batch.filled === before) throw new Error('the server sent no bytes');
  }

  /** Resolves the reads that end by `end`, with what there is of them. */
  #deliver({reads, start, bytes, filled}: Batch, end: number): void {
    for (const read of reads) {
      if (read.end > end || !this.#pending.has(read)) continue;
      read.resolve(bytes.subarray(read.start - start, Math.min(read.end - start, filled)));
    }
  }
}
