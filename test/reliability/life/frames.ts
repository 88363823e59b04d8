// What an application may do with frames, at moments that suit no runtime.

import {setImmediate} from 'node:timers/promises';
import {describe, expect, test} from 'vitest';
import {countWhere, instanceOf, lookingAt, surfaceOf} from '../../support/scenes.ts';
import {blob, placed} from '../../support/shapes.ts';
import {
  expectAsAfresh,
  expectSameLight,
  expectSamePicture,
  expectSameSurfaces,
  pictureOf,
  settledPictureOf
} from './pictures.ts';
import {
  ALL_RUNTIMES,
  FRONT,
  HISTORY_RUNTIMES,
  meshParameters,
  newFrame,
  newStage,
  rendererOf,
  SIDE,
  SIZE
} from './stage.ts';

/** Too many triangles to be built on the spot. */
const LARGE_MESH = blob(53);

export function describeFrames(context, pictures) {
  describe.each(ALL_RUNTIMES)('$name', runtime => {
    function start() {
      const stage = newStage(context.anari);
      return {...stage, frame: newFrame(context.anari, runtime, stage.world)};
    }

    test('frames of one world keep their own cameras, and outlive each other', async () => {
      const {anari, graphics} = context;
      const {world, balls, frame} = start();
      const placements = balls.getParameter('transform');
      const other = newFrame(anari, runtime, world, SIDE, [9, 7]);
      balls.setParameter('transform', placed({at: [0, 2, 0]})).commitParameters();
      frame.render();
      other.render();
      balls.setParameter('transform', placements).commitParameters();
      other.render();
      frame.render();
      graphics.submit();
      const [front, side] = await Promise.all([frame, other].map(pictureOf));
      expectSameSurfaces(front, await pictures.of(runtime));
      const alone = newFrame(anari, runtime, newStage(anari).world, SIDE, [9, 7]);
      alone.render();
      expectSameSurfaces(side, await pictureOf(alone));

      other.render();
      other.destroy();
      await pictures.expectIn(frame, runtime);
    });

    test('two renders before one submit each draw their own moment', async () => {
      const {graphics} = context;
      const {frame} = start();
      const [width, height] = SIZE;
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
      const textures = [0, 1].map(() =>
        graphics.createTexture({width, height, format: 'rgba8unorm', usage})
      );
      // The background is transparent, so alpha tells where each camera saw a surface.
      frame.state.renderer.setParameter('background', [0, 0, 0, 0]).commitParameters();
      for (const [index, view] of [FRONT, lookingAt([0, 9, 0.1], [0, 20, 0])].entries()) {
        const colorAttachments = [textures[index]];
        const framebuffer = graphics.createFramebuffer({width, height, colorAttachments});
        frame.state.camera.setParameters(view).commitParameters();
        frame.setParameter('framebuffer', framebuffer).commitParameters().render();
      }
      graphics.submit();
      const [scene, sky] = await Promise.all(
        textures.map(texture => coverageOf(graphics, texture))
      );
      const {depth} = await pictures.of(runtime);
      expect(scene / countWhere(depth.data, Number.isFinite)).toBeCloseTo(1, 0.5);
      expect(sky).toBe(0);
    });

    test('frames that are recorded and never submitted hold nothing up', async () => {
      const {anari} = context;
      const {world, frame} = start();
      const idle = newFrame(anari, runtime, world, SIDE);
      for (let count = 0; count < 5; count++) {
        idle.render();
        await setImmediate();
      }
      idle.destroy();
      frame.render();
      await setImmediate();
      await pictures.expectIn(frame, runtime);
      frame.render();
    });

    test('a frame may be resized at every render', async () => {
      const {frame} = start();
      for (const [index, size] of [[33, 7], [1, 1], [2, 65], [17, 17], [1, 9], SIZE].entries()) {
        frame.setParameter('size', size).commitParameters().render();
        if (index % 2 === 0) expect((await frame.map('color')).width).toBe(size[0]);
      }
      await pictures.expectIn(frame, runtime);
    });

    test('geometry may be replaced or dropped in mid-build', async () => {
      const {anari, graphics} = context;
      const {world, ball, frame} = start();
      const {geometry} = ball.getParameters();
      const [small, instance] = [geometry.getParameters(), world.getParameter('instance')];
      const dropped = instanceOf(anari, surfaceOf(anari, LARGE_MESH), [placed()]);
      geometry.setParameters(meshParameters(LARGE_MESH)).commitParameters();
      world.setParameter('instance', [...instance, dropped]).commitParameters();
      expect(frame.render().pendingGeometryCount).toBe(2);
      graphics.submit();

      const settling = settledPictureOf(frame);
      await setImmediate();
      geometry.setParameters(small).commitParameters();
      world.setParameter('instance', instance).commitParameters();
      frame.render();
      expectSamePicture(await settling, await pictures.of(runtime), runtime);
      expect(context.statuses.filter(({severity}) => severity !== 'info')).toEqual([]);
    });

    test.each(['frame', 'device'])('the %s may go with readbacks in flight', async which => {
      const {anari, graphics} = context;
      const {frame} = start();
      frame.render();
      graphics.submit();
      frame.render();
      const reads = Promise.all([pictureOf(frame), frame.pick(8, 8), frame.readStatistics()]);
      const settling = expect(frame.settle({frames: 1000})).rejects.toThrow(/is destroyed/);
      if (which === 'frame') await frame.map('depth');
      (which === 'frame' ? frame : anari).destroy();
      const [picture, picked, statistics] = await reads;
      expectSameSurfaces(picture, await pictures.of(runtime));
      expect(picked.distance).toBeCloseTo(picture.depth.data[8 * SIZE[0] + 8]);
      expect(statistics.instanceCount).toBe(3);
      await settling;
    });
  });

  test.each(HISTORY_RUNTIMES)(
    'the history of $subtype outlasts odd sizes and a new start',
    async runtime => {
      const {anari, graphics} = context;
      const frame = newFrame(anari, runtime, newStage(anari).world);
      for (const size of [[33, 7], [1, 1], [2, 65], SIZE]) {
        if (size[0] === 2) anari.replaceDevice(graphics);
        frame.setParameter('size', size).commitParameters().render();
        frame.render();
        expect((await frame.map('radiance')).data.every(Number.isFinite)).toBe(true);
      }
      const fresh = newFrame(anari, runtime, newStage(anari).world);
      await expectSameLight(frame, fresh, runtime);
    }
  );

  test('a frame may change its renderer at every render', async () => {
    const {anari, graphics} = context;
    const frame = newFrame(anari, ALL_RUNTIMES[0], newStage(anari).world);
    for (const [index, runtime] of [...ALL_RUNTIMES, ...ALL_RUNTIMES.toReversed()].entries()) {
      frame.setParameter('renderer', rendererOf(anari, runtime)).commitParameters().render();
      if (index % 3 === 1) graphics.submit();
      if (index % 3 === 2) expectSameSurfaces(await pictureOf(frame), await pictures.of(runtime));
    }
    await expectAsAfresh(frame, ALL_RUNTIMES[0]);
  });
}

/** The sum of a texture's alpha. It is destroyed. */
async function coverageOf(graphics, texture): Promise<number> {
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = graphics.createBuffer({
    byteLength: texture.computeMemoryLayout().byteLength,
    usage
  });
  texture.readBuffer({}, buffer);
  const bytes = await buffer.readAsync();
  buffer.destroy();
  texture.destroy();
  return bytes.reduce((sum, value, at) => sum + (at % 4 === 3 ? value / 0xff : 0), 0);
}
