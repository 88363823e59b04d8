// One long-lived signal, a file's or an application's, may have thousands of waiters.
// Listeners of their own would trip Node's leak warning, and `AbortSignal.any` leaks in Node 20.

const watchers = new WeakMap<AbortSignal, Set<() => void>>();

/** Calls `react` when the signal aborts, or at once if it has. Returns how to stop watching. */
export function onAbort(signal: AbortSignal | undefined, react: () => void): () => void {
  if (signal?.aborted) react();
  if (!signal || signal.aborted) return () => {};
  const reactions = watchers.get(signal) ?? new Set();
  if (!watchers.has(signal)) {
    watchers.set(signal, reactions);
    signal.addEventListener('abort', () => {
      for (const reaction of reactions) reaction();
    });
  }
  reactions.add(react);
  return () => reactions.delete(react);
}

/** Runs `work` under a signal that aborts when either of two does. */
export async function eitherSignal<Result>(
  first: AbortSignal,
  second: AbortSignal | undefined,
  work: (either: AbortSignal) => Promise<Result>
): Promise<Result> {
  const either = new AbortController();
  const stops = [first, second].map(signal => onAbort(signal, () => either.abort(signal?.reason)));
  try {
    either.signal.throwIfAborted();
    return await work(either.signal);
  } finally {
    for (const stop of stops) stop();
  }
}

/** Stops waiting for work that goes on regardless, because others share it or it cannot stop. */
export function untilAborted<Result>(work: Promise<Result>, signal?: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = onAbort(signal, () => reject(signal?.reason));
    work.then(resolve, reject).finally(stop);
  });
}
