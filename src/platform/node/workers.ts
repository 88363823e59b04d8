import {createRequire} from 'node:module';
import {availableParallelism} from 'node:os';
import {setImmediate} from 'node:timers/promises';
import {pathToFileURL} from 'node:url';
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
  if (!url.endsWith('.ts')) return new Worker(new URL('./cluster-worker.js', url), {execArgv: []});

  // In a checkout, the worker is TypeScript, and no loader is passed on to it.
  // Of tsx's two builds, only the ES module can register its hooks on Node 20.
  const commonJs = pathToFileURL(createRequire(url).resolve('tsx/esm/api'));
  const tsx = JSON.stringify(new URL('./index.mjs', commonJs));
  const entry = JSON.stringify(new URL('./cluster-worker.ts', url));
  return new Worker(`import(${tsx}).then(({register}) => register() && import(${entry}));`, {
    eval: true,
    execArgv: ['--conditions=lumanari-source']
  });
}

export function startWorker({onMessage, onError}: WorkerEvents): WorkerHandle {
  const worker = newWorker()
    .on('message', onMessage)
    .on('messageerror', onError)
    .on('error', onError)
    .on('exit', code => onError(new Error(`A worker ended with code ${code}.`)));
  return {
    post: request => worker.postMessage(request),
    setBusy: isBusy => (isBusy ? worker.ref() : worker.unref()),
    terminate: () => worker.terminate()
  };
}
