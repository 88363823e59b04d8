import {Texture} from '@luma.gl/core';
import {TILE_BYTES} from '../../../clusters/image-tiles.ts';
import {TILE_SIZE} from '../../../clusters/streamed.ts';
import {type Gpu, STORAGE_TEXTURE_USAGE} from '../../gpu/index.ts';
import {SLOTS_ACROSS} from './tile-layout.ts';

const SLOTS_PER_LAYER = SLOTS_ACROSS * SLOTS_ACROSS;
/** Some drivers refuse a texture of 2 GiB. */
const MAX_LAYERS = 480;
/** Room beyond all images, so that adding them one by one does not move the pool every time. */
const SLACK = 1.125;
const LEAST_GROWN_SLOTS = 256;
const TILE_EXTENT = [TILE_SIZE, TILE_SIZE];

/** A pool is part of a row, whole rows of one layer, or whole layers. */
function roundToShape(slotCount: number, round: (value: number) => number): number {
  const unit = [SLOTS_PER_LAYER, SLOTS_ACROSS].find(size => slotCount >= size) ?? 1;
  return round(slotCount / unit) * unit;
}

function extentOf(slotCount: number): number[] {
  const rowCount = Math.min(Math.ceil(slotCount / SLOTS_ACROSS), SLOTS_ACROSS);
  const layerCount = Math.ceil(slotCount / SLOTS_PER_LAYER);
  return [Math.min(slotCount, SLOTS_ACROSS) * TILE_SIZE, rowCount * TILE_SIZE, layerCount];
}

function originOf(slot: number): number[] {
  const row = Math.floor(slot / SLOTS_ACROSS);
  const layer = Math.floor(slot / SLOTS_PER_LAYER);
  return [(slot % SLOTS_ACROSS) * TILE_SIZE, (row % SLOTS_ACROSS) * TILE_SIZE, layer];
}

/** One texture array of slots for tiles, which follows the need in size and never passes its limit. */
export class TilePool {
  /** The texels as they are stored, and decoded from sRGB. Both are replaced when it is resized. */
  view!: GPUTextureView;
  srgbView!: GPUTextureView;
  readonly #gpu: Gpu;
  readonly #mostSlots: number;
  #free: number[] = [];
  #texture!: GPUTexture;
  #capacity = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#mostSlots =
      Math.min(gpu.handle.limits.maxTextureArrayLayers, MAX_LAYERS) * SLOTS_PER_LAYER;
    this.#createTexture(0);
  }

  get allocatedBytes(): number {
    return this.#capacity * TILE_BYTES;
  }

  get usedCount(): number {
    return this.#capacity - this.#free.length;
  }

  /** The most slots that a pool may have within a budget, on this device. */
  limitOf(budgetBytes: number): number {
    return roundToShape(Math.min(budgetBytes / TILE_BYTES, this.#mostSlots), Math.floor);
  }

  /**
   * Makes room for `needed` slots, where all images whole would take `total`. Returns where the
   * slots that had to move went. Call it between passes.
   */
  fit(needed: number, total: number, limit: number): Map<number, number> {
    const ceiling = Math.min(roundToShape(total * SLACK, Math.ceil), limit);
    if (this.#capacity > Math.min(ceiling * SLACK ** 3, limit)) return this.#resize(ceiling);
    if (needed <= this.#capacity) return new Map();
    // The old texture lives on until the copy has run, so the last step is taken early.
    const grown = roundToShape(Math.max(2 * needed, LEAST_GROWN_SLOTS), Math.ceil);
    return this.#resize(4 * grown >= ceiling ? ceiling : grown);
  }

  /** There must be room: see `fit`. */
  allocate(count: number): number[] {
    return this.#free.splice(-count);
  }

  free(slots: readonly number[]): void {
    this.#free.push(...slots);
  }

  /** Records the upload of a tile of bytes. */
  write(slot: number, texels: Uint8Array): void {
    const target = {texture: this.#texture, origin: originOf(slot)};
    this.#gpu.uploads.writeTexture(target, texels, TILE_EXTENT);
  }

  destroy(): void {
    this.#texture.destroy();
  }

  #resize(capacity: number): Map<number, number> {
    const {encoder} = this.#gpu;
    const old = this.#texture;
    const oldCapacity = this.#capacity;
    const kept = this.usedCount > 0 ? Math.min(capacity, oldCapacity) : 0;
    const texture = this.#createTexture(capacity);
    if (kept > 0) encoder.copyTextureToTexture({texture: old}, {texture}, extentOf(kept));
    this.#gpu.retire(old);

    const wasFree = new Set(this.#free);
    this.#capacity = capacity;
    this.#free = Array.from({length: capacity}, (_, index) => capacity - 1 - index).filter(
      slot => slot >= oldCapacity || wasFree.has(slot)
    );
    const moves = new Map<number, number>();
    for (let slot = capacity; slot < oldCapacity; slot++) {
      if (wasFree.has(slot)) continue;
      const [to] = this.allocate(1);
      const from = {texture: old, origin: originOf(slot)};
      encoder.copyTextureToTexture(from, {texture, origin: originOf(to)}, TILE_EXTENT);
      moves.set(slot, to);
    }
    return moves;
  }

  #createTexture(capacity: number): GPUTexture {
    // Luma.gl's textures cannot be viewed in a second format. An empty pool still needs a binding.
    const descriptor: GPUTextureDescriptor = {
      label: 'tile pool',
      size: capacity > 0 ? extentOf(capacity) : [1, 1, 1],
      format: 'rgba8unorm',
      viewFormats: ['rgba8unorm-srgb'],
      usage: STORAGE_TEXTURE_USAGE | Texture.COPY_SRC | Texture.COPY_DST
    };
    const {memory, handle} = this.#gpu;
    this.#texture = memory.allocate(capacity * TILE_BYTES, () => handle.createTexture(descriptor));
    const dimension = '2d-array';
    memory.use(() => {
      this.view = this.#texture.createView({dimension});
      this.srgbView = this.#texture.createView({
        dimension,
        format: 'rgba8unorm-srgb',
        usage: Texture.SAMPLE
      });
    });
    return this.#texture;
  }
}
