import {vec3} from '@math.gl/core';
import {merge} from '../common/records.ts';
import {equalContents} from '../objects/array.ts';
import {
  type Bounds,
  boundsOrNull,
  emptyBounds,
  includeBounds,
  includeTransformed,
  longestSideOf
} from '../objects/bounds.ts';
import {valueAt} from '../objects/instance.ts';
import type {Vector3} from '../objects/parameter.ts';
import type {Span} from './change-set.ts';
import {type Surroundings, surroundingsOf} from './surroundings.ts';
import {copiesOf, type PlacementRange, visitParts, type WorldLayout} from './world-layout.ts';

/** All is measured again once this share of the placements has moved. */
const REMEASURED_SHARE = 1 / 2;
/** With more ranges than this, measuring would hold up a frame, so a sample first tells whether it is of use. */
const MANY_RANGES = 4096;
const SAMPLED_RANGES = 256;
/** Of the box's diagonal. If a sample spans this much, the box is tight enough. */
const TIGHT_SHARE = 3 / 4;

/**
 * The box around a world, from which views take their depth range. Moves only grow it, until there
 * have been enough of them to pay for measuring it again.
 */
export class WorldBounds {
  box: Bounds = emptyBounds();
  #smallestSize = Infinity;
  #movedCount = 0;
  #latest: (Surroundings & {point: Vector3}) | undefined;

  /** @param hasLost Whether a new layout lacks something that the one before had. */
  update(layout: WorldLayout, dirty: readonly Span[], hasLost: boolean): void {
    const {ranges, placementCount} = layout;
    for (const {count} of dirty) this.#movedCount += count;
    const hasMovedEnough = this.#movedCount >= placementCount * REMEASURED_SHARE;
    if (hasMovedEnough) this.#movedCount = 0;
    const isDue = hasMovedEnough && !this.#seemsTight(layout);
    if (isDue || hasLost) [this.box, this.#smallestSize] = [emptyBounds(), Infinity];
    this.#latest = undefined;

    visitParts(
      layout,
      isDue ? [{first: 0, count: placementCount}] : dirty,
      (range, first, count) => {
        this.#measure(layout, range, first, count);
        if (range.smallestSize < this.#smallestSize) this.#smallestSize = range.smallestSize;
      }
    );
    if (!hasLost || isDue) return;
    for (const range of ranges) {
      if (range.bounds) includeBounds(this.box, range.bounds);
      else includePlacements(this.box, layout, range, 0, range.count);
      this.#smallestSize = Math.min(this.#smallestSize, range.smallestSize);
    }
  }

  around(layout: WorldLayout, point: Vector3): Surroundings {
    if (this.#latest && equalContents(this.#latest.point, point)) return this.#latest;
    this.#latest = merge(surroundingsOf(layout, point, this.box, this.#smallestSize), {point});
    return this.#latest;
  }

  #seemsTight(layout: WorldLayout): boolean {
    const {ranges} = layout;
    if (ranges.length <= MANY_RANGES || !boundsOrNull(this.box)) return false;
    const sample = emptyBounds();
    const stride = Math.ceil(ranges.length / SAMPLED_RANGES);
    // From the end, where the world's own surfaces are, such as its ground.
    for (let index = ranges.length - 1; index >= 0; index -= stride) {
      includePlacements(sample, layout, ranges[index], 0, Math.min(ranges[index].count, 1));
    }
    return diagonalOf(sample) >= TIGHT_SHARE * diagonalOf(this.box);
  }

  #measure(layout: WorldLayout, range: PlacementRange, first: number, count: number): void {
    const end = first + count;
    if (count === range.count) {
      range.bounds = undefined;
      range.smallestSize = Infinity;
    }
    // One placement is as quickly measured as looked up, and a world may have very many such ranges.
    if (range.count === 1) {
      includePlacements(this.box, layout, range, first, end);
      return;
    }
    if (range.bounds) includePlacements(range.bounds, layout, range, first, end);
    includeBounds(this.box, boundsOfRange(layout, range));
  }
}

/** Holds a range's visible placements, and perhaps where some were. None if its surface has no extent. */
export function boundsOfRange(layout: WorldLayout, range: PlacementRange): Bounds | undefined {
  if (range.bounds || !layout.surfaces[range.surface].bounds) return range.bounds;
  range.bounds = emptyBounds();
  includePlacements(range.bounds, layout, range, 0, range.count);
  return range.bounds;
}

function diagonalOf(box: Bounds): number {
  return boundsOrNull(box) ? vec3.distance(box.min, box.max) : 0;
}

/** Also lowers the range's `smallestSize` to theirs. */
function includePlacements(
  box: Bounds,
  {surfaces}: WorldLayout,
  range: PlacementRange,
  first: number,
  end: number
): void {
  const {geometry, bounds, isVisible} = surfaces[range.surface];
  if (!bounds || !isVisible) return;
  const {transforms, visible} = range.owner.placements;
  const {sphereList} = geometry;
  const smallestShare = sphereList ? (2 * sphereList.smallestRadius) / longestSideOf(bounds) : 1;
  const copies = copiesOf(geometry);
  for (let index = Math.floor(first / copies); index * copies < end; index++) {
    if (!valueAt(visible, index)) continue;
    const size = smallestShare * includeTransformed(box, bounds, transforms, index * 16);
    if (size > 0 && size < range.smallestSize) range.smallestSize = size;
  }
}
