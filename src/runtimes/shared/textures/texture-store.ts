import type {Texels} from '../../../clusters/image-filter.ts';
import {tileCountOf} from '../../../clusters/image-tiles.ts';
import {TILE_SIZE} from '../../../clusters/streamed.ts';
import type {SamplerImage} from '../../../device/index.ts';
import {
  bind,
  type Gpu,
  type Heap,
  Layout,
  RangeAllocator,
  type Resources,
  SharedCache,
  Uniform
} from '../../gpu/index.ts';
import {isGone, storeImage, type WholeImage} from './image-transfer.ts';
import {PooledImage, type Tile, tableWordsOf} from './pooled-image.ts';
import {type Requests, TileDemand, withAncestors} from './tile-demand.ts';
import {type Encoding, STEPS_PER_LEVEL} from './tile-layout.ts';
import {TilePool} from './tile-pool.ts';
import {TileReads} from './tile-reads.ts';

/** Larger images stream, since to upload them in one frame would make it long. */
const MAX_WHOLE_TEXELS = 4096 * 4096;
/** Streamed tiles uploaded in one frame: 4 MiB. */
const TILES_PER_FRAME = 64;
/** Of all images together: a view reads a word for each back every frame. */
const MAX_TILES = 1 << 23;

const STREAMING = new Layout('Streaming', {levelBias: 'f32', wantsRequests: 'u32'});

export const textureBindings = {
  streaming: bind.uniform(STREAMING),
  srgbTiles: bind.filteredLayers(),
  unormTiles: bind.filteredLayers(),
  tileSampler: bind.sampler()
};

/** An image with a table, or why it has none. */
export type StoredImage = PooledImage | {refusal: string};

/**
 * Decides which tiles of the images that materials use are in the pool. A small image that fits is
 * stored whole at once. Otherwise views say which tiles they want, the most urgent come first, and
 * the least recently wanted go first.
 */
export class TextureStore {
  /** Acquire and release between passes, and then `update`. */
  readonly images: Record<Encoding, SharedCache<SamplerImage, StoredImage>>;
  readonly demand = new TileDemand();
  /** Rises whenever what a sampler returns may have changed. */
  version = 0;
  readonly #gpu: Gpu;
  readonly #heap: Heap;
  readonly #pool: TilePool;
  readonly #reads: TileReads;
  readonly #streaming;
  readonly #sampler: GPUSampler;
  readonly #requestNumbers = new RangeAllocator();
  readonly #pooled = new Set<PooledImage>();
  readonly #added = new Set<PooledImage>();
  /** The least recently wanted first. */
  readonly #resident = new Set<Tile>();
  #snapshot: PooledImage[] | undefined;
  #totalSlotCount = 0;
  #slotLimit = 0;
  #appliedBias = 0;

  constructor(gpu: Gpu, heap: Heap) {
    this.#gpu = gpu;
    this.#heap = heap;
    this.#pool = new TilePool(gpu);
    this.#reads = new TileReads(gpu);
    this.#streaming = new Uniform(gpu, STREAMING);
    this.#sampler = gpu.handle.createSampler({minFilter: 'linear', magFilter: 'linear'});
    const cacheOf = (encoding: Encoding) =>
      new SharedCache(
        (image: SamplerImage) => this.#add(image, encoding),
        stored => this.#remove(stored)
      );
    this.images = {srgb: cacheOf('srgb'), unorm: cacheOf('unorm'), float: cacheOf('float')};
  }

  get allocatedBytes(): number {
    return this.#pool.allocatedBytes;
  }

  /** Whether views want more than the budget holds, and so get less detail. */
  get isFull(): boolean {
    return this.demand.bias > 0;
  }

  /** Whether tiles that views want are on their way. */
  get isStreaming(): boolean {
    return this.#reads.isBusy;
  }

  /** The words that a view's requests take; none while every tile is resident. */
  get requestCount(): number {
    return this.#pool.usedCount < this.#totalSlotCount ? this.#requestNumbers.top : 0;
  }

  /** The images as they are now: a list that never changes. */
  get pooledImages(): readonly PooledImage[] {
    this.#snapshot ??= [...this.#pooled];
    return this.#snapshot;
  }

  get resources(): Resources<typeof textureBindings> {
    return {
      streaming: this.#streaming.buffer,
      srgbTiles: this.#pool.srgbView,
      unormTiles: this.#pool.view,
      tileSampler: this.#sampler
    };
  }

  setBudget(budgetBytes: number): void {
    const slotLimit = this.#pool.limitOf(budgetBytes);
    this.demand.isStale ||= slotLimit !== this.#slotLimit;
    this.#slotLimit = slotLimit;
  }

  /** Takes what a view wants, and starts to read it. */
  request(view: object, requests: Requests): void {
    this.demand.request(view, requests);
    if (this.demand.isStale) this.#plan();
  }

  /** Installs and evicts tiles, and records the uploads. Call it between passes, then flush the heap. */
  update(): void {
    if (this.demand.isStale) this.#plan();
    const whole = this.#admitWhole();
    const arrivals = this.#reads.take(TILES_PER_FRAME);
    this.#makeRoom(
      whole.reduce((sum, image) => sum + image.slotCount, 0) +
        arrivals.reduce((sum, [tile]) => sum + tile.image.slotsPerTile, 0)
    );
    for (const image of whole) this.#storeWhole(image);
    for (const [tile, texels] of arrivals) this.#storeTile(tile, texels);
    if (this.demand.bias !== this.#appliedBias) this.version++;
    this.#appliedBias = this.demand.bias;
    this.#streaming.write({
      levelBias: this.demand.bias / STEPS_PER_LEVEL,
      wantsRequests: Number(this.requestCount > 0)
    });
  }

  /** Submits until the tiles that a view requests are in, have no room, or have failed. */
  async settle(view: object, requests: Requests): Promise<void> {
    const release = this.demand.beginSettling(view, requests, this.#slotLimit);
    this.#plan();
    const resumeRetries = this.#reads.beginSettling();
    const awaited = [...withAncestors([requests]).keys()];
    const isPending = () => awaited.some(tile => this.#reads.isPending(tile));
    try {
      while (isPending()) {
        this.update();
        this.#heap.flush();
        await this.#gpu.submissions.finish();
        if (isPending()) await this.#reads.progress();
      }
    } finally {
      release();
      resumeRetries();
    }
  }

  destroy(): void {
    this.#reads.want([]);
    this.#pool.destroy();
    this.#streaming.destroy();
  }

  #add(image: SamplerImage, encoding: Encoding): StoredImage {
    if (isGone(image)) return {refusal: 'was destroyed before it was drawn'};
    if ('texture' in image && image.texture.device !== this.#gpu.graphics)
      return {refusal: 'belongs to another graphics device'};
    const table = this.#heap.allocate(tableWordsOf(image));
    const firstRequest = table && this.#requestNumbers.allocate(tileCountOf(image), MAX_TILES);
    if (!table || firstRequest === undefined) {
      this.#heap.free(table);
      return {refusal: `would bring the images in use past ${MAX_TILES} tiles, or fill the tables`};
    }
    const pooled = new PooledImage(this.#gpu, this.#heap, {image, encoding, table, firstRequest});
    this.#pooled.add(pooled);
    this.#added.add(pooled);
    this.#totalSlotCount += pooled.slotCount;
    this.#snapshot = undefined;
    return pooled;
  }

  #remove(image: StoredImage): void {
    if ('refusal' in image) return;
    image.isRemoved = true;
    for (const tile of image.knownTiles) {
      if (this.#resident.delete(tile)) this.#pool.free(tile.slots);
    }
    this.demand.removeImage(image);
    this.#heap.free(image.table);
    this.#requestNumbers.free(image.firstRequest, image.tileCount);
    this.#pooled.delete(image);
    this.#added.delete(image);
    this.#totalSlotCount -= image.slotCount;
    this.#snapshot = undefined;
  }

  #plan(): void {
    this.demand.plan(this.#slotLimit);
    const wanted = [...this.demand.wanted];
    // Finest first, so that a tile outlasts those that it stands in for.
    for (const tile of wanted.toReversed()) {
      if (this.#resident.delete(tile)) this.#resident.add(tile);
    }
    this.#reads.want(wanted.filter(tile => !this.#resident.has(tile)));
  }

  /** Those of the new images that go in whole, without taking the room of a tile in view. */
  #admitWhole(): PooledImage[] {
    if (this.#added.size === 0) return [];
    const {demand} = this;
    const {maxTextureDimension2D} = this.#gpu.handle.limits;
    let room = this.#slotLimit - (demand.isKnown ? demand.wantedSlotCount : this.#pool.usedCount);
    const admitted: PooledImage[] = [];
    for (const pooled of [...this.#added].sort((a, b) => a.slotCount - b.slotCount)) {
      const {image} = pooled.source;
      const {width, height} = image;
      const isSmall =
        width * height <= MAX_WHOLE_TEXELS && Math.max(width, height) <= maxTextureDimension2D;
      if (pooled.slotCount <= room && ('texture' in image || (isSmall && !('tiles' in image)))) {
        admitted.push(pooled);
        room -= pooled.slotCount;
      } else pooled.writeMeanColor();
    }
    this.#added.clear();
    return admitted;
  }

  #makeRoom(slotCount: number): void {
    const pool = this.#pool;
    const isOver = () => pool.usedCount + slotCount > this.#slotLimit;
    // Tails go last: each is all that an image has to show when it comes into view.
    for (const takesTails of [false, true]) {
      for (const tile of this.#resident) {
        if (!isOver()) break;
        if ((tile.parent || takesTails) && !this.demand.wanted.has(tile)) this.#evict(tile);
      }
    }
    const moves = pool.fit(pool.usedCount + slotCount, this.#totalSlotCount, this.#slotLimit);
    for (const tile of moves.size > 0 ? this.#resident : []) {
      if (!tile.slots.some(slot => moves.has(slot))) continue;
      tile.image.place(
        tile,
        tile.slots.map(slot => moves.get(slot) ?? slot)
      );
    }
  }

  #evict(tile: Tile): void {
    this.version++;
    this.#resident.delete(tile);
    this.#pool.free(tile.slots);
    tile.image.place(tile, []);
    if (!tile.parent) tile.image.writeMeanColor();
  }

  #install(tile: Tile): void {
    this.version++;
    this.#resident.add(tile);
    tile.image.place(tile, this.#pool.allocate(tile.image.slotsPerTile));
  }

  #storeWhole(pooled: PooledImage): void {
    const {source, levels, entries} = pooled;
    for (let index = 0; index < pooled.tileCount; index++) this.#install(pooled.tileAt(index));
    const image = source.image as WholeImage;
    storeImage(this.#gpu, this.#pool, {image, encoding: source.encoding, levels, entries});
  }

  #storeTile(tile: Tile, texels: Texels): void {
    this.#install(tile);
    if (texels instanceof Uint8Array) {
      this.#pool.write(tile.slots[0], texels);
      return;
    }
    // Floats are packed on the GPU, as an image of one tile.
    const size = {width: TILE_SIZE, height: TILE_SIZE};
    storeImage(this.#gpu, this.#pool, {
      image: {...size, texels, srgb: false},
      encoding: 'float',
      levels: [{...size, firstTile: 0, tailX: 0}],
      entries: tile.image.entries.subarray(tile.index, tile.index + 1)
    });
  }
}
