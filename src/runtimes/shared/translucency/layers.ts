import type {Buffer, Texture} from '@luma.gl/core';
import {bind, type Gpu, Layout, Uniform, WORD_BYTES} from '../../gpu/index.ts';
import {ClusterTarget} from '../clusters/index.ts';

const LAYERING = new Layout('Layering', {count: 'u32', pixelCount: 'u32'});
export const PAYLOAD_FORMAT = 'r32uint';

export const layeringBindings = {layering: bind.uniform(LAYERING)};

/** How many of the layers asked for fit one buffer, beside the plane that counts the excess. */
export function layerCountOf(gpu: Gpu, [width, height]: readonly number[], wanted: number): number {
  const planes = Math.floor(gpu.largestBinding / (width * height * WORD_BYTES));
  return Math.max(Math.min(wanted, planes - 1), 1);
}

/** The nearest translucent fragments of each pixel, in order. */
export class Layers {
  readonly count: number;
  readonly target: ClusterTarget;
  /** Which triangle each key belongs to. */
  readonly payloads: Texture;
  readonly layering;

  /** Make it between passes. */
  constructor(gpu: Gpu, size: readonly [number, number], count: number) {
    const [width, height] = size;
    this.count = count;
    this.target = new ClusterTarget(gpu, size, {pixelWords: count + 1});
    this.payloads = gpu.createStorageTexture({
      id: 'translucent layers',
      dimension: '2d-array',
      width,
      height,
      depth: count,
      format: PAYLOAD_FORMAT
    });
    this.layering = new Uniform(gpu, LAYERING);
    this.layering.write({count, pixelCount: width * height});
  }

  /** A plane of depth keys for each layer. */
  get keys(): Buffer {
    return this.target.pixels;
  }

  destroy(): void {
    for (const resource of [this.target, this.payloads, this.layering]) resource.destroy();
  }
}
