// What became of each range of placements since a consumer last looked, however long ago that was.

import {type Bounds, emptyBounds, includeTransformed} from '../objects/bounds.ts';
import type {GeometryState} from '../objects/geometry/mesh.ts';
import {type Placements, valueAt} from '../objects/instance.ts';
import {haveSameTransform, type Span} from './change-set.ts';
import {copiesOf, type PlacementRange, type WorldLayout} from './world-layout.ts';

/** What a range showed at one time. */
export interface RangeState {
  placements: Placements;
  geometry: GeometryState;
  /** Around the surface in its own space. Replaced whenever its shape changes. */
  bounds: Bounds | null;
  isVisible: boolean;
}

export interface RangeChange {
  /** Unset, with `after`, for a range that has left the world. */
  range?: PlacementRange;
  /** Unset for a range that has come. */
  before?: RangeState;
  after?: RangeState;
}

/** A range of one layout and its partner in the next. */
export type RangePair = [old: PlacementRange | undefined, range: PlacementRange | undefined];

type RangeTest = (range: PlacementRange) => boolean;

/** Placements that moved, with where they were. `first` counts within their range. */
interface Move extends Span {
  range: PlacementRange;
  before: RangeState;
}

export function stateOfRange(
  {surfaces}: WorldLayout,
  {surface, owner}: PlacementRange
): RangeState {
  const {geometry, bounds, isVisible} = surfaces[surface];
  return {placements: owner.placements, geometry, bounds, isVisible};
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
   *
   * @param readsAttributes Whether other instance attributes count as a change of this range.
   */
  takeBoxes(most: number, readsAttributes: RangeTest = () => false): Bounds[] {
    return boxesOf(this.take(), most, readsAttributes);
  }

  /** The ranges that may have changed since the last take, or since the watch began. */
  take(): readonly RangeChange[] {
    const latest = this.#latest;
    this.#latest = [];
    if (this.#isEmpty) return latest;
    const changes = this.#gone;
    for (const [range, before] of this.#earlier) {
      changes.push({range, before, after: stateOfRange(this.#world.layout, range)});
    }
    this.#gone = [];
    this.#earlier.clear();
    return changes;
  }

  /** The world calls this with the ranges that an update has changed in place. */
  noteChanges(changes: readonly RangeChange[]): void {
    const isFirst = this.#isEmpty && this.#latest.length === 0;
    if (!isFirst) this.#remember(changes);
    else this.#latest = changes;
  }

  /** The world calls this when it has replaced its layout, with the ranges that the two do not share. */
  noteLayout(oldLayout: WorldLayout, pairs: readonly RangePair[]): void {
    const {layout} = this.#world;
    const earlier = this.#earlier;
    this.#remember([]);
    for (const [old, range] of pairs) {
      const before = old && (earlier.has(old) ? earlier.get(old) : stateOfRange(oldLayout, old));
      if (old) earlier.delete(old);
      if (range && !isSameState(before, stateOfRange(layout, range))) earlier.set(range, before);
      if (!range && before) this.#gone.push({before});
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

export function isSameState(before: RangeState | undefined, after: RangeState): boolean {
  return (
    before?.placements === after.placements &&
    before.bounds === after.bounds &&
    before.isVisible === after.isVisible
  );
}

/** The state, if it shows this placement. */
function showing(state: RangeState | undefined, placement: number): RangeState | undefined {
  if (!state?.isVisible || placement >= state.placements.count) return undefined;
  return valueAt(state.placements.visible, placement) ? state : undefined;
}

/** The runs of placements that have moved. */
export function movesOf(changes: readonly RangeChange[]): Move[] {
  const moves: Move[] = [];
  for (const {range, before, after} of changes) {
    if (!range || !before || !after) continue;
    const was = before.geometry.sphereList;
    const is = after.geometry.sphereList;
    if (was?.count !== is?.count) continue;
    const copies = copiesOf(after.geometry);
    const count = Math.min(before.placements.count, after.placements.count);
    let run: Move | undefined;
    for (let at = 0; at < count; at++) {
      const isStill =
        was?.spheres === is?.spheres && haveSameTransform(before.placements, after.placements, at);
      if (isStill) run = undefined;
      else if (run) run.count += copies;
      else {
        run = {first: at * copies, count: copies, range, before};
        moves.push(run);
      }
    }
  }
  return moves;
}

function boxesOf(
  changes: readonly RangeChange[],
  most: number,
  readsAttributes: RangeTest
): Bounds[] {
  const visit = (include: (box: Bounds, placements: Placements, placement: number) => void) => {
    for (const {range, before, after} of changes) {
      const isRetinted =
        range &&
        before?.placements.attributes !== after?.placements.attributes &&
        readsAttributes(range);
      const count = Math.max(before?.placements.count ?? 0, after?.placements.count ?? 0);
      for (let at = 0; at < count; at++) {
        const was = showing(before, at);
        const is = showing(after, at);
        if (
          was &&
          !isRetinted &&
          was.bounds === is?.bounds &&
          haveSameTransform(was.placements, is.placements, at)
        )
          continue;
        if (was?.bounds) include(was.bounds, was.placements, at);
        if (is?.bounds) include(is.bounds, is.placements, at);
      }
    }
  };
  let total = 0;
  visit(() => total++);
  const perBox = Math.ceil(total / most);
  const boxes: Bounds[] = [];
  let next = 0;
  visit((box, {transforms}, at) => {
    if (next++ % perBox === 0) boxes.push(emptyBounds());
    includeTransformed(boxes[boxes.length - 1], box, transforms, at * 16);
  });
  return boxes;
}
