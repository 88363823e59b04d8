// What the pool needs of a platform's workers, and the messages that pass between them.

export interface WorkerEvents {
  onMessage(reply: Reply): void;
  /** The worker could not load, or has died. */
  onError(error: unknown): void;
}

export interface WorkerHandle {
  post(request: Request): void;
  /** Whether the worker keeps its process from ending. It does at first. */
  setBusy(isBusy: boolean): void;
  terminate(): void;
}

export interface Request {
  name: string;
  input: unknown;
}

/** A worker sends an empty output once it has loaded, and then one reply to each request. */
export type Reply = {output: unknown} | {error: unknown};
