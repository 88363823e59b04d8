// Flattens a world's object graph into the lists that runtimes turn into GPU tables.

import type {Bounds} from '../objects/bounds.ts';
import type {ANARIGeometry} from '../objects/geometry/geometry.ts';
import type {GeometryState} from '../objects/geometry/mesh.ts';
import type {GroupState} from '../objects/group.ts';
import type {ANARIInstance, Placements} from '../objects/instance.ts';
import type {ANARILight} from '../objects/light.ts';
import type {ANARIMaterial} from '../objects/material.ts';
import {IDENTITY} from '../objects/matrices.ts';
import type {ANARIObject} from '../objects/object.ts';
import {posedBounds, type Skin} from '../objects/pose.ts';
import type {ANARISurface} from '../objects/surface.ts';
import type {ANARIWorld} from '../objects/world.ts';
import type {MaterialSlots} from './material-slots.ts';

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
  /** These three follow the surface's commits. This is an index into the layout's materials. */
  material: number;
  objectId: number;
  isVisible: boolean;
}

/** One use of an instance or, with `instance` unset, the world's own surfaces and lights. */
export interface InstanceEntry {
  instance: ANARIInstance | undefined;
  /** Follows the instance's commits. */
  placements: Placements;
  /** The default `instanceId` of its first placement. */
  firstId: number;
  ranges: PlacementRange[];
  lights: ANARILight[];
}

/** Consecutive placements of one surface: each of an instance's, times each of its spheres. */
export interface PlacementRange {
  first: number;
  count: number;
  /** Index into the layout's surfaces. */
  surface: number;
  owner: InstanceEntry;
  /** Holds its visible placements. Kept by `WorldBounds`. */
  bounds?: Bounds;
}

export interface WorldLayout {
  surfaces: SurfaceEntry[];
  /** Each keeps its place while it is in use, so there may be gaps. */
  materials: readonly (ANARIMaterial | undefined)[];
  instances: InstanceEntry[];
  ranges: PlacementRange[];
  placementCount: number;
}

const PLACED_ONCE: Placements = {
  count: 1,
  transforms: IDENTITY,
  visible: [1],
  ids: undefined,
  visibleCount: 1
};

/** How many placements a geometry takes for each of its instance's. */
export function copiesOf(geometry: GeometryState): number {
  return geometry.sphereList?.count ?? 1;
}

/** @param members Receives every object that the layout depends on. */
export function layOutWorld(
  world: ANARIWorld,
  members: WeakSet<ANARIObject>,
  materialSlots: MaterialSlots
): WorldLayout {
  const layout: WorldLayout = {
    surfaces: [],
    materials: materialSlots.materials,
    instances: [],
    ranges: [],
    placementCount: 0
  };
  const surfaceSlots = new Map<ANARIObject, number[]>();

  const addSurface = (surface: ANARISurface, index: number): number[] => {
    const {geometry, material, skin, visible, id} = surface.state;
    members.add(surface);
    if (!visible) return [];
    members.add(geometry);
    const entry = {
      surface,
      source: geometry,
      geometry: geometry.state,
      skin,
      bounds: posedBounds(geometry.state, skin),
      index,
      ranges: [],
      material: materialSlots.acquire(material),
      objectId: id ?? index,
      isVisible: true
    };
    return [layout.surfaces.push(entry) - 1];
  };

  let nextId = 0;
  const addInstance = (
    instance: ANARIInstance | undefined,
    placements: Placements,
    groups: readonly ANARIObject<object, GroupState>[]
  ) => {
    const owner: InstanceEntry = {instance, placements, firstId: nextId, ranges: [], lights: []};
    nextId += placements.count;
    layout.instances.push(owner);
    members.add(instance ?? world);
    for (const group of groups) {
      const slots = surfaceSlots.get(group) ?? group.state.surface.flatMap(addSurface);
      surfaceSlots.set(group, slots);
      members.add(group);
      for (const surface of slots) {
        const count = placements.count * copiesOf(layout.surfaces[surface].geometry);
        const range = {first: layout.placementCount, count, surface, owner};
        owner.ranges.push(range);
        layout.surfaces[surface].ranges.push(range);
        layout.ranges.push(range);
        layout.placementCount += count;
      }
      for (const light of group.state.light) {
        members.add(light);
        owner.lights.push(light);
      }
    }
  };

  for (const instance of world.state.instance) {
    addInstance(instance, instance.state, instance.state.groups);
  }
  addInstance(undefined, PLACED_ONCE, [world]);
  return layout;
}

/**
 * Pairs the ranges of a new layout with those of the old one that placed the same surface by the
 * same instance. A range that has come or gone has no partner.
 */
export function matchRanges(
  before: WorldLayout,
  after: WorldLayout,
  visit: (old: PlacementRange | undefined, range: PlacementRange | undefined) => void
): void {
  const surfaceOf = ({surfaces}: WorldLayout, {surface}: PlacementRange) =>
    surfaces[surface].surface;
  matchLists(
    before.instances,
    after.instances,
    [({instance}) => instance, ({instance}) => instance],
    (old, entry) =>
      matchLists(
        old?.ranges ?? [],
        entry?.ranges ?? [],
        [range => surfaceOf(before, range), range => surfaceOf(after, range)],
        visit
      )
  );
}

/** Pairs items with the same key, in order. */
function matchLists<Item>(
  before: readonly Item[],
  after: readonly Item[],
  [oldKeyOf, keyOf]: ((item: Item) => unknown)[],
  visit: (old: Item | undefined, item: Item | undefined) => void
): void {
  const shared = Math.min(before.length, after.length);
  let at = 0;
  for (; at < shared && oldKeyOf(before[at]) === keyOf(after[at]); at++)
    visit(before[at], after[at]);
  if (at === before.length && at === after.length) return;
  const unmatched = new Map<unknown, Item[]>();
  for (const old of before.slice(at).reverse()) append(unmatched, oldKeyOf(old), old);
  for (const item of after.slice(at)) visit(unmatched.get(keyOf(item))?.pop(), item);
  for (const old of [...unmatched.values()].flat()) visit(old, undefined);
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/** Which range holds a placement, counted through the whole layout. */
export function rangeIndexOf({ranges}: WorldLayout, placement: number): number {
  let low = 0;
  let high = ranges.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (ranges[middle].first <= placement) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Says which objects a placement came from. */
export function locatePlacement(layout: WorldLayout, placement: number) {
  const {first, surface: slot, owner} = layout.ranges[rangeIndexOf(layout, placement)];
  const {surface, geometry} = layout.surfaces[slot];
  const placementId = Math.floor((placement - first) / copiesOf(geometry));
  return {surface, instance: owner.instance, placementId};
}
