import {startIdleTimer} from '#platform/workers';
import {type HttpClient, type Reply, STATUS} from './http-client.ts';
import type {PendingReads} from './pending-reads.ts';

const SLAB_BYTES = 1 << 20;
const IDLE_MILLISECONDS = 2000;

/**
 * The one download that serves all reads when a server ignores `Range`. It is read only as far as
 * someone waits for, and what has come is kept.
 *
 * An open reply keeps Node alive and takes one of a browser's few connections, so an idle one is hung
 * up. The next must start from the first byte, and is read to its end so that there is no third.
 */
export class WholeDownload {
  readonly #url: URL;
  readonly #client: HttpClient;
  readonly #pending: PendingReads;
  readonly #closing = new AbortController();
  #slabs: Uint8Array[] = [];
  #received = 0;
  #reply: Reply | undefined;
  /** How far `#reply` has got. After a failure it starts again, behind `#received`. */
  #position = 0;
  #isComplete = false;
  #isPulling = false;
  #hasHungUp = false;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(url: URL, client: HttpClient, pending: PendingReads, reply: Reply) {
    this.#url = url;
    this.#client = client;
    this.#pending = pending;
    this.#reply = reply;
  }

  /** Resolves the pending reads, each as soon as its bytes are here. */
  async serve(): Promise<void> {
    this.#deliver();
    if (this.#isPulling) return;
    this.#isPulling = true;
    clearTimeout(this.#idleTimer);
    try {
      while (this.#isWanted) {
        await this.#client.retry(this.#url, this.#closing.signal, () => this.#pull());
      }
    } catch (error) {
      for (const read of this.#pending) read.reject(error);
    }
    this.#isPulling = false;
    if (!this.#reply || this.#isComplete) return;
    this.#idleTimer = startIdleTimer(() => {
      this.#hasHungUp = true;
      this.#hangUp();
    }, IDLE_MILLISECONDS);
  }

  close(): void {
    this.#closing.abort();
    this.#hangUp();
    this.#slabs = [];
  }

  get #isWanted(): boolean {
    const runsToEnd = this.#hasHungUp && this.#reply !== undefined && !this.#isComplete;
    return this.#pending.size > 0 || runsToEnd;
  }

  #hangUp(): void {
    this.#reply?.cancel();
    this.#reply = undefined;
    this.#position = 0;
  }

  async #pull(): Promise<void> {
    try {
      this.#reply ??= await this.#client.request(this.#url, this.#closing.signal);
      if (this.#reply.status !== STATUS.whole) throw new Error('the server sent only a range');
      while (this.#isWanted) {
        const chunk = await this.#reply.next();
        this.#closing.signal.throwIfAborted();
        if (chunk) this.#append(chunk);
        else this.#isComplete = true;
        this.#deliver();
      }
    } catch (error) {
      this.#hangUp();
      throw error;
    }
  }

  #append(chunk: Uint8Array): void {
    for (let rest = chunk; rest.length > 0; ) {
      const index = Math.floor(this.#position / SLAB_BYTES);
      const at = this.#position % SLAB_BYTES;
      const piece = rest.subarray(0, SLAB_BYTES - at);
      this.#slabs[index] ??= new Uint8Array(SLAB_BYTES);
      this.#slabs[index].set(piece, at);
      this.#position += piece.length;
      rest = rest.subarray(piece.length);
    }
    this.#received = Math.max(this.#received, this.#position);
  }

  #deliver(): void {
    for (const read of this.#pending) {
      if (read.end > this.#received && !this.#isComplete) continue;
      const bytes = new Uint8Array(Math.max(Math.min(read.end, this.#received) - read.start, 0));
      for (let filled = 0; filled < bytes.length; ) {
        const slab = this.#slabs[Math.floor((read.start + filled) / SLAB_BYTES)];
        const piece = slab.subarray((read.start + filled) % SLAB_BYTES);
        bytes.set(piece.subarray(0, bytes.length - filled), filled);
        filled += piece.length;
      }
      read.resolve(bytes);
    }
  }
}
