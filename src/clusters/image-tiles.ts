// How an image and its mip levels are cut into tiles, for files and renderers alike.

import {
  type Bitmap,
  blankBitmap,
  filterRow,
  meanOf,
  sourceRowsOf,
  type Texels
} from './image-filter.ts';
import {TILE_SIZE, type TiledImage} from './streamed.ts';

/** The size of a tile of RGBA bytes. */
export const TILE_BYTES = TILE_SIZE * TILE_SIZE * 4;

export interface MipLevel {
  width: number;
  height: number;
  /** The number of its first tile. The others follow in rows. */
  firstTile: number;
  tilesAcross: number;
  tilesDown: number;
  /** Where it starts in the last tile, which the smallest levels share; 0 for the others. */
  tailX: number;
}

/** An image's levels, from the full size down to one texel. */
export function mipLevelsOf(width: number, height: number): MipLevel[] {
  let firstTile = 0;
  let tailX = 0;
  return Array.from({length: 32 - Math.clz32(Math.max(width, height))}, (_, index) => {
    const size = {width: Math.max(width >> index, 1), height: Math.max(height >> index, 1)};
    const tilesAcross = Math.ceil(size.width / TILE_SIZE);
    const tilesDown = Math.ceil(size.height / TILE_SIZE);
    const level = {...size, firstTile, tilesAcross, tilesDown, tailX};
    if (Math.max(size.width, size.height) <= TILE_SIZE / 2) tailX += size.width;
    else firstTile += tilesAcross * tilesDown;
    return level;
  });
}

/** The tiles of all levels together. */
export function tileCountOf({width, height}: {width: number; height: number}): number {
  const levels = mipLevelsOf(width, height);
  return levels[levels.length - 1].firstTile + 1;
}

/** A tile's level (for the last tile, the largest in it), and its column and row there. */
export function locateTile(levels: readonly MipLevel[], tile: number) {
  const level = levels.findIndex(
    ({firstTile, tilesAcross, tilesDown}) => tile < firstTile + tilesAcross * tilesDown
  );
  if (!Number.isInteger(tile) || tile < 0 || level < 0) {
    throw new RangeError(`A ${levels[0].width} × ${levels[0].height} image has no tile ${tile}.`);
  }
  const {firstTile, tilesAcross} = levels[level];
  const index = tile - firstTile;
  return {level, column: index % tilesAcross, row: Math.floor(index / tilesAcross)};
}

/** Source texels filtered before the thread is handed back: a few milliseconds' worth. */
const SLICE_TEXELS = 1 << 19;

let lastTurn: Promise<unknown> = Promise.resolve();

/** All images take turns, so that many at once hold the thread no longer than one. */
function nextTurn(): Promise<unknown> {
  lastTurn = lastTurn.then(() => new Promise(resolve => setTimeout(resolve)));
  return lastTurn;
}

/** Cuts tiles out of an image in memory. It filters the rows of its levels when they are first needed. */
export class ImageTiler {
  readonly #srgb: boolean;
  readonly #levels: MipLevel[];
  readonly #bitmaps: Bitmap[];
  /** By level, the rows that are made. */
  readonly #rowCounts: number[];
  #sliceTexels = 0;

  constructor(image: Bitmap, srgb: boolean) {
    this.#srgb = srgb;
    this.#levels = mipLevelsOf(image.width, image.height);
    this.#bitmaps = [image];
    this.#rowCounts = this.#levels.map((_, level) => (level === 0 ? image.height : 0));
  }

  /** Past a level's edges, its last column and row go on, which lossy codecs take best. */
  async readTile(tile: number, signal?: AbortSignal): Promise<Texels> {
    const {level: largest, column, row} = locateTile(this.#levels, tile);
    const {firstTile} = this.#levels[largest];
    const {texels} = blankBitmap(TILE_SIZE, TILE_SIZE, this.#bitmaps[0].texels);
    for (const [index, level] of this.#levels.entries()) {
      if (level.firstTile !== firstTile) continue;
      signal?.throwIfAborted();
      while (!this.#makeRows(index, Math.min((row + 1) * TILE_SIZE, level.height))) {
        await nextTurn();
        signal?.throwIfAborted();
        this.#sliceTexels = SLICE_TEXELS;
      }
      copyIntoTile(this.#bitmaps[index], column * TILE_SIZE, row * TILE_SIZE, texels, level.tailX);
    }
    return texels;
  }

  /** Returns false if the slice ended first. */
  #makeRows(level: number, rowCount: number): boolean {
    const {width, height} = this.#levels[level];
    while (this.#rowCounts[level] < rowCount) {
      const row = this.#rowCounts[level];
      const sourceRows = sourceRowsOf(this.#levels[level - 1], {height}, row + 1);
      if (!this.#makeRows(level - 1, sourceRows) || this.#sliceTexels <= 0) return false;
      const source = this.#bitmaps[level - 1];
      this.#bitmaps[level] ??= blankBitmap(width, height, source.texels);
      filterRow(source, this.#bitmaps[level], row, this.#srgb);
      this.#rowCounts[level]++;
      this.#sliceTexels -= 2 * source.width;
    }
    return true;
  }
}

function copyIntoTile(level: Bitmap, left: number, top: number, tile: Texels, tileX: number): void {
  const columnCount = Math.min(level.width - left, TILE_SIZE);
  for (let y = 0; y < TILE_SIZE; y++) {
    const from = (Math.min(top + y, level.height - 1) * level.width + left) * 4;
    const to = (y * TILE_SIZE + tileX) * 4;
    tile.set(level.texels.subarray(from, from + columnCount * 4), to);
    const end = (y + 1) * TILE_SIZE * 4;
    for (let at = to + columnCount * 4; at < end; at++) tile[at] = tile[at - 4];
  }
}

export interface ImageTexels {
  width: number;
  height: number;
  /** RGBA bytes in rows, from v = 0. They are not copied, and must not change afterwards. */
  texels: Uint8Array | Uint8ClampedArray;
  /** Whether the colour channels are sRGB-encoded. */
  srgb: boolean;
}

/**
 * Presents an image in memory as tiles. It returns at once: mip levels are filtered, in linear
 * light and in short slices, when their tiles are read.
 *
 * @example
 * anari.newSampler('image2D', {image: tileImage({width, height, texels, srgb: true})});
 */
export function tileImage({width, height, texels, srgb}: ImageTexels): TiledImage {
  if (![width, height].every(side => Number.isInteger(side) && side > 0)) {
    throw new Error(`An image's sides must be whole numbers above 0, not ${width} × ${height}.`);
  }
  if (!(texels instanceof Uint8Array || texels instanceof Uint8ClampedArray)) {
    throw new Error('An image\'s "texels" must be a Uint8Array of RGBA bytes.');
  }
  if (texels.length !== width * height * 4) {
    throw new Error(
      `A ${width} × ${height} image needs ${width * height * 4} RGBA bytes, not ${texels.length}.`
    );
  }
  if (typeof srgb !== 'boolean') {
    throw new Error('An image\'s "srgb" must be true for colours, or false for other data.');
  }
  const bytes = new Uint8Array(texels.buffer, texels.byteOffset, texels.length);
  const image = {width, height, texels: bytes};
  const tiler = new ImageTiler(image, srgb);
  const readTile = (tile: number, signal?: AbortSignal) =>
    tiler.readTile(tile, signal) as Promise<Uint8Array>;
  return {width, height, srgb, meanColor: meanOf(image, srgb), readTile};
}
