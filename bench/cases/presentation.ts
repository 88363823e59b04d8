import {Texture} from '@luma.gl/core';
import type {Case} from '../harness/case.ts';
import {measureField} from '../harness/measure.ts';

export const presentation: Case = {
  description: "The medium field into the frame's own texture, and into a framebuffer",
  async *run(session) {
    const size = session.options.mediumField;
    const [width, height] = session.options.size;
    const anari = await session.device();
    const setup = {anari, size, scene: await session.dragonField(anari, size)};
    yield* measureField(session, {...setup, work: `Field ${size}, to the frame's texture`});

    // The format and usage of a canvas, which a compute pass cannot write.
    const usage = Texture.RENDER | Texture.COPY_SRC;
    const texture = anari.device.createTexture({width, height, format: 'bgra8unorm', usage});
    const framebuffer = anari.device.createFramebuffer({
      width,
      height,
      colorAttachments: [texture]
    });
    yield* measureField(session, {...setup, framebuffer, work: `Field ${size}, to a framebuffer`});
    framebuffer.destroy();
    texture.destroy();
  }
};
