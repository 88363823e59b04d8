import {type Placements, valueAt} from '../objects/instance.ts';
import {haveSameRow} from '../objects/instance-attributes.ts';
import type {WorldLayout} from './world-layout.ts';

/** The placements or slots from `first` to just before `first + count`. */
export interface Span {
  readonly first: number;
  readonly count: number;
}

/** What differs between two versions of a committed world. */
export interface ChangeSet {
  /** Surfaces or placements came, went or moved within the layout, or a geometry has other triangles. */
  topology: boolean;
  /** Placements moved or deformed, or changed their visibility, id or attributes. */
  transforms: boolean;
  /** A material or sampler changed, or a surface took another material or attributes. */
  materials: boolean;
  lights: boolean;
  /** Sorted and disjoint. */
  dirtyPlacements: Span[];
  /** Those whose material, id, pose or attributes changed. */
  dirtySurfaces: Span[];
  dirtyMaterials: Span[];
}

export const NO_SPANS: readonly Span[] = [];
const FIRST_ALONE: readonly Span[] = [{first: 0, count: 1}];

export const NO_CHANGES: Readonly<ChangeSet> = Object.freeze(emptyChangeSet());

export function emptyChangeSet(): ChangeSet {
  return {
    topology: false,
    transforms: false,
    materials: false,
    lights: false,
    dirtyPlacements: [],
    dirtySurfaces: [],
    dirtyMaterials: []
  };
}

export function countOf(spans: readonly Span[]): number {
  let sum = 0;
  for (const {count} of spans) sum += count;
  return sum;
}

export function indicesOf(spans: readonly Span[]): number[] {
  const indices: number[] = [];
  for (const {first, count} of spans) for (let at = 0; at < count; at++) indices.push(first + at);
  return indices;
}

/** The list itself if it is sorted, as most are. */
export function inOrder<Item extends {first: number}>(items: readonly Item[]): readonly Item[] {
  for (let at = 1; at < items.length; at++) {
    if (items[at].first < items[at - 1].first) return items.toSorted((a, b) => a.first - b.first);
  }
  return items;
}

/** Sorts spans, joins those that touch, and cuts off what lies past `end`. Those that stay whole are shared. */
export function mergeSpans(spans: readonly Span[], end: number): Span[] {
  const merged: Span[] = [];
  let last: Span | undefined;
  for (const span of inOrder(spans)) {
    const {first} = span;
    const count = Math.min(span.count, end - first);
    if (count <= 0) continue;
    if (last && first <= last.first + last.count) {
      last = {first: last.first, count: Math.max(last.count, first + count - last.first)};
      merged[merged.length - 1] = last;
    } else {
      last = count === span.count ? span : {first, count};
      merged.push(last);
    }
  }
  return merged;
}

/** Puts the spans of a change set in order. */
export function mergeDirtySpans(changes: ChangeSet, layout: WorldLayout): ChangeSet {
  changes.dirtyPlacements = mergeSpans(changes.dirtyPlacements, layout.placementCount);
  changes.dirtySurfaces = mergeSpans(changes.dirtySurfaces, layout.surfaces.length);
  changes.dirtyMaterials = mergeSpans(changes.dirtyMaterials, layout.materials.length);
  return changes;
}

export function mergeChangeSets(sets: readonly ChangeSet[], layout: WorldLayout): ChangeSet {
  const all = {
    topology: sets.some(set => set.topology),
    transforms: sets.some(set => set.transforms),
    materials: sets.some(set => set.materials),
    lights: sets.some(set => set.lights),
    dirtyPlacements: sets.flatMap(set => set.dirtyPlacements),
    dirtySurfaces: sets.flatMap(set => set.dirtySurfaces),
    dirtyMaterials: sets.flatMap(set => set.dirtyMaterials)
  };
  return mergeDirtySpans(all, layout);
}

export function haveSameTransform(before: Placements, after: Placements, index: number): boolean {
  // Backwards, since the translation is the likeliest to differ.
  for (let at = index * 16 + 15; before !== after && at >= index * 16; at--) {
    if (before.transforms[at] !== after.transforms[at]) return false;
  }
  return true;
}

function isOtherPlacement(before: Placements, after: Placements, index: number): boolean {
  return (
    !haveSameRow(before.attributes, after.attributes, index) ||
    !haveSameTransform(before, after, index) ||
    valueAt(before.visible, index) !== valueAt(after.visible, index) ||
    (before.ids && valueAt(before.ids, index)) !== (after.ids && valueAt(after.ids, index))
  );
}

/** Of the placements that two commits both have, the runs that differ in some way. */
export function spansWhere(
  differs: (before: Placements, after: Placements, index: number) => boolean,
  before: Placements,
  after: Placements
): readonly Span[] {
  if (before === after) return NO_SPANS;
  const count = Math.min(before.count, after.count);
  if (count === 1) return differs(before, after, 0) ? FIRST_ALONE : NO_SPANS;
  const spans: Span[] = [];
  for (let index = 0, first = 0; index <= count; index++) {
    if (index < count && differs(before, after, index)) continue;
    if (index > first) spans.push({first, count: index - first});
    first = index + 1;
  }
  return spans;
}

export function changedPlacements(before: Placements, after: Placements): readonly Span[] {
  return spansWhere(isOtherPlacement, before, after);
}
