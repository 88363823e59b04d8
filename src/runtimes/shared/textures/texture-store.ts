import type {SamplerImage} from '../../../device/index.ts';
import {
  type Block,
  bind,
  type Gpu,
  type Heap,
  type Resources,
  SharedCache,
  Words
} from '../../gpu/index.ts';
import {storeImage} from './store-image.ts';
import {type Encoding, type MipLevel, mipLevelsOf, TILE_ENTRY} from './tile-layout.ts';
import {TilePool} from './tile-pool.ts';

export const textureBindings = {
  srgbTiles: bind.filteredLayers(),
  unormTiles: bind.filteredLayers(),
  floatTiles: bind.filteredLayers(),
  tileSampler: bind.sampler()
};

/** An image in a pool, or why it is not. */
export type StoredImage =
  {pool: TilePool; tiles: number[]; table: Block; levelCount: number} | {refusal: string};

/** @param isColor Whether the map holds colours, which in eight bits are sRGB unless said otherwise. */
export function encodingOf(image: SamplerImage, isColor: boolean): Encoding {
  if ('texture' in image) {
    const {format} = image.texture;
    return format.endsWith('srgb') ? 'srgb' : /float|16|10|snorm/.test(format) ? 'float' : 'unorm';
  }
  if ('texels' in image && image.texels instanceof Float32Array) return 'float';
  return (image.srgb ?? isColor) ? 'srgb' : 'unorm';
}

function tileTable(levels: MipLevel[], tiles: number[], pool: TilePool): Uint32Array {
  const last = levels[levels.length - 1];
  const table = new Words(last.firstEntry + last.entryCount);
  let nextTile = 0;
  for (const [index, {firstEntry, entryCount, tailX}] of levels.entries()) {
    table.u32[index] = firstEntry;
    for (let entry = firstEntry; entry < firstEntry + entryCount; entry++) {
      const place = pool.locate(tiles[tailX === undefined ? nextTile++ : nextTile]);
      TILE_ENTRY.write(table, entry, {...place, x: place.x + (tailX ?? 0)});
    }
  }
  return table.u32;
}

/** Keeps the images that materials use in two tile pools, with their tile tables in the scene's heap. */
export class TextureStore {
  /** Acquire and release between passes. */
  readonly images: Record<Encoding, SharedCache<SamplerImage, StoredImage>>;
  readonly #gpu: Gpu;
  readonly #heap: Heap;
  readonly #bytePool: TilePool;
  readonly #floatPool: TilePool;
  readonly #sampler: GPUSampler;

  constructor(gpu: Gpu, heap: Heap) {
    this.#gpu = gpu;
    this.#heap = heap;
    this.#bytePool = new TilePool(gpu, 'rgba8unorm');
    this.#floatPool = new TilePool(gpu, 'rgba16float');
    this.#sampler = gpu.handle.createSampler({minFilter: 'linear', magFilter: 'linear'});
    const cacheOf = (encoding: Encoding) =>
      new SharedCache(
        (image: SamplerImage) => this.#store(image, encoding),
        stored => this.#free(stored)
      );
    this.images = {srgb: cacheOf('srgb'), unorm: cacheOf('unorm'), float: cacheOf('float')};
  }

  get usedBytes(): number {
    return this.#bytePool.usedBytes + this.#floatPool.usedBytes;
  }

  get resources(): Resources<typeof textureBindings> {
    return {
      srgbTiles: this.#bytePool.srgbView,
      unormTiles: this.#bytePool.view,
      floatTiles: this.#floatPool.view,
      tileSampler: this.#sampler
    };
  }

  destroy(): void {
    this.#bytePool.destroy();
    this.#floatPool.destroy();
  }

  #store(image: SamplerImage, encoding: Encoding): StoredImage {
    if ('tiles' in image) return {refusal: 'is tiled, which this renderer does not stream'};
    const largest = this.#gpu.handle.limits.maxTextureDimension2D;
    if (Math.max(image.width, image.height) > largest) {
      return {refusal: `is larger than the ${largest} texels a side that this device allows`};
    }
    if (
      ('texture' in image && image.texture.destroyed) ||
      ('bitmap' in image && image.bitmap.width === 0)
    ) {
      return {refusal: 'was destroyed before it was drawn'};
    }
    const pool = encoding === 'float' ? this.#floatPool : this.#bytePool;
    const levels = mipLevelsOf(image.width, image.height);
    const tileCount = levels.reduce(
      (sum, level) => sum + (level.tailX === undefined ? level.entryCount : 0),
      1
    );
    const block = this.#heap.allocate(2 * levels.length + tileCount);
    const tiles = block && pool.allocate(tileCount);
    if (!tiles) {
      this.#heap.free(block);
      return {refusal: 'does not fit beside the other images'};
    }
    const table = tileTable(levels, tiles, pool);
    this.#heap.write(block.address, table);
    storeImage(this.#gpu, pool, {image, encoding, levels, table});
    return {pool, tiles, table: block, levelCount: levels.length};
  }

  #free(stored: StoredImage): void {
    if ('refusal' in stored) return;
    stored.pool.free(stored.tiles);
    this.#heap.free(stored.table);
  }
}
