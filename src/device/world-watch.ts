// What became of each range of placements since a consumer last looked, however long ago that was.

import {type Bounds, clearBounds, emptyBounds, includeTransformed} from '../objects/bounds.ts';
import type {Placements} from '../objects/instance.ts';
import {inOrder} from './change-set.ts';
import {
  type AttributeTest,
  changeOfRange,
  countPlaced,
  isSameState,
  lossOfRange,
  type RangeChange,
  type RangeState,
  visitPlaced
} from './range-change.ts';
import type {PlacementRange, WorldLayout} from './world-layout.ts';

/** A range of one layout and its partner in the next. */
export interface RangePair {
  old: PlacementRange | undefined;
  range: PlacementRange | undefined;
  /** Whether both show the same. */
  isSame: boolean;
  /** Otherwise, what the old one showed. */
  before: RangeState | undefined;
}

/** Made by `CommittedWorld.watch`. It keeps at most one state for each range. */
export class WorldWatch {
  /** Stops watching. */
  readonly close: () => void;
  readonly #world: {layout: WorldLayout};
  /** Most watches are read after each update, and then share that update's own list. */
  #latest: readonly RangeChange[] = [];
  readonly #earlier = new Map<PlacementRange, RangeState | undefined>();
  #gone: RangeChange[] = [];

  constructor(world: {layout: WorldLayout}, close: () => void) {
    this.#world = world;
    this.close = close;
  }

  /**
   * Boxes in world space around where each placement that has moved, come, gone or deformed since
   * the last take was and is. Past `most` boxes, each takes in several that follow one another.
   */
  takeBoxes(most: number, readsAttributes: AttributeTest = () => false): Bounds[] {
    const boxes: Bounds[] = [];
    const keep = ({min, max}: Bounds) => boxes.push({min: [...min], max: [...max]});
    this.visitBoxes(most, keep, readsAttributes);
    return boxes;
  }

  /** As `takeBoxes`, but with one box that is filled anew for each visit. */
  visitBoxes(most: number, visit: (box: Bounds) => void, readsAttributes: AttributeTest): void {
    const changes = this.take();
    const {layout} = this.#world;
    let total = 0;
    for (const change of changes) total += countPlaced(layout, change, readsAttributes);
    const perBox = Math.ceil(total / most);
    const box = emptyBounds();
    let heldCount = 0;
    const include = (own: Bounds, {transforms}: Placements, index: number) => {
      includeTransformed(box, own, transforms, index * 16);
      if (++heldCount < perBox) return;
      visit(box);
      clearBounds(box);
      heldCount = 0;
    };
    for (const change of changes) visitPlaced(layout, change, readsAttributes, include);
    if (heldCount > 0) visit(box);
  }

  /** The ranges that may have changed since the last take, or since the watch began, in world order. */
  take(): readonly RangeChange[] {
    const latest = this.#latest;
    this.#latest = [];
    if (this.#isEmpty) return inOrder(latest);
    const changes = this.#gone;
    for (const [range, before] of this.#earlier)
      changes.push(changeOfRange(this.#world.layout, range, before));
    this.#gone = [];
    this.#earlier.clear();
    return inOrder(changes);
  }

  /** The world calls this with the ranges that an update has changed in place. */
  noteChanges(changes: readonly RangeChange[]): void {
    const isFirst = this.#isEmpty && this.#latest.length === 0;
    if (!isFirst) this.#remember(changes);
    else this.#latest = changes;
  }

  /** The world calls this when it has replaced its layout, with the ranges that the two do not share. */
  noteLayout(pairs: readonly RangePair[]): void {
    const earlier = this.#earlier;
    this.#remember([]);
    for (const {old, range, isSame, before: shown} of pairs) {
      const isKnown = old && earlier.size > 0 && earlier.has(old);
      if (isSame && !isKnown) continue;
      const before = isKnown ? earlier.get(old) : shown;
      if (isKnown) earlier.delete(old);
      if (range && !isSameState(before, this.#world.layout, range)) earlier.set(range, before);
      if (!range && before) this.#gone.push(lossOfRange(before));
    }
  }

  get #isEmpty(): boolean {
    return this.#earlier.size + this.#gone.length === 0;
  }

  /** Keeps the first state of each range, from the latest list and then from these. */
  #remember(changes: readonly RangeChange[]): void {
    for (const {range, before} of this.#latest.concat(changes)) {
      if (range && !this.#earlier.has(range)) this.#earlier.set(range, before);
    }
    this.#latest = [];
  }
}
