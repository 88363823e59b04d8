import {type Buffer, Texture} from '@luma.gl/core';
import {type Gpu, WORD_BYTES} from '../../gpu/index.ts';
import {DepthPyramid} from './depth-pyramid.ts';
import {MAX_SOFTWARE_LIMIT, THREAD_LIMIT} from './limits.ts';

/** Render passes need an attachment, though nothing is written to it. */
export const DUMMY_FORMAT = 'r8unorm';

interface TargetOptions {
  depthOnly?: boolean;
  /** For an output that stores pixels in its own way. */
  pixelWords?: number;
  /** Of the largest view, where several share the target. */
  viewSize?: readonly [number, number];
}

/**
 * The viewport for views of up to `size`. It reaches past them by the largest software triangle,
 * since clipping moves an edge, which must not happen to one that the two rasterisers share.
 * As a power of two, it maps snapped vertices to clip space and back without rounding.
 */
function guardedViewport(gpu: Gpu, size: readonly number[]) {
  const largest = gpu.handle.limits.maxTextureDimension2D;
  const extent = size.map(pixels =>
    Math.min(2 ** Math.ceil(Math.log2(pixels + 2 * MAX_SOFTWARE_LIMIT + 4)), largest)
  );
  const origin = size.map((pixels, axis) => -((extent[axis] - pixels) >> 1));
  return {
    origin,
    extent,
    /** How far it does reach. A view near the device's largest still scans small triangles. */
    guard: Math.max(-Math.max(...origin) - 2, THREAD_LIMIT),
    center: origin.map((start, axis) => start + extent[axis] / 2),
    clipPerPixel: [2 / extent[0], -2 / extent[1]]
  };
}

/** What selecting clusters needs to know of a target. */
export type TargetShape = Pick<ClusterTarget, 'size' | 'pixelWords' | 'viewport' | 'pyramid'>;

/** For square views that a kernel makes, whose pixels lie elsewhere. Destroy its pyramid. */
export function shapeOfMadeViews(gpu: Gpu, side: number, pixelWords: number): TargetShape {
  const size = [side, side] as const;
  return {
    size,
    pixelWords,
    viewport: guardedViewport(gpu, size),
    pyramid: new DepthPyramid(gpu, size)
  };
}

/** Pixels that clusters are rasterised into, with the depth pyramid that outlives each frame. */
export class ClusterTarget {
  readonly size: readonly [number, number];
  /** In rows. A pixel is a payload and a depth key or, depth only, the key. */
  readonly pixels: Buffer;
  readonly pixelCount: number;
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
    this.pixelCount = size[0] * size[1];
    this.pixelWords = pixelWords;
    const pixelBytes = this.pixelWords * WORD_BYTES;
    if (this.pixelCount * pixelBytes > gpu.largestBinding) {
      throw new Error(
        `A frame of ${size.join(' × ')} is more than the ${gpu.largestBinding / pixelBytes} pixels that ` +
          'this device allows; render it in parts with frame.exportTiles.'
      );
    }
    this.pixels = gpu.createBuffer('visibility buffer', this.pixelCount * pixelBytes);
    this.pyramid = new DepthPyramid(gpu, size);
    this.attachment = gpu.memory.createTexture({
      id: 'dummy attachment',
      width: viewSize[0],
      height: viewSize[1],
      format: DUMMY_FORMAT,
      usage: Texture.RENDER
    });
    this.viewport = guardedViewport(gpu, viewSize);
  }

  destroy(): void {
    this.pixels.destroy();
    this.pyramid.destroy();
    this.attachment.destroy();
  }
}
