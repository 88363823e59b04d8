// A world as the flat lists that runtimes turn into GPU tables.

import type {Bounds} from '../objects/bounds.ts';
import type {ANARIGeometry} from '../objects/geometry/geometry.ts';
import type {GeometryState} from '../objects/geometry/mesh.ts';
import type {ANARIInstance, Placements} from '../objects/instance.ts';
import type {ANARILight} from '../objects/light.ts';
import type {ANARIMaterial} from '../objects/material.ts';
import type {Skin} from '../objects/pose.ts';
import type {ANARISurface} from '../objects/surface.ts';
import type {Span} from './change-set.ts';

/** A surface that was visible when it was laid out, as a member of one group or of the world. */
export interface SurfaceEntry {
  surface: ANARISurface;
  /** Its geometry when it was laid out. */
  source: ANARIGeometry;
  /** These three follow commits that keep the geometry's mesh. */
  geometry: GeometryState;
  skin: Skin | undefined;
  /** Around it as it is posed, in its own space. Replaced whenever its shape changes. */
  bounds: Bounds | null;
  /** Its place in its group's or world's list. */
  index: number;
  ranges: PlacementRange[];
  /** Of all its ranges. */
  placementCount: number;
  /** These three follow the surface's commits. This is an index into the layout's materials. */
  material: number;
  objectId: number;
  isVisible: boolean;
}

/** One use of an instance or, with `instance` unset, the world's own surfaces and lights. */
export interface InstanceEntry {
  instance: ANARIInstance | undefined;
  /** Its place in the layout's list. */
  index: number;
  /** Another of its instance's entries, in this world or any other. */
  earlierUse: InstanceEntry | undefined;
  /** The indices of its world's entries whose instances were committed since the last update. */
  queue: number[];
  /** Follows the instance's commits. */
  placements: Placements;
  /** Of its last commit, which is another while it is queued. */
  latest: Placements;
  /** The default `instanceId` of its first placement. */
  firstId: number;
  ranges: PlacementRange[];
  lights: readonly ANARILight[];
}

/** Consecutive placements of one surface: each of an instance's, times each of its spheres. */
export interface PlacementRange {
  first: number;
  count: number;
  /** Index into the layout's surfaces. */
  surface: number;
  owner: InstanceEntry;
  /** Read it through `boundsOfRange`, which measures it when it is first needed. */
  bounds: Bounds | undefined;
  /** None of its visible placements is smaller, but for those of no size. Kept by `WorldBounds`. */
  smallestSize: number;
  /** The version of the world that last changed it in place. */
  editedIn: number;
}

export interface WorldLayout {
  surfaces: SurfaceEntry[];
  /** Each keeps its place while it is in use, so there may be gaps. */
  materials: readonly (ANARIMaterial | undefined)[];
  instances: InstanceEntry[];
  ranges: PlacementRange[];
  /** The `first` of each, close together for searches. */
  rangeStarts: number[];
  placementCount: number;
}

/** How many placements a geometry takes for each of its instance's. */
export function copiesOf(geometry: GeometryState): number {
  return geometry.sphereList?.count ?? 1;
}

/** How many of the ranges, which are in world order, belong to the first so many instances. */
export function countWithin(ranges: readonly PlacementRange[], instanceCount: number): number {
  return ranges.findLastIndex(({owner}) => owner.index < instanceCount) + 1;
}

/** How many of the surfaces, which are in order of first use, the first so many instances use. */
export function slotsWithin({surfaces}: WorldLayout, instanceCount: number): number {
  return surfaces.findLastIndex(({ranges}) => ranges[0].owner.index < instanceCount) + 1;
}

/**
 * Pairs the ranges of a new layout with those of the old one that placed the same surface by the
 * same instance. A range that has come or gone has no partner. The ranges that both layouts share,
 * which come first, are left out; it returns how many placements those have.
 */
export function matchRanges(
  before: WorldLayout,
  after: WorldLayout,
  visit: (old: PlacementRange | undefined, range: PlacementRange | undefined) => void
): number {
  let shared = 0;
  while (shared < after.instances.length && before.instances[shared] === after.instances[shared])
    shared++;
  const instanceOf = ({instance}: InstanceEntry) => instance;
  const surfacesOf = [before, after].map(
    ({surfaces}) =>
      (range: PlacementRange) =>
        surfaces[range.surface].surface
  );
  matchLists(
    before.instances.slice(shared),
    after.instances.slice(shared),
    [instanceOf, instanceOf],
    (old, entry) => matchLists(old?.ranges ?? [], entry?.ranges ?? [], surfacesOf, visit)
  );
  return after.rangeStarts[countWithin(after.ranges, shared)] ?? after.placementCount;
}

/** Pairs items with the same key. It visits those of `after` in order, and then those that have gone. */
function matchLists<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keys: ((item: Item) => unknown)[],
  visit: (old: Item | undefined, item: Item | undefined) => void
): void {
  const oldKeyOf = keys[0];
  const keyOf = keys[1];
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  for (; head < shorter && oldKeyOf(before[head]) === keyOf(after[head]); head++)
    visit(before[head], after[head]);
  if (head === before.length && head === after.length) return;
  let [oldEnd, end] = [before.length, after.length];
  while (Math.min(oldEnd, end) > head && oldKeyOf(before[oldEnd - 1]) === keyOf(after[end - 1])) {
    oldEnd--;
    end--;
  }
  const unmatched = new Map<unknown, Item[]>();
  for (const old of before.slice(head, oldEnd).reverse()) append(unmatched, oldKeyOf(old), old);
  for (let at = head; at < after.length; at++) {
    const item = after[at];
    visit(at < end ? unmatched.get(keyOf(item))?.pop() : before[at - end + oldEnd], item);
  }
  for (const old of [...unmatched.values()].flat()) visit(old, undefined);
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/** Which range holds a placement, counted through the whole layout. */
function rangeIndexOf({rangeStarts}: WorldLayout, placement: number): number {
  let low = 0;
  let high = rangeStarts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rangeStarts[middle] <= placement) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Divides sorted spans of placements among their ranges. `first` counts within the range. */
export function visitParts(
  layout: WorldLayout,
  spans: readonly Span[],
  visit: (range: PlacementRange, first: number, count: number) => void
): void {
  const {ranges} = layout;
  let lead = 0;
  for (const {first, count} of spans) {
    // Where there are very many ranges most have one placement, and a search would miss the cache.
    let index = first - lead;
    if (ranges[index]?.first !== first) {
      index = rangeIndexOf(layout, first);
      lead = first - index;
    }
    for (let at = first; at < first + count && index < ranges.length; index++) {
      const range = ranges[index];
      const end = Math.min(first + count, range.first + range.count);
      visit(range, at - range.first, end - at);
      at = end;
    }
  }
}

/** Says which objects a placement came from. */
export function locatePlacement(layout: WorldLayout, placement: number) {
  const {first, surface: slot, owner} = layout.ranges[rangeIndexOf(layout, placement)];
  const {surface, geometry} = layout.surfaces[slot];
  const placementId = Math.floor((placement - first) / copiesOf(geometry));
  return {surface, instance: owner.instance, placementId};
}
