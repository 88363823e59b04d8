import {onAbort} from '../../building/signals.ts';

export interface PendingRead {
  start: number;
  end: number;
  /** Set by whatever is fetching it, to hear that it has been aborted. */
  onAborted?: () => void;
  resolve(bytes: Uint8Array): void;
  reject(reason: unknown): void;
}

/** Reads that are still wanted, oldest first. One leaves as it is resolved, rejected or aborted. */
export class PendingReads extends Set<PendingRead> {
  wait(start: number, end: number, signal?: AbortSignal): Promise<Uint8Array> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const settling =
        <Outcome>(settle: (outcome: Outcome) => void) =>
        (outcome: Outcome) => {
          this.delete(read);
          stopWatching();
          settle(outcome);
        };
      const read: PendingRead = {start, end, resolve: settling(resolve), reject: settling(reject)};
      const stopWatching = onAbort(signal, () => {
        read.reject(signal?.reason);
        read.onAborted?.();
      });
      this.add(read);
    });
  }
}
