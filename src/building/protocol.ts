// What the pool needs of a platform's workers, and the messages that pass between them.

export interface WorkerEvents {
  onMessage(reply: Reply): void;
  /** The worker could not load, or has died. */
  onError(error: unknown): void;
}

export interface WorkerHandle {
  post(request: Request, transfer: ArrayBuffer[]): void;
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

function collectBuffers(value: unknown, buffers: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    const {buffer, byteLength} = value;
    if (byteLength > 0 && byteLength === buffer.byteLength) buffers.add(buffer as ArrayBuffer);
  } else if (typeof value === 'object' && value) {
    for (const member of Object.values(value)) collectBuffers(member, buffers);
  }
  return buffers;
}

/** Those to hand over with a value: the ones that its arrays fill. One that is partly used may be shared. */
export function buffersOf(value: unknown): ArrayBuffer[] {
  return [...collectBuffers(value, new Set())];
}
