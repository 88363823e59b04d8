import {type Placements, valueAt} from '../objects/instance.ts';
import type {WorldLayout} from './world-layout.ts';

/** The placements or slots from `first` to just before `first + count`. */
export interface Span {
  first: number;
  count: number;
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

export function indicesOf(spans: readonly Span[]): number[] {
  return spans.flatMap(({first, count}) => Array.from({length: count}, (_, at) => first + at));
}

/** Sorts spans, joins those that touch, and cuts off what lies past `end`. */
export function mergeSpans(spans: readonly Span[], end: number): Span[] {
  const merged: Span[] = [];
  for (const {first, count} of spans.toSorted((a, b) => a.first - b.first)) {
    const last = merged.at(-1);
    const spanEnd = Math.min(first + count, end);
    if (spanEnd <= first) continue;
    if (!last || first > last.first + last.count) merged.push({first, count: spanEnd - first});
    else last.count = Math.max(last.count, spanEnd - last.first);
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

function isSamePlacement(before: Placements, after: Placements, index: number): boolean {
  return (
    before.attributes === after.attributes &&
    haveSameTransform(before, after, index) &&
    valueAt(before.visible, index) === valueAt(after.visible, index) &&
    (before.ids && valueAt(before.ids, index)) === (after.ids && valueAt(after.ids, index))
  );
}

/** The runs of placements that differ between two commits with the same count. */
export function changedPlacements(before: Placements, after: Placements): Span[] {
  const spans: Span[] = [];
  let run: Span | undefined;
  for (let index = 0; before !== after && index < after.count; index++) {
    if (isSamePlacement(before, after, index)) run = undefined;
    else if (run) run.count++;
    else {
      run = {first: index, count: 1};
      spans.push(run);
    }
  }
  return spans;
}
