import type {Buffer, Texture} from '@luma.gl/core';
import {type Gpu, WORD_BYTES} from '../../gpu/index.ts';
import {DepthPyramid} from './depth-pyramid.ts';
import {createDummyAttachment, guardedViewport} from './rasterizer.ts';

interface TargetOptions {
  depthOnly?: boolean;
  /** For an output that stores pixels in its own way. */
  pixelWords?: number;
  /** Of the largest view, where several share the target. */
  viewSize?: readonly [number, number];
}

/** Pixels that clusters are rasterised into, with the depth pyramid that outlives each frame. */
export class ClusterTarget {
  readonly size: readonly [number, number];
  /** In rows. A pixel is a payload and a depth key or, depth only, the key. */
  readonly pixels: Buffer;
  readonly pixelWords: number;
  readonly pyramid: DepthPyramid;
  readonly attachment: Texture;
  readonly viewport: ReturnType<typeof guardedViewport>;
  /** Whether the pyramid is that of the last frame. */
  hasPyramid = false;

  constructor(
    gpu: Gpu,
    size: readonly [number, number],
    {depthOnly = false, pixelWords = depthOnly ? 1 : 2, viewSize = size}: TargetOptions = {}
  ) {
    this.size = size;
    this.pixelWords = pixelWords;
    const pixelBytes = this.pixelWords * WORD_BYTES;
    if (size[0] * size[1] * pixelBytes > gpu.largestBinding) {
      throw new Error(
        `A frame of ${size.join(' × ')} is more than the ${gpu.largestBinding / pixelBytes} pixels that ` +
          'this device allows; render it in parts with frame.exportTiles.'
      );
    }
    this.pixels = gpu.createBuffer('visibility buffer', size[0] * size[1] * pixelBytes);
    this.pyramid = new DepthPyramid(gpu, size);
    this.attachment = createDummyAttachment(gpu, viewSize);
    this.viewport = guardedViewport(gpu, viewSize);
  }

  destroy(): void {
    this.pixels.destroy();
    this.pyramid.destroy();
    this.attachment.destroy();
  }
}
