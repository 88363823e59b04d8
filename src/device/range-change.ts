// What became of one range of placements between two times, and where that shows in the world.

import {equalContents} from '../objects/array.ts';
import type {Bounds} from '../objects/bounds.ts';
import type {GeometryState} from '../objects/geometry/mesh.ts';
import {type Placements, valueAt} from '../objects/instance.ts';
import {countOf, haveSameTransform, NO_SPANS, type Span, spansWhere} from './change-set.ts';
import {copiesOf, type PlacementRange, type WorldLayout} from './world-layout.ts';

/** What a range showed at one time. */
export interface RangeState {
  placements: Placements;
  geometry: GeometryState;
  /** Around the surface in its own space. Replaced whenever its shape changes. */
  bounds: Bounds | null;
  isVisible: boolean;
}

/** It repeats some of its range, which would otherwise be a cache miss for each consumer. */
export interface RangeChange {
  /** Unset for a range that has left the world. Then `first` and `surface` are -1. */
  range: PlacementRange | undefined;
  first: number;
  surface: number;
  /** Its instance's, as they are now. */
  placements: Placements;
  /** Unset for a range that has come. */
  before: RangeState | undefined;
  /** Those of its instance's placements that were there before, and have other transforms or spheres. */
  moved: readonly Span[];
  /** Whether nothing else that shows is different. */
  hasOnlyMoved: boolean;
}

const NO_PLACEMENTS: Placements = {
  count: 0,
  transforms: [],
  visible: [],
  ids: undefined,
  visibleCount: 0,
  attributes: undefined
};

export function stateOfRange(
  {surfaces}: WorldLayout,
  {surface, owner}: PlacementRange
): RangeState {
  const {geometry, bounds, isVisible} = surfaces[surface];
  return {placements: owner.placements, geometry, bounds, isVisible};
}

/** Whether a range shows now what it did. */
export function isSameState(
  before: RangeState | undefined,
  {surfaces}: WorldLayout,
  {surface, owner}: PlacementRange
): boolean {
  return (
    before?.placements === owner.placements &&
    before.bounds === surfaces[surface].bounds &&
    before.isVisible === surfaces[surface].isVisible
  );
}

function hasOtherTransform(before: Placements, after: Placements, index: number): boolean {
  return !haveSameTransform(before, after, index);
}

function movedSince(before: RangeState, {sphereList}: GeometryState, placements: Placements) {
  const was = before.geometry.sphereList;
  if (was?.count !== sphereList?.count) return NO_SPANS;
  if (was?.spheres === sphereList?.spheres)
    return spansWhere(hasOtherTransform, before.placements, placements);
  const count = Math.min(before.placements.count, placements.count);
  return count * copiesOf(before.geometry) > 0 ? [{first: 0, count}] : NO_SPANS;
}

/** From `before` to what the layout has now. */
export function changeOfRange(
  {surfaces}: WorldLayout,
  range: PlacementRange,
  before: RangeState | undefined
): RangeChange {
  const {first, surface} = range;
  const {placements} = range.owner;
  const {geometry, bounds, isVisible} = surfaces[surface];
  const moved = before ? movedSince(before, geometry, placements) : NO_SPANS;
  const hasOnlyMoved =
    before?.bounds === bounds &&
    before.isVisible === isVisible &&
    before.placements.count === placements.count &&
    before.placements.attributes === placements.attributes &&
    equalContents(before.placements.visible, placements.visible);
  return {range, first, surface, placements, before, moved, hasOnlyMoved};
}

export function lossOfRange(before: RangeState): RangeChange {
  return {
    range: undefined,
    first: -1,
    surface: -1,
    placements: NO_PLACEMENTS,
    before,
    moved: NO_SPANS,
    hasOnlyMoved: false
  };
}

function shows(placements: Placements, index: number): boolean {
  return index < placements.count && valueAt(placements.visible, index) > 0;
}

/** Whether other instance attributes count as a change of a range with this surface slot. */
export type AttributeTest = (surface: number) => boolean;

/** Visits each changed placement as it was and as it is, with the box that it places. */
export function visitPlaced(
  {surfaces}: WorldLayout,
  {range, surface, placements: now, before, moved, hasOnlyMoved}: RangeChange,
  readsAttributes: AttributeTest,
  visit: (own: Bounds, placements: Placements, index: number) => void
): void {
  const oldBox = before?.isVisible ? before.bounds : null;
  const box = range && surfaces[surface].isVisible ? surfaces[surface].bounds : null;
  const old = before?.placements ?? NO_PLACEMENTS;
  const mayLookSame =
    !hasOnlyMoved &&
    oldBox === box &&
    !(range && old.attributes !== now.attributes && readsAttributes(surface));
  const spans = hasOnlyMoved ? moved : [{first: 0, count: Math.max(old.count, now.count)}];
  for (const {first, count} of spans) {
    for (let at = first; at < first + count; at++) {
      const was = oldBox && shows(old, at);
      const is = box && shows(now, at);
      if (was && is && mayLookSame && haveSameTransform(old, now, at)) continue;
      if (was) visit(oldBox, old, at);
      if (is) visit(box, now, at);
    }
  }
}

/** No less than the visits of `visitPlaced`, and the same unless hidden placements have moved. */
export function countPlaced(
  layout: WorldLayout,
  change: RangeChange,
  readsAttributes: AttributeTest
): number {
  if (change.hasOnlyMoved) return 2 * countOf(change.moved);
  let count = 0;
  visitPlaced(layout, change, readsAttributes, () => count++);
  return count;
}
