import type {Buffer, Texture, TextureView} from '@luma.gl/core';
import {
  depthPyramidWgsl,
  keyFromLevelWgsl,
  keyFromPixelsWgsl
} from '../../../wgsl/clusters/depth-pyramid.ts';
import {type Binding, bind, type Gpu, kernel, roundUp} from '../../gpu/index.ts';
import {SETTINGS} from './layouts.ts';

/** Levels are added, two at a time, until the last is at most this wide. Larger boxes are seldom hidden. */
const TOP_SIZE = 32;

function reduceKernel(gpu: Gpu, name: string, source: Binding, sourceKey: string) {
  return kernel(gpu, `depth pyramid from ${name}`, {
    bindings: {
      settings: bind.uniform(SETTINGS),
      level: bind.uniform('u32'),
      source,
      finer: bind.storageTexture('r32uint'),
      coarser: bind.storageTexture('r32uint')
    },
    source: [sourceKey, depthPyramidWgsl]
  });
}

/** The farthest depth key in each square of a target's pixels, from 2 × 2 upwards. */
export class DepthPyramid {
  readonly texture: Texture;
  readonly #gpu: Gpu;
  readonly #size: readonly number[];
  readonly #levels: TextureView[];
  readonly #fromPixels;
  readonly #fromLevel;

  constructor(gpu: Gpu, size: readonly [number, number]) {
    this.#gpu = gpu;
    this.#size = size;
    this.#fromPixels = reduceKernel(gpu, 'pixels', bind.read('array<u32>'), keyFromPixelsWgsl);
    this.#fromLevel = reduceKernel(gpu, 'level', bind.texture('u32'), keyFromLevelWgsl);

    const mipLevels = roundUp(Math.max(Math.log2(Math.max(...size) / TOP_SIZE), 1), 2);
    const [width, height] = size.map(pixels => roundUp(pixels, 2 ** mipLevels) / 2);
    this.texture = gpu.createStorageTexture({
      id: 'depth pyramid',
      width,
      height,
      mipLevels,
      format: 'r32uint'
    });
    this.#levels = gpu.createLevelViews(this.texture);
  }

  build(pass: GPUComputePassEncoder, settings: Buffer, pixels: Buffer): void {
    for (let level = 0; level < this.#levels.length; level += 2) {
      const resources = {
        settings,
        level: this.#gpu.constant(level),
        source: level === 0 ? pixels : this.#levels[level - 1],
        finer: this.#levels[level],
        coarser: this.#levels[level + 1]
      };
      const threads = this.#size.map(size => size / 2 ** (level + 2));
      (level === 0 ? this.#fromPixels : this.#fromLevel).dispatchPixels(pass, resources, threads);
    }
  }

  destroy(): void {
    for (const view of this.#levels) view.destroy();
    this.texture.destroy();
  }
}
