// Memory has run out, and the GPU has yet to free what the device let go.

import {setTimeout as sleep} from 'node:timers/promises';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {LOWERED} from './refusals.ts';
import {ALL_RUNTIMES, newFrame, newStage, SIZE} from './stage.ts';

const [NANITE] = ALL_RUNTIMES;
const FRAME_MILLISECONDS = 5;
const BUSY_FRAMES = 10;

function limitMemory(ledger, capacityBytes: number): void {
  Object.assign(ledger, {capacityBytes, freesLate: true});
  onTestFinished(() => void Object.assign(ledger, {capacityBytes: Infinity, freesLate: false}));
}

/** A frame that just fits again, once `finish` has let a busy GPU end its work. */
async function frameOnBusyGpu({anari, graphics, ledger}) {
  const frame = newFrame(anari, NANITE, newStage(anari).world);
  await frame.settle();
  const {queue} = graphics.handle;
  const whenDone = queue.onSubmittedWorkDone.bind(queue);
  let finish: () => void;
  const finished = new Promise<void>(resolve => (finish = resolve));
  vi.spyOn(queue, 'onSubmittedWorkDone').mockImplementation(() => finished.then(whenDone));
  limitMemory(ledger, ledger.bytes);

  frame.setParameter('size', [64, 64]).commitParameters().render();
  graphics.submit();
  await vi.waitFor(() => expect(ledger.bytes).toBe(0), 60_000);
  return {frame: frame.setParameter('size', SIZE).commitParameters(), finish};
}

const CALLS = {
  settle: frame => frame.settle(),
  pick: frame => frame.pick(8, 6),
  render: frame => frame.render(),
  texture: frame => frame.texture
};

export function describeFreeing(context, pictures) {
  describe('until the GPU has freed its memory', () => {
    test.each(Object.keys(CALLS))('%s lowers detail no further', async name => {
      const {frame, finish} = await frameOnBusyGpu(context);
      const calls = [];
      for (let count = 0; count < BUSY_FRAMES; count++) {
        calls.push(CALLS[name](frame));
        context.graphics.submit();
        await sleep(FRAME_MILLISECONDS);
      }
      finish();
      await Promise.all([...calls, frame.settle()]);
      expect(context.statuses).toEqual([LOWERED]);
      context.ledger.capacityBytes = Infinity;
      await pictures.expectIn(frame, NANITE);
    });

    test('settle does not give up, so a smaller frame then fits at full detail', async () => {
      const {anari, ledger, statuses} = context;
      const frame = newFrame(anari, NANITE, newStage(anari).world);
      await frame.settle();
      limitMemory(ledger, 1.2 * ledger.bytes);
      frame.setParameter('size', [1024, 1024]).commitParameters();
      await expect(frame.settle()).rejects.toThrow(/lowest detail/);
      expect(statuses.splice(0).at(-1).severity).toBe('error');
      await frame.setParameter('size', SIZE).commitParameters().settle();
      expect(statuses).toEqual([]);
    });

    test('a fresh start ends the wait, and leaves nothing to warn of', async () => {
      const {anari, graphics, ledger} = context;
      const {frame, finish} = await frameOnBusyGpu(context);
      ledger.capacityBytes = Infinity;
      const reading = frame.map('depth');
      graphics.handle.queue.onSubmittedWorkDone.mockRestore();
      anari.replaceDevice(graphics);
      await reading;
      finish();
      await pictures.expectIn(frame, NANITE);
      expect(context.statuses).toEqual([]);
    });
  });
}
