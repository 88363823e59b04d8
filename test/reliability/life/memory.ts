// The GPU has less memory than a scene would take.

import {ANARIDevice} from 'lumanari';
import {describeScene} from 'lumanari/scene';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {countWhere} from '../../support/scenes.ts';
import {blob} from '../../support/shapes.ts';
import {pictureOf} from './pictures.ts';
import {LOWERED} from './refusals.ts';
import {ALL_RUNTIMES, meshParameters, newFrame, newStage, SIZE} from './stage.ts';

const EXHAUSTED = /run out of memory even at the lowest detail/;
const [NANITE] = ALL_RUNTIMES;
/** For a software driver to finish its frames. */
const WAIT_MILLISECONDS = 120_000;

/** Runs work on a GPU of so many bytes. */
async function withCapacity({ledger}, capacityBytes: number, work) {
  ledger.capacityBytes = capacityBytes;
  try {
    return await work();
  } finally {
    ledger.capacityBytes = Infinity;
  }
}

/** Resizes, renders and submits while no memory is left. WebGPU has yet to tell of it. */
function loseFrame({graphics, ledger}, frame): void {
  ledger.capacityBytes = 0;
  frame.setParameter('size', [64, 64]).commitParameters().render();
  graphics.submit();
  ledger.capacityBytes = Infinity;
}

function newListenedDevice(graphics) {
  const onStatus = vi.fn();
  return {anari: new ANARIDevice(graphics, {onStatus}), onStatus};
}

/** A frame of a user's runtime, which makes one buffer and clears it. */
function newClearingFrame({anari, graphics}, bufferProps) {
  const factory = vi.fn((_, {memory}) => {
    const buffer = memory.createBuffer({...bufferProps, usage: GPUBufferUsage.COPY_DST});
    return {
      render({committedWorld}) {
        graphics.commandEncoder.handle.clearBuffer(buffer.handle);
        return {...committedWorld.counts, drawCount: 0};
      },
      destroyFrame() {},
      destroy: () => buffer.destroy()
    };
  });
  anari.registerRenderer('clearing', factory);
  return {frame: newFrame(anari, {subtype: 'clearing'}, newStage(anari).world), factory};
}

export function describeMemory(context, pictures) {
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
      expect(context.statuses).not.toEqual([]);
      for (const status of context.statuses) expect(status).toEqual(LOWERED);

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
        await vi.waitFor(() => expect(context.statuses).toEqual([LOWERED]), WAIT_MILLISECONDS);
      });
      expect(ledger.bytes).toBe(0);
      frame.setParameter('size', SIZE).commitParameters().render();
      expect(ledger.bytes).toBeGreaterThan(0);
      await pictures.expectIn(frame, runtime);
    });

    test('settle gives up at the lowest detail, though each status makes the application render', async () => {
      const {graphics} = context;
      const {anari, onStatus} = newListenedDevice(graphics);
      const frame = newFrame(anari, NANITE, newStage(anari).world);
      onStatus.mockImplementation(() => {
        frame.render();
        graphics.submit();
      });
      await withCapacity(context, 0, () => expect(frame.settle()).rejects.toThrow(EXHAUSTED));
      expect(onStatus.mock.calls.filter(([{severity}]) => severity === 'error')).toHaveLength(1);
      anari.destroy();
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

    test.each([
      {failures: 1, rendersAtStatus: false},
      {failures: 3, rendersAtStatus: false},
      {failures: 1, rendersAtStatus: true}
    ])('a still that is lost to its readback gets all its samples, once: %o', async options => {
      const {graphics, ledger} = context;
      const {anari, onStatus} = newListenedDevice(graphics);
      const runtime = ALL_RUNTIMES.find(({subtype}) => subtype === 'raytrace');
      const frame = newFrame(anari, runtime, newStage(anari).world);
      const {accumulatedSamples} = (await frame.settle({frames: 3})).rayTracing;
      if (options.rendersAtStatus) onStatus.mockImplementation(() => frame.render());
      let refused = 0;
      vi.spyOn(ledger, 'refuses').mockImplementation(
        () => refused < options.failures && refused === onStatus.mock.calls.length && ++refused > 0
      );
      await frame.map('radiance');
      expect(onStatus.mock.calls).toEqual(Array(options.failures).fill([LOWERED]));
      expect((await frame.readStatistics()).rayTracing.accumulatedSamples).toBe(
        (accumulatedSamples / 3) * (options.rendersAtStatus ? 4 : 3)
      );
      anari.destroy();
    });

    test('render() leaves the submission to the application, and luma.gl logs nothing while it debugs', async () => {
      const {anari, graphics, ledger} = context;
      const frame = newFrame(anari, NANITE, newStage(anari).world);
      await frame.settle();
      const reportError = vi.spyOn(graphics, 'reportError');
      const encoder = graphics.commandEncoder;
      graphics.props.debug = true;
      onTestFinished(() => {
        graphics.props.debug = false;
      });
      await withCapacity(context, ledger.bytes, () => {
        frame.setParameter('size', [64, 64]).commitParameters().render();
        expect(graphics.commandEncoder).toBe(encoder);
        graphics.submit();
      });
      await frame.settle();
      expect(reportError).not.toHaveBeenCalled();
      expect(context.statuses).toEqual([LOWERED]);
    });

    test.each([
      ['a size', {byteLength: 1 << 20}],
      ['data', {data: new Float32Array(1 << 18)}]
    ])(
      "a user's runtime starts afresh after an unsubmitted frame (buffer with %s)",
      async (_, props) => {
        const {frame, factory} = newClearingFrame(context, props);
        await withCapacity(context, 0, () => frame.render());
        await vi.waitFor(() => expect(context.statuses).toEqual([LOWERED]), WAIT_MILLISECONDS);
        await frame.settle();
        expect(factory).toHaveBeenCalledTimes(2);
      }
    );

    test("data that is too long for a user's buffer is not put down to memory", async () => {
      const {frame} = newClearingFrame(context, {byteLength: 4, data: new Float32Array(2)});
      await expect(frame.settle()).rejects.toThrow(RangeError);
      expect(context.statuses).toEqual([]);
      // Luma.gl hands out no buffer to destroy.
      context.ledger.clear();
    });

    test('another ANARI device starts afresh only if its commands were lost too', async () => {
      const {graphics} = context;
      const others = [graphics, graphics].map(newListenedDevice);
      const [failing, sharing, apart] = [context, ...others].map(({anari: device}) =>
        newFrame(device, NANITE, newStage(device).world)
      );
      try {
        await failing.settle();
        // The first frames of these upload all of their scenes.
        apart.render();
        graphics.submit();
        const {texture} = apart;
        sharing.render();
        loseFrame(context, failing);
        await pictures.expectSettledIn(sharing, NANITE);
        await pictures.expectSettledIn(apart, NANITE);
        expect(apart.texture).toBe(texture);
      } finally {
        for (const other of others) other.anari.destroy();
      }
      expect(context.statuses).toEqual([LOWERED]);
      expect(others.map(({onStatus}) => onStatus.mock.calls)).toEqual([[[LOWERED]], []]);
    });

    test('a failure that is heard of after a fresh start changes nothing', async () => {
      const {anari, graphics} = context;
      const frame = newFrame(anari, NANITE, newStage(anari).world);
      await frame.settle();
      loseFrame(context, frame);
      anari.replaceDevice(graphics);
      frame.setParameter('size', SIZE).commitParameters().render();
      await pictures.expectSettledIn(frame, NANITE);
      expect(context.statuses).toEqual([]);
    });

    test("the application's own mistake is not put down to a later failure", async () => {
      const {anari, graphics} = context;
      const frame = newFrame(anari, NANITE, newStage(anari).world);
      await frame.settle();
      const reportError = vi.spyOn(graphics, 'reportError').mockReturnValue(() => {});
      vi.spyOn(graphics, 'debug').mockReturnValue();
      frame.setParameter('size', [32, 32]).commitParameters().render();
      graphics.commandEncoder.handle.popDebugGroup();
      graphics.submit();
      loseFrame(context, frame);
      await frame.settle();
      expect(reportError).toHaveBeenCalledOnce();
      expect(context.errors.splice(0)).toEqual([expect.stringMatching(/debug group/i)]);
      expect(context.statuses).toEqual([LOWERED]);
    });

    test.each([0, 1])('saving a texture fails, and gives no zeros (buffer %i)', async refused => {
      const {anari, graphics, ledger} = context;
      const image = graphics.createTexture({width: 2, height: 1, format: 'rgba8unorm'});
      const {world, ball} = newStage(anari);
      const color = anari.newSampler('image2D', {image});
      ball.state.material.setParameter('color', color).commitParameters();
      let count = 0;
      vi.spyOn(ledger, 'refuses').mockImplementation(() => count++ === refused);
      const frame = newFrame(anari, NANITE, world);
      await expect(describeScene(frame)).rejects.toThrow(/read back: .* run out of memory/);
      image.destroy();
      await expect(describeScene(frame)).rejects.toThrow(/read back: it is destroyed/);
    });

    test('a frame that is made smaller before its last failure is heard of draws', async () => {
      const {anari, graphics, ledger, statuses} = context;
      const frame = newFrame(anari, NANITE, newStage(anari).world);
      await frame.settle();
      await withCapacity(context, 2 * ledger.bytes, async () => {
        for (let count = 1; statuses.at(-1)?.severity !== 'error'; count++) {
          frame.setParameter('size', [2048, 2048]).commitParameters().render();
          graphics.submit();
          frame.setParameter('size', SIZE).commitParameters();
          await vi.waitFor(() => expect(statuses).toHaveLength(count), WAIT_MILLISECONDS);
        }
      });
      expect(frame.render().drawCount).not.toBe(0);
      await pictures.expectIn(frame, NANITE);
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
