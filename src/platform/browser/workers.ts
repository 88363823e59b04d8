import type {WorkerEvents, WorkerHandle} from '../../building/protocol.ts';

/** One core is left to the page. */
export function availableCores(): number {
  return Math.max(navigator.hardwareConcurrency - 1, 1);
}

/** Resolves after the event loop has turned. A timer would wait a second in a hidden tab. */
export function nextTask(): Promise<void> {
  const {port1, port2} = new MessageChannel();
  return new Promise(resolve => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}

export function startIdleTimer(
  onEnd: () => void,
  milliseconds: number
): ReturnType<typeof setTimeout> {
  return setTimeout(onEnd, milliseconds);
}

export function startWorker({onMessage, onError}: WorkerEvents): WorkerHandle {
  // Bundlers look for exactly this expression.
  const worker = new Worker(new URL('./cluster-worker.js', import.meta.url), {type: 'module'});
  worker.onmessage = ({data}) => onMessage(data);
  worker.onmessageerror = () => onError(new Error("A worker's reply could not be read."));
  worker.onerror = event => {
    event.preventDefault();
    onError(new Error(event.message ?? "The worker's script did not load."));
  };
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    setBusy() {},
    terminate: () => worker.terminate()
  };
}
