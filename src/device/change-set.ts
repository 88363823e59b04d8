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

export function mergeChangeSets(
  sets: readonly ChangeSet[],
  {placementCount, surfaces, materials}: WorldLayout
): ChangeSet {
  const merge = (name: keyof ChangeSet & `dirty${string}`, end: number) =>
    mergeSpans(
      sets.flatMap(set => set[name]),
      end
    );
  return {
    topology: sets.some(set => set.topology),
    transforms: sets.some(set => set.transforms),
    materials: sets.some(set => set.materials),
    lights: sets.some(set => set.lights),
    dirtyPlacements: merge('dirtyPlacements', placementCount),
    dirtySurfaces: merge('dirtySurfaces', surfaces.length),
    dirtyMaterials: merge('dirtyMaterials', materials.length)
  };
}

/** The runs of indices below `count` for which a condition holds. */
export function spansWhere(count: number, holds: (index: number) => boolean): Span[] {
  const spans: Span[] = [];
  for (let index = 0; index < count; index++) {
    if (!holds(index)) continue;
    const last = spans.at(-1);
    if (last && last.first + last.count === index) last.count++;
    else spans.push({first: index, count: 1});
  }
  return spans;
}

export function haveSameTransform(before: Placements, after: Placements, index: number): boolean {
  for (let at = index * 16; before !== after && at < index * 16 + 16; at++) {
    if (before.transforms[at] !== after.transforms[at]) return false;
  }
  return true;
}

/** The runs of placements that differ between two commits with the same count. */
export function changedPlacements(before: Placements, after: Placements): Span[] {
  return spansWhere(
    before === after ? 0 : after.count,
    index =>
      before.attributes !== after.attributes ||
      valueAt(before.visible, index) !== valueAt(after.visible, index) ||
      (before.ids && valueAt(before.ids, index)) !== (after.ids && valueAt(after.ids, index)) ||
      !haveSameTransform(before, after, index)
  );
}
