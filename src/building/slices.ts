// The calling thread's share of all builds, done in slices so that its event loop keeps turning.

import {nextTask} from '#platform/workers';
import type {Steps} from '../clusters/steps.ts';

const SLICE_MILLISECONDS = 5;

/** Each does one step, and says whether it has ended. They run in turn, each to its end. */
const queue: (() => boolean)[] = [];

async function drain(): Promise<void> {
  while (queue.length > 0) {
    await nextTask();
    const end = performance.now() + SLICE_MILLISECONDS;
    do {
      if (queue[0]()) queue.shift();
    } while (queue.length > 0 && performance.now() < end);
  }
}

export function inSlices<Result>(steps: Steps<Result>, signal?: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    queue.push(() => {
      try {
        signal?.throwIfAborted();
        const step = steps.next();
        if (step.done) resolve(step.value);
        return step.done === true;
      } catch (error) {
        reject(error);
        return true;
      }
    });
    if (queue.length === 1) drain();
  });
}
