import type {Texture} from '@luma.gl/core';
import type {RendererState} from '../../../device/index.ts';
import {gatherWgsl, halveWgsl, magnifyWgsl} from '../../../wgsl/post/bloom.ts';
import {bind, type Gpu, kernel, Layout, type Passes, Uniform} from '../../gpu/index.ts';
import {filterSource} from './source.ts';

const BLOOM = new Layout('Bloom', {exposure: 'f32', threshold: 'f32', levelCount: 'f32'});
const FORMAT = 'rgba16float';

export type BloomOptions = Pick<
  RendererState,
  'exposure' | 'bloomIntensity' | 'bloomThreshold' | 'bloomRadius'
>;

const levelBindings = {
  bloom: bind.uniform(BLOOM),
  level: bind.uniform('u32'),
  finer: bind.texture('f32'),
  output: bind.storageTexture(FORMAT)
};

/** The first level has cells of 2 pixels, and the last of about the radius. It may be fractional. */
function levelCountOf({bloomRadius}: BloomOptions): number {
  return Math.max(Math.log2(bloomRadius), 1);
}

/** How far, in pixels, one pixel's glow can spread. */
export function bloomReach(options: BloomOptions): number {
  return options.bloomIntensity > 0 ? 4 * 2 ** Math.ceil(levelCountOf(options)) : 0;
}

/** The halvings of a picture, and the sums of all but the last with those below them. */
class Pyramid {
  readonly halved: Texture[];
  readonly gathered: Texture[];

  constructor(gpu: Gpu, {width, height}: Texture, count: number) {
    const levels = (length: number) =>
      Array.from({length}, (_, level) =>
        gpu.createStorageTexture({
          id: 'bloom',
          format: FORMAT,
          width: Math.ceil(width / (2 << level)),
          height: Math.ceil(height / (2 << level))
        })
      );
    this.halved = levels(count);
    this.gathered = levels(count - 1);
  }

  destroy(): void {
    for (const texture of [...this.halved, ...this.gathered]) texture.destroy();
  }
}

/** Spreads what is brighter than a threshold over several widths, and conserves it. */
export class Bloom {
  readonly #gpu: Gpu;
  readonly #settings;
  #pyramid: Pyramid | undefined;
  #shape = '';

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#settings = new Uniform(gpu, BLOOM);
  }

  prepare(options: BloomOptions): void {
    if (options.bloomIntensity > 0) this.#kernels();
  }

  /** The exposed glow at half of the picture's size, or nothing if bloom is off. */
  spread(passes: Passes, radiance: Texture, options: BloomOptions): Texture | undefined {
    const levelCount = options.bloomIntensity > 0 ? levelCountOf(options) : 0;
    this.#fit(radiance, Math.ceil(levelCount));
    if (!this.#pyramid) return undefined;

    const {halved, gathered} = this.#pyramid;
    const {halve, gather} = this.#kernels();
    const sumAt = (level: number) => gathered[level] ?? halved[level];
    const at = (level: number, finer: Texture, output: Texture) =>
      [
        {
          bloom: this.#settings.buffer,
          level: this.#gpu.constant(level),
          finer,
          coarser: sumAt(level + 1),
          output
        },
        [output.width, output.height]
      ] as const;
    this.#settings.write({
      exposure: options.exposure,
      threshold: options.bloomThreshold,
      levelCount
    });
    passes.compute('bloom', pass => {
      for (const [level, output] of halved.entries()) {
        halve.dispatchPixels(pass, ...at(level, halved[level - 1] ?? radiance, output));
      }
      for (let level = gathered.length - 1; level >= 0; level--) {
        gather.dispatchPixels(pass, ...at(level, halved[level], gathered[level]));
      }
    });
    return sumAt(0);
  }

  destroy(): void {
    this.#settings.destroy();
    this.#pyramid?.destroy();
  }

  #fit(radiance: Texture, count: number): void {
    const shape = `${radiance.width} ${radiance.height} ${count}`;
    if (shape === this.#shape) return;
    this.#shape = shape;
    this.#gpu.retire(this.#pyramid);
    this.#pyramid = count > 0 ? new Pyramid(this.#gpu, radiance, count) : undefined;
  }

  #kernels() {
    return {
      halve: kernel(this.#gpu, 'halve bloom', {
        bindings: levelBindings,
        source: [filterSource, halveWgsl]
      }),
      gather: kernel(this.#gpu, 'gather bloom', {
        bindings: {...levelBindings, coarser: bind.texture('f32')},
        source: [filterSource, magnifyWgsl, gatherWgsl]
      })
    };
  }
}
