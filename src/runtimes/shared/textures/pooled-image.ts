import {
  locateTile,
  type MipLevel,
  mipLevelsOf,
  tileCountOf
} from '../../../clusters/image-tiles.ts';
import type {ANARISampler, SamplerImage} from '../../../device/index.ts';
import {type Block, type Gpu, type Heap, Words} from '../../gpu/index.ts';
import {ImageSource} from './image-source.ts';
import {type Encoding, LEVEL_ENTRY, MEAN_WORDS, tileEntryOf} from './tile-layout.ts';

/** A tile that is resident, or has been asked for. */
export interface Tile {
  readonly image: PooledImage;
  readonly index: number;
  /** The tile of the next level that covers it. The last tile, the tail, has none. */
  readonly parent: Tile | undefined;
  /** Empty while it is not resident. */
  slots: readonly number[];
}

/** The size of an image's table. */
export function tableWordsOf(image: SamplerImage): number {
  return MEAN_WORDS + mipLevelsOf(image.width, image.height).length + tileCountOf(image);
}

/** An image as shaders see it: a table, in the scene's heap, of where its resident tiles are. */
export class PooledImage {
  readonly source: ImageSource;
  readonly levels: MipLevel[];
  readonly tileCount: number;
  readonly slotsPerTile: number;
  readonly table: Block;
  /** Where its tiles' words are in a view's requests. */
  readonly firstRequest: number;
  /** One that shows it, to name in reports. */
  sampler: ANARISampler | undefined;
  isRemoved = false;
  readonly #heap: Heap;
  readonly #words: Words;
  readonly #tiles = new Map<number, Tile>();

  constructor(
    gpu: Gpu,
    heap: Heap,
    props: {image: SamplerImage; encoding: Encoding; table: Block; firstRequest: number}
  ) {
    const {image, encoding, table} = props;
    this.source = new ImageSource(gpu, image, encoding);
    this.levels = mipLevelsOf(image.width, image.height);
    this.tileCount = tileCountOf(image);
    this.slotsPerTile = encoding === 'float' ? 2 : 1;
    this.table = table;
    this.firstRequest = props.firstRequest;
    this.#heap = heap;
    this.#words = new Words(tableWordsOf(image));
    for (const [index, level] of this.levels.entries()) {
      LEVEL_ENTRY.write(this.#words, MEAN_WORDS + index, level);
    }
    this.entries.fill(tileEntryOf([]));
    heap.write(table.address, this.#words.u32);
  }

  /** What it takes of the pool when it is whole. */
  get slotCount(): number {
    return this.tileCount * this.slotsPerTile;
  }

  /** The table's word for each tile. */
  get entries(): Uint32Array {
    return this.#words.u32.subarray(-this.tileCount);
  }

  get knownTiles(): Iterable<Tile> {
    return this.#tiles.values();
  }

  tileAt(index: number): Tile {
    let tile = this.#tiles.get(index);
    if (!tile) {
      const parent = index < this.tileCount - 1 ? this.#parentOf(index) : undefined;
      tile = {image: this, index, parent, slots: []};
      this.#tiles.set(index, tile);
    }
    return tile;
  }

  /** Tells shaders where a tile is now. */
  place(tile: Tile, slots: readonly number[]): void {
    const offset = MEAN_WORDS + this.levels.length + tile.index;
    tile.slots = slots;
    this.#words.u32[offset] = tileEntryOf(slots);
    this.#heap.write(this.table.address + offset, this.#words.u32.subarray(offset, offset + 1));
  }

  /** Needed only once the tail may be missing, and not free to find for every kind of image. */
  writeMeanColor(): void {
    this.#words.f32.set(this.source.meanColor());
    this.#heap.write(this.table.address, this.#words.u32.subarray(0, MEAN_WORDS));
  }

  #parentOf(index: number): Tile {
    const {level, column, row} = locateTile(this.levels, index);
    const {firstTile, tilesAcross, tilesDown} = this.levels[level + 1];
    // Halving an odd size drops a texel, which may have been the whole of the last tile.
    const parentRow = Math.min(row >> 1, tilesDown - 1);
    return this.tileAt(
      firstTile + parentRow * tilesAcross + Math.min(column >> 1, tilesAcross - 1)
    );
  }
}
