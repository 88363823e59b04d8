import {Texture} from '@luma.gl/core';
import type {Gpu} from '../../gpu/index.ts';
import {LAYER_SIZE, TILE_SIZE} from './tile-layout.ts';

const TILES_ACROSS = LAYER_SIZE / TILE_SIZE;
const TILES_PER_LAYER = TILES_ACROSS * TILES_ACROSS;
/** What a tile entry can address. */
const MAX_LAYERS = 1024;
const GROWTH = 1.5;

type PoolFormat = 'rgba8unorm' | 'rgba16float';

/** A texture array of equal tiles, which grows by layers and is let go when it is empty. */
export class TilePool {
  readonly format: PoolFormat;
  /** The texels as they are stored, and decoded from sRGB. Both are replaced when it grows. */
  view!: GPUTextureView;
  srgbView!: GPUTextureView;
  readonly #gpu: Gpu;
  readonly #free: number[] = [];
  #texture!: GPUTexture;
  #layerCount = 0;
  #top = 0;

  constructor(gpu: Gpu, format: PoolFormat) {
    this.#gpu = gpu;
    this.format = format;
    this.#resize(0);
  }

  get usedBytes(): number {
    const texelBytes = this.format === 'rgba8unorm' ? 4 : 8;
    return (this.#top - this.#free.length) * TILE_SIZE * TILE_SIZE * texelBytes;
  }

  /** Undefined if the device allows no more layers. Call it between passes. */
  allocate(count: number): number[] | undefined {
    const reused = Math.min(count, this.#free.length);
    const layerCount = Math.ceil((this.#top + count - reused) / TILES_PER_LAYER);
    const limit = Math.min(this.#gpu.handle.limits.maxTextureArrayLayers, MAX_LAYERS);
    if (layerCount > limit) return undefined;
    if (layerCount > this.#layerCount) {
      this.#resize(Math.min(Math.max(layerCount, Math.floor(this.#layerCount * GROWTH)), limit));
    }
    return Array.from({length: count}, () => this.#free.pop() ?? this.#top++);
  }

  free(tiles: readonly number[]): void {
    for (const tile of tiles) this.#free.push(tile);
    if (this.#free.length < this.#top) return;
    this.#free.length = 0;
    this.#top = 0;
    this.#resize(0);
  }

  /** Where a tile's first texel is. */
  locate(tile: number): {x: number; y: number; layer: number} {
    return {
      x: (tile % TILES_ACROSS) * TILE_SIZE,
      y: Math.floor((tile % TILES_PER_LAYER) / TILES_ACROSS) * TILE_SIZE,
      layer: Math.floor(tile / TILES_PER_LAYER)
    };
  }

  destroy(): void {
    this.#texture.destroy();
  }

  #resize(layerCount: number): void {
    const old = this.#texture;
    const srgbFormat = this.format === 'rgba8unorm' ? 'rgba8unorm-srgb' : this.format;
    // Luma.gl's textures cannot be viewed in a second format. An empty pool still needs a binding.
    this.#texture = this.#gpu.handle.createTexture({
      label: `${this.format} tiles`,
      size: layerCount > 0 ? [LAYER_SIZE, LAYER_SIZE, layerCount] : [1, 1, 1],
      format: this.format,
      viewFormats: [srgbFormat],
      usage: Texture.SAMPLE | Texture.STORAGE | Texture.COPY_SRC | Texture.COPY_DST
    });
    const dimension = '2d-array';
    this.view = this.#texture.createView({dimension});
    this.srgbView = this.#texture.createView({
      dimension,
      format: srgbFormat,
      usage: Texture.SAMPLE
    });

    const kept = Math.min(layerCount, this.#layerCount);
    if (kept > 0) {
      const size = [LAYER_SIZE, LAYER_SIZE, kept];
      this.#gpu.encoder.copyTextureToTexture({texture: old}, {texture: this.#texture}, size);
    }
    this.#gpu.retire(old);
    this.#layerCount = layerCount;
  }
}
