import {afterEach, beforeAll, expect, vi} from 'vitest';
import {useDevice} from '../../support/gpu.ts';
import {Ledger} from './ledger.ts';

/** `useDevice`, which also fails a test after which anything stays on the GPU. */
export function useAuditedDevice(options = {portable: true}) {
  const context = Object.assign(useDevice(options), {ledger: undefined});
  beforeAll(() => {
    context.ledger = new Ledger(context.graphics);
    return () => context.ledger.close();
  });
  // Hooks that follow a test run last to first, so no further submission helps this one.
  afterEach(async () => {
    const {anari, graphics, ledger} = context;
    anari.destroy();
    await graphics.handle.queue.onSubmittedWorkDone();
    await vi.waitFor(() => expect(ledger.entries).toEqual([]), 5000).finally(() => ledger.clear());
  });
  return context;
}
