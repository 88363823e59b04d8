import {startIdleTimer, startWorker} from '#platform/workers';
import type {Reply, Request, WorkerHandle} from './protocol.ts';

const IDLE_MILLISECONDS = 5000;

/** A worker that runs one job at a time. It starts when needed, and ends when idle for a while. */
export class JobWorker {
  #handle: WorkerHandle | undefined;
  #onReply: ((reply: Reply) => void) | undefined;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** Rejects if no worker can be started. Follow it with `rest`. */
  async wake(): Promise<void> {
    clearTimeout(this.#idleTimer);
    if (this.#handle) return this.#handle.setBusy(true);
    const handle = startWorker({
      onMessage: reply => this.#onReply?.(reply),
      onError: error => {
        if (this.#handle !== handle) return;
        this.#end();
        this.#onReply?.({error});
      }
    });
    this.#handle = handle;
    await this.#nextReply();
  }

  async call(request: Request, transfer: ArrayBuffer[]): Promise<unknown> {
    await this.wake();
    this.#handle?.post(request, transfer);
    return this.#nextReply();
  }

  rest(): void {
    this.#handle?.setBusy(false);
    this.#idleTimer = startIdleTimer(() => this.#end(), IDLE_MILLISECONDS);
  }

  #nextReply(): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#onReply = reply => {
        this.#onReply = undefined;
        if ('error' in reply) reject(reply.error);
        else resolve(reply.output);
      };
    });
  }

  #end(): void {
    this.#handle?.terminate();
    this.#handle = undefined;
  }
}
