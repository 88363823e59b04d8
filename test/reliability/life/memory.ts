// The GPU has less memory than a scene would take.

import {describe, expect, test} from 'vitest';
import {countWhere} from '../../support/scenes.ts';
import {blob} from '../../support/shapes.ts';
import {pictureOf} from './pictures.ts';
import {ALL_RUNTIMES, meshParameters, newFrame, newStage, SIZE} from './stage.ts';

const LOWERED = /run out of memory, so detail is lowered/;
const EXHAUSTED = /run out of memory even at the lowest detail/;
const [NANITE] = ALL_RUNTIMES;

/**
 * Runs work on a GPU of so many bytes. WebGPU refuses all that was recorded with a resource that it
 * could not make, and those are the only errors that are let pass.
 */
async function withCapacity({graphics, ledger}, capacityBytes: number, work) {
  const {handle} = graphics;
  handle.pushErrorScope('validation');
  ledger.capacityBytes = capacityBytes;
  try {
    return await work();
  } finally {
    ledger.capacityBytes = Infinity;
    expect((await handle.popErrorScope())?.message ?? '[Invalid ').toMatch(/^\[Invalid /);
  }
}

export function describeMemory(context, pictures) {
  const messages = () => context.statuses.map(({message}) => message);

  describe('where the GPU runs out of memory', () => {
    test('detail is lowered until the scene fits, and raised when the application asks', async () => {
      const {anari, graphics, ledger} = context;
      const {world, ball} = newStage(anari);
      const frame = newFrame(anari, NANITE, world);
      await frame.settle();
      const bytesBesideMesh = ledger.bytes;
      ball
        .getParameter('geometry')
        .setParameters(meshParameters(blob(70)))
        .commitParameters();
      await frame.settle();
      const [whole, {depth}] = await Promise.all([frame.readStatistics(), pictureOf(frame)]);

      anari.replaceDevice(graphics);
      const capacityBytes = bytesBesideMesh + 0.9 * whole.geometryBytes;
      await withCapacity(context, capacityBytes, () => frame.settle());
      expect((await frame.readStatistics()).geometryBytes).toBeLessThan(whole.geometryBytes);
      const coarse = (await frame.map('depth')).data;
      const isApart = (value, at) => Math.abs(value - depth.data[at]) > 0.1;
      expect(countWhere(coarse, isApart)).toBeLessThan(3);
      expect(messages()).not.toEqual([]);
      for (const message of messages()) expect(message).toMatch(LOWERED);

      anari.replaceDevice(graphics);
      expect((await frame.readStatistics()).geometryBytes).toBe(whole.geometryBytes);
    });

    test.each(ALL_RUNTIMES)('a loop of $name says so, and goes on to draw', async runtime => {
      const {anari, graphics, ledger} = context;
      const frame = newFrame(anari, runtime, newStage(anari).world);
      frame.render();
      await frame.map('depth');
      // Another program takes all that is left, for as long as one frame lasts.
      await withCapacity(context, ledger.bytes, async () => {
        frame.setParameter('size', [64, 64]).commitParameters().render();
        graphics.submit();
        await graphics.handle.queue.onSubmittedWorkDone();
      });
      expect(context.statuses).toEqual([
        {severity: 'warning', message: expect.stringMatching(LOWERED)}
      ]);
      await pictures.expectIn(frame.setParameter('size', SIZE).commitParameters(), runtime);
    });

    test('a read gives the picture, and not the zeros of a frame that failed', async () => {
      const {anari, ledger} = context;
      const frame = newFrame(anari, NANITE, newStage(anari).world);
      const expected = await pictures.of(NANITE);
      const depth = await withCapacity(context, 0, () => {
        frame.render();
        ledger.capacityBytes = Infinity;
        return frame.map('depth');
      });
      expect(depth).toEqual(expected.depth);
    });

    test('a still that is lost to its own readback is rendered again, with all its samples', async () => {
      const {anari, ledger} = context;
      const runtime = ALL_RUNTIMES.find(({subtype}) => subtype === 'raytrace');
      const frame = newFrame(anari, runtime, newStage(anari).world);
      const {accumulatedSamples} = (await frame.settle({frames: 3})).rayTracing;
      await withCapacity(context, 0, () => {
        const reading = frame.map('radiance');
        ledger.capacityBytes = Infinity;
        return reading;
      });
      expect(messages()).toEqual([expect.stringMatching(LOWERED)]);
      expect((await frame.readStatistics()).rayTracing).toMatchObject({accumulatedSamples});
    });

    test('a frame that fits at no detail is an error, and draws again once it is smaller', async () => {
      const {anari, graphics, ledger} = context;
      const frame = newFrame(anari, NANITE, newStage(anari).world);
      await frame.settle();
      await withCapacity(context, 2 * ledger.bytes, async () => {
        frame.setParameter('size', [2048, 2048]).commitParameters();
        await expect(frame.map('color').then(() => frame.settle())).rejects.toThrow(EXHAUSTED);
        const {refusalCount} = ledger;
        expect(frame.render()).toMatchObject({instanceCount: 3, drawCount: 0});
        graphics.submit();
        expect(ledger.refusalCount).toBe(refusalCount);
      });
      expect(context.statuses.at(-1)).toEqual({
        severity: 'error',
        message: expect.stringMatching(EXHAUSTED)
      });
      expect(frame.setParameter('size', SIZE).commitParameters().render().drawCount).not.toBe(0);
      await pictures.expectIn(frame, NANITE);
    });
  });
}
