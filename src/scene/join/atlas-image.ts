// An atlas as tiles, which is never whole in memory. On the fine levels each tile lies in one cell
// and comes from it. The coarse levels come from an overview, into which each cell is shrunk.

import type {Status} from 'lumanari';
import {TILE_SIZE, type TiledImage, tileCountOf, tileImage} from 'lumanari/clusters';
import {groupBy} from '../group-by.ts';
import {decodeOrReport, decodeTexels, isColorMap} from '../images.ts';
import type {AtlasCell, ModelAtlas} from './atlas-layout.ts';
import {fillTexels, paintCell} from './paint-cell.ts';

type Size = Pick<TiledImage, 'width' | 'height'>;

export interface AtlasOptions {
  report(status: Status): void;
  /** If not, only the last cell that was read stays decoded, so follow `readingOrder`. */
  keepsCells: boolean;
}

function levelOf(image: Size, level: number) {
  const size = {width: image.width >> level, height: image.height >> level};
  const firstTile = tileCountOf(image) - tileCountOf(size);
  return {...size, firstTile, tilesAcross: Math.ceil(size.width / TILE_SIZE)};
}

class Atlas {
  readonly srgb: boolean;
  readonly #atlas: ModelAtlas;
  readonly #options: AtlasOptions;
  /** Down to the overview's, which is the last. */
  readonly #levels: ReturnType<typeof levelOf>[];
  /** By square of `alignment` texels, in rows. */
  readonly #owners: (AtlasCell | undefined)[] = [];
  readonly #open = new Map<AtlasCell, Promise<TiledImage>>();
  readonly #thumbnails = new Map<AtlasCell, Promise<void>>();
  #overviewTexels: Uint8Array | undefined;
  #overview: Promise<TiledImage> | undefined;
  /** It also fills what no cell covers. */
  meanColor: readonly number[] = [];

  constructor(atlas: ModelAtlas, options: AtlasOptions) {
    const {width, alignment, cells} = atlas;
    this.srgb = isColorMap(atlas.parameter);
    this.#atlas = atlas;
    this.#options = options;
    const length = Math.log2(alignment / TILE_SIZE) + 2;
    this.#levels = Array.from({length}, (_, level) => levelOf(atlas, level));
    for (const cell of cells) {
      const [x, y] = cell.axes;
      for (let top = y.start; top < y.start + y.length; top += alignment) {
        for (let left = x.start; left < x.start + x.length; left += alignment) {
          this.#owners[((top / alignment) * width + left) / alignment] = cell;
        }
      }
    }
  }

  /** Cell by cell, and then the overview's. */
  get readingOrder(): number[] {
    const tiles = [...Array(tileCountOf(this.#atlas)).keys()];
    const coarse = tiles.splice(this.#levels[this.#levels.length - 1].firstTile);
    return [...groupBy(tiles, tile => this.#locate(tile).cell).flat(), ...coarse];
  }

  openCell(cell: AtlasCell): Promise<TiledImage> {
    const image = this.#open.get(cell) ?? this.#decode(cell);
    if (!this.#options.keepsCells) this.#open.clear();
    this.#open.set(cell, image);
    return image;
  }

  async readTile(tile: number, signal?: AbortSignal): Promise<Uint8Array> {
    const {firstTile} = this.#levels[this.#levels.length - 1];
    if (tile >= firstTile) {
      this.#overview ??= this.#makeOverview();
      return (await this.#overview).readTile(tile - firstTile, signal);
    }
    const {cell, level, left, top} = this.#locate(tile);
    if (!cell) return fillTexels(TILE_SIZE ** 2, this.meanColor);
    // While the cell is at hand, so that the overview need not decode it again.
    const [image] = await Promise.all([this.openCell(cell), this.#shrinkOnce(cell)]);
    const [column, row] = [left, top].map(
      (at, axis) => ((at - cell.axes[axis].start) >> level) / TILE_SIZE
    );
    const own = levelOf(image, level);
    return image.readTile(own.firstTile + row * own.tilesAcross + column, signal);
  }

  /** For a fine tile. Its corner is in texels of the full size. */
  #locate(tile: number) {
    const {width, alignment} = this.#atlas;
    const level = this.#levels.findLastIndex(({firstTile}) => firstTile <= tile);
    const {firstTile, tilesAcross} = this.#levels[level];
    const left = (((tile - firstTile) % tilesAcross) * TILE_SIZE) << level;
    const top = (Math.floor((tile - firstTile) / tilesAcross) * TILE_SIZE) << level;
    const square = Math.floor(top / alignment) * (width / alignment) + Math.floor(left / alignment);
    return {cell: this.#owners[square], level, left, top};
  }

  async #decode({axes, sampler}: AtlasCell): Promise<TiledImage> {
    const [width, height] = axes.map(({length}) => length);
    const {report} = this.#options;
    const source = sampler && (await decodeOrReport(sampler.image, decodeTexels, report));
    const texels =
      sampler && source
        ? await paintCell(axes, sampler, source)
        : fillTexels(width * height, this.#atlas.blank);
    return tileImage({width, height, texels, srgb: this.srgb});
  }

  #texelsOfOverview(): Uint8Array {
    const {width, height} = this.#levels[this.#levels.length - 1];
    this.#overviewTexels ??= fillTexels(width * height, this.meanColor);
    return this.#overviewTexels;
  }

  #shrinkOnce(cell: AtlasCell): Promise<void> {
    const done = this.#thumbnails.get(cell) ?? this.#shrink(cell);
    this.#thumbnails.set(cell, done);
    return done;
  }

  async #shrink(cell: AtlasCell): Promise<void> {
    const level = this.#levels.length - 1;
    const image = await this.openCell(cell);
    const {width, height, firstTile} = levelOf(image, level);
    const [cellLeft, cellTop] = cell.axes.map(({start}) => start >> level);
    const overview = this.#texelsOfOverview();
    let tile = firstTile;
    for (let top = 0; top < height; top += TILE_SIZE) {
      for (let left = 0; left < width; left += TILE_SIZE) {
        const texels = await image.readTile(tile++);
        const rowBytes = Math.min(TILE_SIZE, width - left) * 4;
        for (let y = 0; y < Math.min(TILE_SIZE, height - top); y++) {
          const to = (cellTop + top + y) * this.#levels[level].width + cellLeft + left;
          overview.set(texels.subarray(y * TILE_SIZE * 4, y * TILE_SIZE * 4 + rowBytes), to * 4);
        }
      }
    }
  }

  async #makeOverview(): Promise<TiledImage> {
    for (const cell of this.#atlas.cells) await this.#shrinkOnce(cell);
    const {width, height} = this.#levels[this.#levels.length - 1];
    return tileImage({width, height, texels: this.#texelsOfOverview(), srgb: this.srgb});
  }
}

export async function openAtlas(plan: ModelAtlas, options: AtlasOptions) {
  const {width, height, cells} = plan;
  const atlas = new Atlas(plan, options);
  if (options.keepsCells) for (const cell of cells) await atlas.openCell(cell);
  const areaOf = ({axes: [x, y], sampler}: AtlasCell) => (sampler ? x.length * y.length : 0);
  const largest = cells.reduce((best, cell) => (areaOf(cell) > areaOf(best) ? cell : best));
  atlas.meanColor = (await atlas.openCell(largest)).meanColor;
  return {
    width,
    height,
    srgb: atlas.srgb,
    meanColor: atlas.meanColor,
    readTile: (tile: number, signal?: AbortSignal) => atlas.readTile(tile, signal),
    readingOrder: options.keepsCells ? undefined : atlas.readingOrder
  };
}
