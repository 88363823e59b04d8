import {type Bounds, emptyBounds, includeBounds, includeTransformed} from '../objects/bounds.ts';
import {valueAt} from '../objects/instance.ts';
import type {Span} from './change-set.ts';
import {copiesOf, type PlacementRange, rangeIndexOf, type WorldLayout} from './world-layout.ts';

/** All is measured again once this share of the placements has moved. */
const REMEASURED_SHARE = 1 / 2;

/**
 * The box around a world, from which views take their depth range. Moves only grow it, until there
 * have been enough of them to pay for measuring it again.
 */
export class WorldBounds {
  box: Bounds = emptyBounds();
  #movedCount = 0;

  update(layout: WorldLayout, dirty: readonly Span[], isRestructured: boolean): void {
    const {ranges, placementCount} = layout;
    for (const {count} of dirty) this.#movedCount += count;
    const isDue = this.#movedCount >= placementCount * REMEASURED_SHARE;
    if (isDue) this.#movedCount = 0;
    if (isDue || isRestructured) this.box = emptyBounds();

    for (const span of isDue ? [{first: 0, count: placementCount}] : dirty) {
      const end = span.first + span.count;
      for (let index = rangeIndexOf(layout, span.first); ranges[index]?.first < end; index++) {
        includeBounds(this.box, measure(layout, ranges[index], span));
      }
    }
    if (isRestructured) for (const {bounds} of ranges) includeBounds(this.box, bounds);
  }
}

/** Takes those of a range's placements that lie within `span` into its bounds, and returns these. */
function measure({surfaces}: WorldLayout, range: PlacementRange, span: Span): Bounds | undefined {
  const {geometry, bounds, isVisible} = surfaces[range.surface];
  const {transforms, visible} = range.owner.placements;
  const first = Math.max(span.first - range.first, 0);
  const end = Math.min(span.first + span.count - range.first, range.count);
  if (!bounds) return undefined;
  if (!range.bounds || end - first === range.count) range.bounds = emptyBounds();
  const copies = copiesOf(geometry);
  for (let index = Math.floor(first / copies); isVisible && index * copies < end; index++) {
    if (valueAt(visible, index)) includeTransformed(range.bounds, bounds, transforms, index * 16);
  }
  return range.bounds;
}
