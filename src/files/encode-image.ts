import pMap from 'p-map';
import {mipLevelsOf, tileCountOf} from '../clusters/image-tiles.ts';
import type {TiledImage} from '../clusters/streamed.ts';
import type {Asset} from './container/arrange.ts';
import {type Block, blockOf} from './container/block.ts';
import {describeImage, type ImageEntry} from './manifest/description.ts';
import {encodeTileBlock} from './tile-block.ts';

export interface ImageOptions {
  /** Keeps every texel exactly. By default only alpha, flat art and small images are. */
  lossless?: boolean;
  /** A whole number from 1 to 100. Default 85 for sRGB colour, and 95 for other data. */
  quality?: number;
}

export interface WritableImage extends TiledImage {
  /** All its tiles, in the order in which they are cheapest to read. By default they rise. */
  readingOrder?: Iterable<number>;
}

export interface EncodedImage extends Asset {
  entry: ImageEntry;
}

interface Control {
  signal?: AbortSignal;
  onProgress(done: number, total: number): void;
}

const COLOR_QUALITY = 85;
const DATA_QUALITY = 95;
/** Palettes and look-up tables are no larger, and their every texel counts. */
export const SMALL_IMAGE_TEXELS = 256 ** 2;
const TILES_AT_ONCE = 32;

export function checkImageOptions({quality = 100}: ImageOptions = {}): void {
  if (Number.isInteger(quality) && quality >= 1 && quality <= 100) return;
  throw new RangeError(
    `An image's "quality" must be a whole number from 1 to 100, not ${quality}.`
  );
}

/** From the coarsest level to the finest, each in Z order, so that a view's tiles lie in runs. */
function tileOrder({width, height}: ImageEntry): number[] {
  const order = new Set<number>();
  for (const {firstTile, tilesAcross, tilesDown} of mipLevelsOf(width, height).reverse()) {
    const visit = (column: number, row: number, side: number) => {
      if (column >= tilesAcross || row >= tilesDown) return;
      if (side === 1) return void order.add(firstTile + row * tilesAcross + column);
      const half = side / 2;
      for (const down of [0, half]) {
        for (const across of [0, half]) visit(column + across, row + down, half);
      }
    };
    visit(0, 0, 2 ** Math.ceil(Math.log2(Math.max(tilesAcross, tilesDown))));
  }
  return [...order];
}

export async function encodeImage(
  image: WritableImage,
  options: ImageOptions,
  {signal, onProgress}: Control
): Promise<EncodedImage> {
  checkImageOptions(options);
  const entry = describeImage(image);
  const {
    quality = image.srgb ? COLOR_QUALITY : DATA_QUALITY,
    lossless = image.width * image.height <= SMALL_IMAGE_TEXELS
  } = options;
  const total = tileCountOf(image);
  let done = 0;
  const blocks = Array<Block>(total);
  const encode = async (tile: number) => {
    // In the last tile, levels of a few texels lie side by side and would bleed into each other.
    const isExact = lossless || tile === total - 1;
    const texels = await image.readTile(tile, signal);
    blocks[tile] = blockOf(await encodeTileBlock(texels, isExact ? undefined : quality));
    signal?.throwIfAborted();
    onProgress(++done, total);
  };
  await pMap(image.readingOrder ?? blocks.keys(), encode, {concurrency: TILES_AT_ONCE, signal});
  if (done !== total || (blocks as unknown[]).includes(undefined)) {
    throw new RangeError(`An image's "readingOrder" must list each of its ${total} tiles once.`);
  }
  return {entry, blocks, order: tileOrder(entry)};
}
