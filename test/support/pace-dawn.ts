// While Dawn waits for the GPU, it polls from the global `setImmediate` with no pause. That takes a
// whole core from a software driver, so here it polls once a millisecond.

import {setImmediate, setTimeout} from 'node:timers';

const isNative = callback => String(callback).endsWith('{ [native code] }');

globalThis.setImmediate = (callback, ...values) =>
  isNative(callback) ? setTimeout(callback, 1, ...values) : setImmediate(callback, ...values);
