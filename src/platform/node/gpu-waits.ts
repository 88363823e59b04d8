// While any promise of Dawn's is pending, it polls in every turn of the event loop, and makes a native
// function each time. That takes a whole core, and collecting those functions holds the thread for
// tenths of a second. So during a wait, turns in which nothing else happens end in a short sleep.

import {setImmediate} from 'node:timers/promises';

/** A turn that takes longer has done more than poll. */
const IDLE_TURN_MILLISECONDS = 0.2;
/** A sleep is this share of the idle time before it, so that it adds little to a wait of any length. */
const SLEEP = {share: 1 / 32, leastMilliseconds: 0.05, mostMilliseconds: 0.5};

const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
let waitCount = 0;
let isPacing = false;
let idleSince = 0;

async function paceIdleTurns(): Promise<void> {
  isPacing = true;
  while (waitCount > 0) {
    const sleep = Math.min(SLEEP.share * (performance.now() - idleSince), SLEEP.mostMilliseconds);
    if (sleep >= SLEEP.leastMilliseconds) Atomics.wait(neverSignalled, 0, 0, sleep);
    const start = performance.now();
    await setImmediate(undefined, {ref: false});
    const end = performance.now();
    if (end - start > IDLE_TURN_MILLISECONDS) idleSince = end;
  }
  isPacing = false;
}

/** Returns a promise of WebGPU's, which this thread then waits for without spinning. */
export function waitForGpu<Result>(work: Promise<Result>): Promise<Result> {
  const end = () => waitCount--;
  waitCount++;
  idleSince = performance.now();
  work.then(end, end);
  if (!isPacing) paceIdleTurns();
  return work;
}
