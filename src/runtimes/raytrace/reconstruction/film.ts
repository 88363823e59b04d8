import type {Texture} from '@luma.gl/core';
import {accumulateWgsl, rateTilesWgsl} from '../../../wgsl/raytrace/reconstruction/means.ts';
import {bind, combine, type Gpu, kernel, type Resources, Uniform} from '../../gpu/index.ts';
import {radianceWriteBindings, TextureHistory} from '../../shared/index.ts';
import {FILM, FILM_TILE, filmReadBindings, filmReadSource} from './layouts.ts';

export function filmKernels(gpu: Gpu) {
  return {
    accumulate: kernel(gpu, 'accumulate paths', {
      bindings: {
        ...filmReadBindings,
        ...radianceWriteBindings,
        nextMeans: bind.storageTexture('rgba32float'),
        nextTallies: bind.storageTexture('rg32float')
      },
      source: [filmReadSource, accumulateWgsl]
    }),
    rateTiles: kernel(gpu, 'rate tiles', {
      bindings: {...filmReadBindings, nextRates: bind.storageTexture('r32float')},
      source: [filmReadSource, rateTilesWgsl]
    })
  };
}

/**
 * Each pixel's latest path, and the mean of all its paths since the last change. Nothing else ever
 * enters that mean. They are textures, since a buffer of default size would not hold a large frame.
 */
export class Film {
  readonly settings;
  readonly #kernels;
  readonly #size: readonly [number, number];
  readonly #radiance: Texture;
  readonly #guides: Texture;
  readonly #means: TextureHistory;
  readonly #tallies: TextureHistory;
  readonly #rates: TextureHistory;

  constructor(gpu: Gpu, size: readonly [number, number]) {
    const [width, height] = size;
    this.settings = new Uniform(gpu, FILM);
    this.#kernels = filmKernels(gpu);
    this.#size = size;
    this.#radiance = gpu.createStorageTexture({id: 'paths', format: 'rgba32float', width, height});
    this.#guides = gpu.createStorageTexture({
      id: 'path guides',
      format: 'rgba32uint',
      width,
      height
    });
    this.#means = new TextureHistory(gpu, 'means', 'rgba32float', size);
    this.#tallies = new TextureHistory(gpu, 'tallies', 'rg32float', size);
    const tiles = size.map(pixels => Math.ceil(pixels / FILM_TILE));
    this.#rates = new TextureHistory(gpu, 'sampling rates', 'r32float', tiles);
  }

  get resources(): Resources<typeof filmReadBindings> {
    return {
      film: this.settings.buffer,
      filmTallies: this.#tallies.latest,
      filmRates: this.#rates.latest,
      filmRadiance: this.#radiance,
      filmGuides: this.#guides,
      filmMeans: this.#means.latest
    };
  }

  /** Adds the round that was just traced to the means, and copies those to `radiance`. */
  accumulate(pass: GPUComputePassEncoder, radiance: Texture): void {
    const outputs = {radiance, nextMeans: this.#means.next, nextTallies: this.#tallies.next};
    this.#kernels.accumulate.dispatchPixels(pass, combine(this.resources, outputs), this.#size);
    this.#means.advance();
    this.#tallies.advance();
  }

  /** Works out from the means so far how often each tile is worth sampling. */
  rateTiles(pass: GPUComputePassEncoder): void {
    const nextRates = this.#rates.next;
    const tiles = [nextRates.width, nextRates.height];
    this.#kernels.rateTiles.dispatchPixels(pass, combine(this.resources, {nextRates}), tiles);
    this.#rates.advance();
  }

  destroy(): void {
    const histories = [this.#means, this.#tallies, this.#rates];
    for (const part of [this.settings, this.#radiance, this.#guides, ...histories]) part.destroy();
  }
}
