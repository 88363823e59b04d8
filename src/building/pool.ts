// One pool of workers for the whole program.

import {availableCores, nextTask} from '#platform/workers';
import {JobWorker} from './job-worker.ts';
import {callJob, type JobInput, type JobName, type JobOutput, TAKES_INPUT} from './jobs.ts';
import {buffersOf} from './protocol.ts';

export interface PoolOptions {
  /** The most workers to use; 0 works on the calling thread. Default: one a core, up to 16. */
  workers?: number;
  signal?: AbortSignal;
  /** Hears why workers cannot start, before the calling thread takes over. Default: the console. */
  onFallback?: (message: string) => void;
}

interface Task {
  /** Only the workers before this one may run it. */
  workers: number;
  options: PoolOptions;
  run(call: (name: JobName, input: unknown) => unknown): Promise<void>;
  reject(reason: unknown): void;
}

/** With more, the calling thread cannot keep them fed. */
const MOST_DEFAULT_WORKERS = 16;
const MOST_WORKERS = 256;
/** The lane of the calling thread. The others are numbered from 0. */
const HERE = -1;

const queue = new Set<Task>();
const workers: JobWorker[] = [];
const busyLanes = new Set<number>();
/** Lowered to the number of the first worker that fails to start. */
let capacity = MOST_WORKERS;
let startError: unknown;
let hasWarned = false;

export function reportFallback({onFallback}: PoolOptions, message: string): void {
  if (onFallback) onFallback(message);
  else if (!hasWarned) console.warn(`lumanari: ${message}`);
  hasWarned ||= !onFallback;
}

/** How many workers these options allow. Throws if they make no sense. */
export function workerCountOf({workers}: PoolOptions): number {
  if (workers === undefined) return Math.min(availableCores(), MOST_DEFAULT_WORKERS);
  if (Number.isInteger(workers) && workers >= 0 && workers <= MOST_WORKERS) return workers;
  throw new RangeError(
    `"workers" must be a whole number from 0 to ${MOST_WORKERS}, not ${workers}.`
  );
}

function mayRun(task: Task, lane: number): boolean {
  const usable = Math.min(task.workers, capacity);
  return lane === HERE ? usable === 0 : lane < usable;
}

function take(lane: number): Task | undefined {
  for (const task of queue) {
    const {signal} = task.options;
    if (!signal?.aborted && !mayRun(task, lane)) continue;
    queue.delete(task);
    if (!signal?.aborted) return task;
    task.reject(signal.reason);
  }
  return undefined;
}

async function runHere(task: Task): Promise<void> {
  await nextTask();
  if (task.workers > 0) {
    reportFallback(
      task.options,
      `Workers cannot be started (${startError}), so the calling thread builds clusters; ` +
        "serve lumanari's worker as a module of its own."
    );
  }
  await task.run(callJob);
}

async function runInWorker(task: Task, lane: number): Promise<void> {
  workers[lane] ??= new JobWorker();
  const worker = workers[lane];
  try {
    await worker.wake();
  } catch (error) {
    capacity = Math.min(capacity, lane);
    startError ??= error;
    return submit(task);
  }
  const call = (name: JobName, input: unknown) =>
    worker.call({name, input}, TAKES_INPUT.has(name) ? buffersOf(input) : []);
  await task.run(call).finally(() => worker.rest());
}

async function work(lane: number, first: Task): Promise<void> {
  busyLanes.add(lane);
  for (let task: Task | undefined = first; task; task = take(lane)) {
    await (lane === HERE ? runHere(task) : runInWorker(task, lane)).catch(task.reject);
  }
  busyLanes.delete(lane);
}

function submit(task: Task): void {
  for (let lane = HERE; lane < task.workers; lane++) {
    if (busyLanes.has(lane) || !mayRun(task, lane)) continue;
    work(lane, task);
    return;
  }
  queue.add(task);
}

/**
 * Runs one of `JOBS` in a worker. Jobs start in the order that they were asked for.
 *
 * @param prepare Makes the input once a worker is free, so that waiting jobs take no memory.
 */
export function runJob<Name extends JobName>(
  name: Name,
  prepare: () => JobInput<Name> | Promise<JobInput<Name>>,
  options: PoolOptions = {}
): Promise<JobOutput<Name>> {
  return new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    const run: Task['run'] = async call => {
      options.signal?.throwIfAborted();
      resolve((await call(name, await prepare())) as JobOutput<Name>);
    };
    submit({workers: workerCountOf(options), options, run, reject});
  });
}

/** Starts workers ahead of the jobs that will need them. Those jobs report any failure. */
export function startWorkers(options: PoolOptions = {}, most = MOST_WORKERS): void {
  const count = Math.min(workerCountOf(options), most);
  for (let worker = 0; worker < count; worker++) {
    runJob('buildMeshes', () => [], options).catch(() => {});
  }
}
