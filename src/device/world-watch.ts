// What became of each range of placements since a consumer last looked, however long ago that was.

import {type Bounds, clearBounds, emptyBounds, includeTransformed} from '../objects/bounds.ts';
import type {GeometryState} from '../objects/geometry/mesh.ts';
import {type Placements, valueAt} from '../objects/instance.ts';
import {haveSameTransform, sortedBy} from './change-set.ts';
import {copiesOf, type PlacementRange, type WorldLayout} from './world-layout.ts';

/** What a range showed at one time. */
export interface RangeState {
  placements: Placements;
  geometry: GeometryState;
  /** Around the surface in its own space. Replaced whenever its shape changes. */
  bounds: Bounds | null;
  isVisible: boolean;
}

/** What a range shows now is in the world's layout. */
export interface RangeChange {
  /** Unset for a range that has left the world. */
  range?: PlacementRange;
  /** Unset for a range that has come. */
  before?: RangeState;
}

/** A range of one layout and its partner in the next. */
export type RangePair = [old: PlacementRange | undefined, range: PlacementRange | undefined];

const NO_PLACEMENTS: Placements = {
  count: 0,
  transforms: [],
  visible: [],
  ids: undefined,
  visibleCount: 0
};

type RangeTest = (range: PlacementRange) => boolean;

function startOf({range}: RangeChange): number {
  return range?.first ?? 0;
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
    const boxes: Bounds[] = [];
    const keep = ({min, max}: Bounds) => boxes.push({min: [...min], max: [...max]});
    this.visitBoxes(most, keep, readsAttributes);
    return boxes;
  }

  /** As `takeBoxes`, but with one box that is filled anew for each visit. */
  visitBoxes(most: number, visit: (box: Bounds) => void, readsAttributes: RangeTest): void {
    const changes = this.take();
    const {layout} = this.#world;
    let left = 0;
    visitPlaced(layout, changes, readsAttributes, () => left++);
    const perBox = Math.ceil(left / most);
    const box = emptyBounds();
    visitPlaced(layout, changes, readsAttributes, (own, {transforms}, at) => {
      includeTransformed(box, own, transforms, at * 16);
      if (--left % perBox > 0) return;
      visit(box);
      clearBounds(box);
    });
  }

  /** The ranges that may have changed since the last take, or since the watch began, in world order. */
  take(): readonly RangeChange[] {
    const latest = this.#latest;
    this.#latest = [];
    if (this.#isEmpty) return sortedBy(latest, startOf);
    const changes = this.#gone;
    for (const [range, before] of this.#earlier) changes.push({range, before});
    this.#gone = [];
    this.#earlier.clear();
    return sortedBy(changes, startOf);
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

/** Visits the runs of placements that have moved, with where they were. `first` counts within their range. */
export function visitMoves(
  {surfaces}: WorldLayout,
  changes: readonly RangeChange[],
  visit: (range: PlacementRange, first: number, count: number, before: RangeState) => void
): void {
  for (const {range, before} of changes) {
    if (!range || !before) continue;
    const {geometry} = surfaces[range.surface];
    const {placements} = range.owner;
    const was = before.geometry.sphereList;
    const is = geometry.sphereList;
    if (was?.count !== is?.count) continue;
    const copies = copiesOf(geometry);
    const count = Math.min(before.placements.count, placements.count);
    const keepsSpheres = was?.spheres === is?.spheres;
    for (let at = 0, first = 0; at <= count; at++) {
      if (at < count && !(keepsSpheres && haveSameTransform(before.placements, placements, at)))
        continue;
      if (at > first) visit(range, first * copies, (at - first) * copies, before);
      first = at + 1;
    }
  }
}

function shows(placements: Placements, index: number): boolean {
  return index < placements.count && valueAt(placements.visible, index) > 0;
}

/** Visits each changed placement as it was and as it is, with the box that it places. */
function visitPlaced(
  {surfaces}: WorldLayout,
  changes: readonly RangeChange[],
  readsAttributes: RangeTest,
  visit: (own: Bounds, placements: Placements, index: number) => void
): void {
  for (const {range, before} of changes) {
    const surface = range && surfaces[range.surface];
    const oldBox = before?.isVisible ? before.bounds : null;
    const box = surface?.isVisible ? surface.bounds : null;
    const old = before?.placements ?? NO_PLACEMENTS;
    const now = range?.owner.placements ?? NO_PLACEMENTS;
    const isRetinted = range && old.attributes !== now.attributes && readsAttributes(range);
    const looksSame = oldBox === box && !isRetinted;
    for (let at = 0; at < old.count || at < now.count; at++) {
      const was = oldBox && shows(old, at);
      const is = box && shows(now, at);
      if (was && is && looksSame && haveSameTransform(old, now, at)) continue;
      if (was) visit(oldBox, old, at);
      if (is) visit(box, now, at);
    }
  }
}
