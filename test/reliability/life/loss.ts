// A graphics device is lost, or replaced while it works.

import {Texture} from '@luma.gl/core';
import {ANARIDevice} from 'lumanari';
import {createHeadlessDevice} from 'lumanari/node';
import {describeScene} from 'lumanari/scene';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {blob} from '../../support/shapes.ts';
import {expectSamePicture, pictureOf} from './pictures.ts';
import {ALL_RUNTIMES, newFrame, newStage, SIZE} from './stage.ts';

const LOST = /graphics device is lost.*replaceDevice/;
const [NANITE] = ALL_RUNTIMES;

/** An ANARI device on a graphics device of its own, which `lose` takes away as a driver's reset does. */
async function doomedDevice() {
  const graphics = await createHeadlessDevice({portable: true});
  const {handle} = graphics;
  const lost = handle.lost.then(() => ({reason: 'unknown', message: 'The driver was reset.'}));
  Object.defineProperty(handle, 'lost', {value: lost});
  const statuses = [];
  const anari = new ANARIDevice(graphics, {onStatus: status => statuses.push(status)});
  // Dawn has been seen to abort Node as it destroyed a device for the second time.
  onTestFinished(() => void (graphics.isLost || graphics.destroy()));
  return {anari, graphics, statuses, lose: () => handle.destroy()};
}

export function describeLoss(context, pictures, runtimesToLose) {
  describe('after a loss', () => {
    test('the retained scene draws on a new graphics device, with what was edited meanwhile', async () => {
      const {anari, graphics, statuses, lose} = await doomedDevice();
      const {world, lamp} = newStage(anari);
      lamp.setParameter('intensity', 60).commitParameters();
      const frames = ALL_RUNTIMES.map(runtime => newFrame(anari, runtime, world));
      const drawn = frames.filter((_, index) => runtimesToLose.includes(ALL_RUNTIMES[index]));
      for (const frame of drawn) frame.render();
      await Promise.all(drawn.map(pictureOf));
      const waiting = drawn.flatMap(frame => [frame.settle({frames: 1000}), frame.map('color')]);
      lose();
      for (const {reason} of await Promise.allSettled(waiting))
        expect(reason.message).toMatch(/is lost/);

      await graphics.lost;
      await vi.waitFor(() => expect(statuses).toHaveLength(1));
      lamp.setParameter('intensity', 6).commitParameters();
      for (const frame of frames) {
        expect(frame.render()).toMatchObject({instanceCount: 3, drawCount: 0});
        graphics.submit();
        for (const call of [frame.settle(), frame.map('color'), frame.readStatistics()])
          await expect(call).rejects.toThrow(LOST);
      }
      expect(statuses).toEqual([{severity: 'error', message: expect.stringMatching(LOST)}]);
      expect(() => anari.replaceDevice(graphics)).toThrow(/lost or destroyed already/);

      anari.replaceDevice(context.graphics);
      expect(anari.device).toBe(context.graphics);
      for (const [index, frame] of frames.entries()) {
        await pictures.expectIn(frame, ALL_RUNTIMES[index]);
        expect(frame.texture.device).toBe(context.graphics);
      }
      expect(statuses).toHaveLength(1);
      anari.destroy();
    });

    test('what belonged to the old graphics device is named, until it is replaced', async () => {
      const {anari, graphics, statuses, lose} = await doomedDevice();
      const [width, height] = SIZE;
      const usage = Texture.RENDER | Texture.SAMPLE;
      const image = graphics.createTexture({width, height, format: 'rgba8unorm', usage});
      const framebuffer = graphics.createFramebuffer({width, height, colorAttachments: [image]});
      const {world, ball} = newStage(anari);
      const {material} = ball.getParameters();
      const frame = newFrame(anari, NANITE, world).setParameter('framebuffer', framebuffer);
      frame.commitParameters();
      const sampler = anari.newSampler('image2D', {image});
      lose();
      anari.replaceDevice(context.graphics);

      expect(() => frame.render()).toThrow(/"framebuffer" belongs to another graphics device/);
      frame.unsetParameter('framebuffer').commitParameters();
      await pictures.expectIn(frame, NANITE);
      material.setParameter('color', sampler).commitParameters();
      await frame.settle();
      expect(statuses.map(({message}) => message)).toEqual([
        expect.stringMatching(/image belongs to another graphics device/)
      ]);
      await expect(describeScene(frame)).rejects.toThrow(/read back: its graphics device is lost/);
      anari.destroy();
    });

    test('an application that destroyed the device itself hears of it only if it renders', async () => {
      const graphics = await createHeadlessDevice({portable: true});
      const statuses = [];
      const anari = new ANARIDevice(graphics, {onStatus: status => statuses.push(status)});
      graphics.destroy();
      await graphics.lost;
      expect(statuses).toEqual([]);
      newFrame(anari, NANITE, anari.newWorld()).render();
      expect(statuses).toEqual([{severity: 'error', message: expect.stringMatching(LOST)}]);
      anari.destroy();
      expect(() => anari.replaceDevice(context.graphics)).toThrow(/ANARI device is destroyed/);
    });
  });

  describe('a graphics device that is replaced while it works', () => {
    test.each(ALL_RUNTIMES)('lets $name finish what was asked of it', async runtime => {
      const {anari, graphics} = context;
      const frame = newFrame(anari, runtime, newStage(anari).world);
      frame.render();
      const settling = frame.settle();
      await frame.map('depth');
      anari.replaceDevice(graphics);
      await settling;
      expectSamePicture(await pictureOf(frame), await pictures.of(runtime), runtime);
      expect(context.statuses).toEqual([]);
    });

    test('builds no mesh again', async () => {
      const {anari, graphics} = context;
      const frame = newFrame(anari, NANITE, newStage(anari, blob(53)).world);
      expect(frame.render().pendingGeometryCount).toBe(1);
      anari.replaceDevice(graphics);
      await frame.settle();
      anari.replaceDevice(graphics);
      expect(frame.render().pendingGeometryCount).toBe(0);
    });
  });
}
