import {availableParallelism} from 'node:os';
import {setImmediate} from 'node:timers/promises';
import {Worker} from 'node:worker_threads';
import type {WorkerEvents, WorkerHandle} from '../../building/protocol.ts';

export const availableCores = availableParallelism;

/** Resolves after the event loop has turned. */
export function nextTask(): Promise<void> {
  return setImmediate();
}

/** A timer that does not keep the process from ending. */
export function startIdleTimer(
  onEnd: () => void,
  milliseconds: number
): ReturnType<typeof setTimeout> {
  return setTimeout(onEnd, milliseconds).unref();
}

function newWorker(): Worker {
  const {url} = import.meta;
  // The parent's flags are for its own entry point: with --input-type, no worker would load.
  return url.endsWith('.ts')
    ? new Worker(new URL('./source-worker.mjs', url), {execArgv: ['--conditions=lumanari-source']})
    : new Worker(new URL('./cluster-worker.js', url), {execArgv: []});
}

export function startWorker({onMessage, onError}: WorkerEvents): WorkerHandle {
  const worker = newWorker()
    .on('message', onMessage)
    .on('messageerror', onError)
    .on('error', onError)
    .on('exit', code => onError(new Error(`A worker ended with code ${code}.`)));
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    setBusy: isBusy => (isBusy ? worker.ref() : worker.unref()),
    terminate: () => worker.terminate()
  };
}
