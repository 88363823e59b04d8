// Turns the differences between two layouts into a change set.

import type {ChangeSet, Span} from './change-set.ts';
import {deforms} from './rig/rigs.ts';
import {
  copiesOf,
  type PlacementRange,
  type SurfaceEntry,
  type WorldLayout
} from './world-layout.ts';

/** Marks some of an instance's placements in one of its ranges. */
export function markPlacements(
  layout: WorldLayout,
  range: PlacementRange,
  {first, count}: Span,
  changes: ChangeSet
): void {
  const copies = copiesOf(layout.surfaces[range.surface].geometry);
  changes.dirtyPlacements.push({first: range.first + first * copies, count: count * copies});
}

/** A surface that deforms has a mesh of its own, which no other can take over. */
function keepsPose(old: SurfaceEntry, entry: SurfaceEntry): boolean {
  return old.surface === entry.surface || !deforms(entry.geometry);
}

/** Marks the ranges that are not as they were, and hands the others their bounds. */
export function compareRanges(
  before: WorldLayout,
  layout: WorldLayout,
  sharedCount: number,
  changes: ChangeSet
): void {
  const {ranges, surfaces} = layout;
  const spans = changes.dirtyPlacements;
  changes.topology = ranges.length !== before.ranges.length;
  for (let index = sharedCount; index < ranges.length; index++) {
    const range = ranges[index];
    const old = before.ranges[index];
    const isKept =
      old?.first === range.first &&
      old.surface === range.surface &&
      old.owner.placements === range.owner.placements &&
      old.owner.firstId === range.owner.firstId &&
      before.surfaces[old.surface].isVisible &&
      keepsPose(before.surfaces[old.surface], surfaces[range.surface]) &&
      before.surfaces[old.surface].bounds === surfaces[range.surface].bounds &&
      before.surfaces[old.surface].geometry === surfaces[range.surface].geometry;
    changes.topology ||= !isKept;
    if (isKept) {
      range.bounds = old.bounds;
      range.smallestSize = old.smallestSize;
      continue;
    }
    // Most of these follow one another.
    const last = spans.at(-1);
    const first =
      last && last.first + last.count === range.first ? (spans.pop() as Span).first : range.first;
    spans.push({first, count: range.first + range.count - first});
  }
}

export function compareSurface(
  old: SurfaceEntry | undefined,
  entry: SurfaceEntry,
  slot: number,
  changes: ChangeSet
): void {
  if (old?.material === entry.material && old.objectId === entry.objectId) return;
  changes.materials ||= old?.material !== entry.material;
  changes.dirtySurfaces.push({first: slot, count: 1});
}
