import {setImmediate, setTimeout} from 'node:timers/promises';
import {afterEach, expect, test, vi} from 'vitest';
import {waitForGpu} from '../../src/platform/node/gpu-waits.ts';

/** Turns the event loop as Dawn does, with a clock on which each turn takes `milliseconds`. */
async function sleepsOver(turns: number, milliseconds: number, ending = () => {}) {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const wait = vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out');
  const poll = async () => {
    for (let turn = 0; turn < turns; turn++, now += milliseconds) await setImmediate();
    ending();
  };
  await waitForGpu(poll()).catch(() => {});
  const during = wait.mock.calls.map(call => call[3] as number);
  await poll().catch(() => {});
  return {during, afterCount: wait.mock.calls.length - during.length};
}

// The pacing loop takes one more turn to end, and must do so on the test's clock.
afterEach(() => setTimeout());

test('a long wait sleeps in idle turns, longer as it goes on, and only until it ends', async () => {
  const {during, afterCount} = await sleepsOver(300, 0.1);
  expect(during.length).toBeGreaterThan(250);
  expect(during[0]).toBeLessThan(0.1);
  expect(during.at(-1)).toBe(0.5);
  expect(afterCount).toBe(0);
});

test('a wait that fails ends too', async () => {
  const {during, afterCount} = await sleepsOver(100, 0.1, () => {
    throw new Error('lost');
  });
  expect(during.length).toBeGreaterThan(0);
  expect(afterCount).toBe(0);
});

test('neither a short wait nor a thread with other work sleeps', async () => {
  expect((await sleepsOver(10, 0.1)).during).toEqual([]);
  expect((await sleepsOver(300, 1)).during).toEqual([]);
});
