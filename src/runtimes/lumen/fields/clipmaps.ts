// Plans the levels of the global field, and keeps track of which of their bricks are out of date.

import type {Bounds} from '../../../device/index.ts';
import type {FieldValues} from '../../gpu/index.ts';
import {fieldFormat, lowParts} from '../../shared/index.ts';
import {type CLIPMAP, DISTANCE_BRICKS} from './layouts.ts';

const AXES = [0, 1, 2];
/** The finest window is this many radii of the focus wide. */
const FINEST_RADII = 3;
const MOST_LEVELS = 24;
const FEWEST_BRICKS_ACROSS = 4;
/** Of a brick. It is more than a cell holds of what lies past its sides. */
const BOX_MARGIN = 0.01;

/** A stale brick is made anew. One that is near such a brick only has its distances measured. */
const [FRESH, NEAR_STALE, STALE] = [0, 1, 2];

function nameOf(level: number, [x, y, z]: number[]): number {
  return x | (y << 8) | (z << 16) | (level << 24);
}

/** A window of bricks on a grid that is fixed in the world. It lies about the focus, within the cover. */
export class Clipmap {
  readonly brickCount: number;
  readonly isWhole: boolean;
  readonly #level: number;
  readonly #brickSize: number;
  readonly #counts: number[];
  /** Of the grid, the bricks that hold the corners of the cover. */
  readonly #first: number[];
  readonly #last: number[];
  #low: number[];
  #states: Uint8Array | undefined;
  #stale = {first: [Infinity, Infinity, Infinity], last: [0, 0, 0]};
  #isStale = false;

  constructor(level: number, brickSize: number, across: number, cover: Bounds) {
    this.#level = level;
    this.#brickSize = brickSize;
    this.#first = cover.min.map(least => Math.floor(least / brickSize));
    this.#last = cover.max.map(most => Math.floor(most / brickSize));
    const spanned = AXES.map(axis => this.#last[axis] + 1 - this.#first[axis]);
    this.#counts = spanned.map(count => Math.min(count, across));
    this.brickCount = this.#counts[0] * this.#counts[1] * this.#counts[2];
    this.isWhole = spanned.every(count => count <= across);
    this.#low = this.#first;
  }

  get isStale(): boolean {
    return this.#isStale;
  }

  /** Call it once between two calls of `takeStale`, before any box is outdated. */
  follow(center: readonly number[]): void {
    const old = this.#low;
    const counts = this.#counts;
    this.#low = AXES.map(axis => {
      const wanted = Math.round(center[axis] / this.#brickSize - counts[axis] / 2);
      return Math.max(Math.min(wanted, this.#last[axis] + 1 - counts[axis]), this.#first[axis]);
    });
    for (const axis of AXES) {
      const shift = this.#low[axis] - old[axis];
      if (shift === 0) continue;
      const first = [0, 0, 0].with(axis, shift > 0 ? counts[axis] - shift : 0);
      this.#outdate(
        first,
        counts.with(axis, shift > 0 ? counts[axis] : -shift).map(end => end - 1)
      );
    }
  }

  outdate({min, max}: Bounds): void {
    const brickOf = (margin: number) => (value: number, axis: number) =>
      Math.floor(value / this.#brickSize + margin) - this.#low[axis];
    this.#outdate(min.map(brickOf(-BOX_MARGIN)), max.map(brickOf(BOX_MARGIN)));
  }

  /** Adds the names of its bricks to the lists, and describes it for the update that they are for. */
  takeStale(
    firstBrick: number,
    stale: number[],
    nearStale: number[]
  ): FieldValues<(typeof CLIPMAP)['declared']> {
    const counts = this.#counts;
    const states = this.#isStale ? (this.#states as Uint8Array) : [];
    for (let index = 0; index < states.length; index++) {
      if (states[index] === FRESH) continue;
      const row = Math.floor(index / counts[0]);
      const place = [index % counts[0], row % counts[1], Math.floor(row / counts[1])];
      (states[index] === STALE ? stale : nearStale).push(nameOf(this.#level, place));
      states[index] = FRESH;
    }
    const corner = this.#low.map(brick => brick * this.#brickSize);
    const described = {
      cornerHigh: corner,
      cornerLow: lowParts(corner),
      cellSize: this.#brickSize / fieldFormat.BRICK_SIDE,
      firstBrick,
      brickCounts: counts,
      wrap: this.#low.map((brick, axis) => (brick - this.#first[axis]) % counts[axis]),
      firstStale: nameOf(0, this.#isStale ? this.#stale.first : [1, 1, 1]),
      lastStale: nameOf(0, this.#stale.last)
    };
    this.#stale = {first: [Infinity, Infinity, Infinity], last: [0, 0, 0]};
    this.#isStale = false;
    return described;
  }

  #outdate(low: number[], high: number[]): void {
    const first = low.map(brick => Math.max(brick, 0));
    const last = high.map((brick, axis) => Math.min(brick, this.#counts[axis] - 1));
    if (!AXES.every(axis => first[axis] <= last[axis])) return;
    this.#isStale = true;
    for (const axis of AXES) {
      this.#stale.first[axis] = Math.min(this.#stale.first[axis], first[axis]);
      this.#stale.last[axis] = Math.max(this.#stale.last[axis], last[axis]);
    }
    this.#raise(first, last, DISTANCE_BRICKS, NEAR_STALE);
    this.#raise(first, last, 0, STALE);
  }

  #raise(first: number[], last: number[], margin: number, state: number): void {
    this.#states ??= new Uint8Array(this.brickCount);
    const states = this.#states;
    const [width, height, depth] = this.#counts;
    const [left, right] = [Math.max(first[0] - margin, 0), Math.min(last[0] + margin, width - 1)];
    for (let z = Math.max(first[2] - margin, 0); z <= Math.min(last[2] + margin, depth - 1); z++) {
      for (let y = Math.max(first[1] - margin, 0); y <= last[1] + margin && y < height; y++) {
        const row = (z * height + y) * width;
        for (let at = row + left; at <= row + right; at++) states[at] = Math.max(states[at], state);
      }
    }
  }
}

export interface ClipmapPlan {
  /** Holds the world. */
  cover: Bounds;
  radius: number;
  /** Bricks along a window's side, if there is room for that. */
  across: number;
  mostBricks: number;
}

export function brickCountOf(clipmaps: readonly Clipmap[]): number {
  return clipmaps.reduce((sum, {brickCount}) => sum + brickCount, 0);
}

/** Each level is twice as wide as the one before, and the last holds all of the cover. */
export function planClipmaps({cover, radius, across, mostBricks}: ClipmapPlan): Clipmap[] {
  const size = Math.max(...cover.max.map((most, axis) => most - cover.min[axis]));
  const finest = Math.max(Math.min(FINEST_RADII * radius, 2 * size), size * 2 ** (2 - MOST_LEVELS));
  for (let count = across; ; count--) {
    const clipmaps: Clipmap[] = [];
    for (let level = 0; !clipmaps.at(-1)?.isWhole; level++) {
      clipmaps.push(new Clipmap(level, (finest / count) * 2 ** level, count, cover));
    }
    if (brickCountOf(clipmaps) <= mostBricks || count === FEWEST_BRICKS_ACROSS) return clipmaps;
  }
}
