import type {Buffer} from '@luma.gl/core';
import {vec3} from '@math.gl/core';
import type {Bounds} from '../../../device/index.ts';
import {
  combine,
  type Gpu,
  merge,
  type Passes,
  roundUp,
  SizedBuffer,
  WORD_BYTES
} from '../../gpu/index.ts';
import {fieldFormat} from '../../shared/index.ts';
import type {Focus} from '../job.ts';
import {BrickUpdater, type UpdateResources} from './brick-updater.ts';
import {brickCountOf, type Clipmap, type ClipmapPlan, planClipmaps} from './clipmaps.ts';
import {BRICK_RECORD_WORDS, CELL_RECORD_WORDS, CLIPMAP} from './layouts.ts';
import type {FieldQuality} from './quality.ts';

const {BRICK_CELLS} = fieldFormat;
const BRICK_BYTES = (BRICK_RECORD_WORDS + BRICK_CELLS * (1 + CELL_RECORD_WORDS)) * WORD_BYTES;
/** Of the world's diagonal: how far a coarse cut may bulge out of its box. */
const BULGE = 1 / 1024;
/** Of each side of a world that has outgrown its cover: the room that it gets to grow on. */
const GROWING_ROOM = 1 / 4;
/** A cover is planned anew when the world is this many times smaller. */
const LOOSEST_COVER = 4;
const EVERYWHERE: Bounds = {
  min: [-Infinity, -Infinity, -Infinity],
  max: [Infinity, Infinity, Infinity]
};

function widened({min, max}: Bounds, shareOfSide: number): Bounds {
  const bulge = BULGE * vec3.distance(min, max);
  const margins = min.map((least, axis) => bulge + shareOfSide * (max[axis] - least));
  return {
    min: min.map((least, axis) => least - margins[axis]),
    max: max.map((most, axis) => most + margins[axis])
  } as Bounds;
}

function suits(cover: Bounds, {min, max}: Bounds): boolean {
  return (
    min.every((least, axis) => least >= cover.min[axis] && max[axis] <= cover.max[axis]) &&
    vec3.distance(min, max) * LOOSEST_COVER >= vec3.distance(cover.min, cover.max)
  );
}

/** The mesh fields of a world, merged into clipmaps about the focus. */
export class GlobalField {
  readonly #gpu: Gpu;
  readonly #storage: SizedBuffer;
  readonly #updater: BrickUpdater;
  #plan: ClipmapPlan | undefined;
  #clipmaps: Clipmap[] = [];
  #world: Bounds = {min: [0, 0, 0], max: [0, 0, 0]};
  #addresses = {bricks: 0, cells: 0, records: 0, end: 0};

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#storage = new SizedBuffer(gpu, 'global field');
    this.#updater = new BrickUpdater(gpu);
  }

  get buffer(): Buffer {
    return this.#storage.fit(this.#addresses.end * WORD_BYTES);
  }

  get bytes(): number {
    return this.buffer.byteLength + this.#updater.bytes;
  }

  /** Its part of `FIELDS`, for a view from this point. */
  describe(origin: readonly number[]) {
    const [worldLow, worldHigh] = [this.#world.min, this.#world.max].map(corner =>
      corner.map((value, axis) => value - origin[axis])
    );
    return merge(this.#addresses, {levelCount: this.#clipmaps.length, worldLow, worldHigh});
  }

  /** Moves the windows, and notes the bricks that have come into them or that these boxes touch. */
  follow(world: Bounds, focus: Focus, quality: FieldQuality, changed: readonly Bounds[]): void {
    if (!(world.min[0] <= world.max[0] && vec3.distance(world.min, world.max) > 0)) {
      this.forget();
      return;
    }
    this.#world = widened(world, 0);
    const isReplanned = this.#replan(focus, quality);
    for (const clipmap of this.#clipmaps) {
      clipmap.follow(focus.center);
      for (const box of isReplanned ? [EVERYWHERE] : changed) clipmap.outdate(box);
    }
  }

  /** Records the work on the bricks that are out of date, if any are. */
  update(
    passes: Passes,
    resources: Omit<UpdateResources, 'globalField'>,
    placementCount: number
  ): void {
    if (!this.#clipmaps.some(({isStale}) => isStale)) return;
    const stale: number[] = [];
    const nearStale: number[] = [];
    const levels = this.#clipmaps.map((clipmap, level) =>
      clipmap.takeStale(brickCountOf(this.#clipmaps.slice(0, level)), stale, nearStale)
    );
    const globalField = this.buffer;
    this.#gpu.uploads.write(globalField, 0, CLIPMAP.pack(levels));
    const work = {stale, nearStale, placementCount, levelCount: levels.length};
    this.#updater.update(passes, combine(resources, {globalField}), work);
  }

  /** Makes the next update start afresh. */
  forget(): void {
    [this.#plan, this.#clipmaps] = [undefined, []];
  }

  destroy(): void {
    this.#storage.destroy();
    this.#updater.destroy();
  }

  #replan({radius}: Focus, {bricksAcross: across, globalBytes}: FieldQuality): boolean {
    const old = this.#plan;
    const keepsCover = old && suits(old.cover, this.#world);
    if (keepsCover && old.radius === radius && old.across === across) return false;
    const cover = keepsCover ? old.cover : widened(this.#world, old ? GROWING_ROOM : 0);
    this.#plan = {cover, radius, across, mostBricks: globalBytes / BRICK_BYTES};
    this.#clipmaps = planClipmaps(this.#plan);

    const brickCount = brickCountOf(this.#clipmaps);
    const bricks = this.#clipmaps.length * CLIPMAP.words;
    const cells = roundUp(bricks + brickCount * BRICK_RECORD_WORDS, BRICK_CELLS);
    const records = cells + brickCount * BRICK_CELLS;
    const end = records + brickCount * BRICK_CELLS * CELL_RECORD_WORDS;
    this.#addresses = {bricks, cells, records, end};
    return true;
  }
}
