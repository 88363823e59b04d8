// Depth buffers, shadow maps and distance fields span about 2^31 from their finest step to their
// whole reach. Fitted to a world with one stray object, they would lose all that is near the camera.

import {
  type Bounds,
  distanceToBounds,
  emptyBounds,
  includeBounds,
  includeTransformed,
  longestSideOf
} from '../objects/bounds.ts';
import {valueAt} from '../objects/instance.ts';
import type {Vector3} from '../objects/parameter.ts';
import type {PlacementRange, WorldLayout} from './world-layout.ts';

/** The part of a world that a view from one point has to resolve. */
export interface Surroundings {
  bounds: Bounds;
  /** Whether something that is large enough to be seen lies far beyond them. */
  isCutShort: boolean;
}

// These three are multiples of the nearness: the least that a placement's distance and size add up to.
/** A world no wider than this is taken whole. */
const WHOLE_WIDTH = 2 ** 23;
/** Beyond this, and beyond as many times its own size, a placement is far smaller than any pixel. */
const SPECK_DISTANCE = 2 ** 20;
const REACH = 2 ** 25;
/** A view's depth range goes at least this many times as far as its bounds. */
const DEPTH_OVERSHOOT = 4;

/** Visits the visible placements that have a size, which is the longest side of their box. */
function visitBoxes(
  {surfaces}: WorldLayout,
  {surface, owner}: PlacementRange,
  visit: (box: Bounds, size: number) => void
): void {
  const {geometry, bounds, isVisible} = surfaces[surface];
  const {count, transforms, visible} = owner.placements;
  const visitPlaced = (own: Bounds) => {
    for (let index = 0; index < count; index++) {
      if (!valueAt(visible, index)) continue;
      const box = emptyBounds();
      const size = includeTransformed(box, own, transforms, index * 16);
      if (size > 0) visit(box, size);
    }
  };
  if (!bounds || !isVisible) return;
  const spheres = geometry.sphereList?.spheres;
  if (!spheres) visitPlaced(bounds);
  for (let at = 0; spheres && at < spheres.length; at += 4) {
    const [x, y, z, radius] = spheres.subarray(at, at + 4);
    visitPlaced({
      min: [x - radius, y - radius, z - radius],
      max: [x + radius, y + radius, z + radius]
    });
  }
}

/** Or `limit`, if that is less. */
function nearnessAt(layout: WorldLayout, point: Vector3, limit: number): number {
  let nearness = limit;
  for (const range of layout.ranges) {
    const {bounds, smallestSize} = range;
    if (smallestSize + (bounds ? distanceToBounds(point, bounds) : 0) >= nearness) continue;
    visitBoxes(layout, range, (box, size) => {
      nearness = Math.min(nearness, size + distanceToBounds(point, box));
    });
  }
  return nearness;
}

/**
 * @param whole The box around the world.
 * @param smallestSize No placement that has a size is smaller.
 */
export function surroundingsOf(
  layout: WorldLayout,
  point: Vector3,
  whole: Bounds,
  smallestSize: number
): Surroundings {
  const leastNearness = longestSideOf(whole) / WHOLE_WIDTH;
  const nearness =
    smallestSize < leastNearness ? nearnessAt(layout, point, leastNearness) : Infinity;
  if (nearness >= leastNearness) return {bounds: whole, isCutShort: false};

  // In steps, so that what is fitted to the bounds seldom has to change.
  const reach = REACH * 2 ** Math.floor(Math.log2(nearness));
  const seen = emptyBounds();
  for (const range of layout.ranges) {
    visitBoxes(layout, range, (box, size) => {
      if (distanceToBounds(point, box) <= SPECK_DISTANCE * Math.max(size, nearness))
        includeBounds(seen, box);
    });
  }
  const bounds = emptyBounds();
  let extent = 0;
  for (const [axis, middle] of point.entries()) {
    bounds.min[axis] = Math.max(seen.min[axis], middle - reach);
    bounds.max[axis] = Math.min(seen.max[axis], middle + reach);
    extent = Math.max(extent, middle - seen.min[axis], seen.max[axis] - middle);
  }
  return {bounds, isCutShort: extent > DEPTH_OVERSHOOT * reach};
}
