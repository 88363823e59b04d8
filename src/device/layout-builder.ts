// Flattens a world's object graph into the lists that runtimes turn into GPU tables.

import {merge} from '../common/records.ts';
import type {GroupState} from '../objects/group.ts';
import type {ANARIInstance, Placements} from '../objects/instance.ts';
import type {ANARILight} from '../objects/light.ts';
import {IDENTITY} from '../objects/matrices.ts';
import type {ANARIObject} from '../objects/object.ts';
import {posedBounds} from '../objects/pose.ts';
import type {ANARISurface} from '../objects/surface.ts';
import type {ANARIWorld} from '../objects/world.ts';
import {addUse, removeUse} from './instance-uses.ts';
import type {MaterialSlots} from './material-slots.ts';
import {
  copiesOf,
  countWithin,
  type InstanceEntry,
  type SurfaceEntry,
  slotsWithin,
  type WorldLayout
} from './world-layout.ts';

const PLACED_ONCE: Placements = {
  count: 1,
  transforms: IDENTITY,
  visible: [1],
  ids: undefined,
  visibleCount: 1,
  attributes: undefined
};

const NO_LIGHTS: readonly ANARILight[] = [];

type Group = ANARIObject<object, GroupState>;

/**
 * Makes one world's layouts. Each shares the entries and ranges of the one before, up to the first
 * instance that a change concerns.
 */
export class LayoutBuilder {
  readonly #world: ANARIWorld;
  readonly #materialSlots: MaterialSlots;
  readonly #queue: InstanceEntry['queue'];
  /** The world's list, as it was laid out. */
  #instances: readonly ANARIInstance[] = [];
  /** Of all that the layout depends on but instances, the index of the first entry that does. */
  readonly #firstUses = new Map<ANARIObject, number>();
  /** Those objects, in that order. */
  readonly #used: ANARIObject[] = [];
  /** While a layout is built, those of the one before. */
  #sharedSurfaces: readonly SurfaceEntry[] = [];
  readonly #slotsOfGroups = new Map<ANARIObject, number[]>();

  constructor(world: ANARIWorld, materialSlots: MaterialSlots, queue: InstanceEntry['queue']) {
    this.#queue = queue;
    this.#world = world;
    this.#materialSlots = materialSlots;
  }

  dependsOn(object: ANARIObject): boolean {
    return this.#firstUses.has(object);
  }

  /** How many of its first instances, up to `limit`, a new layout can keep if these objects have changed their structure. */
  keptCount({surfaces}: WorldLayout, changed: readonly ANARIObject[], limit: number): number {
    // A hidden surface leaves the layout, and must do so in all its places at once.
    const hidden = surfaces.filter(({isVisible}) => !isVisible).map(({surface}) => surface);
    const instances = this.#world.state.instance;
    let most = Math.min(limit, instances.length, this.#instances.length);
    for (const object of [...changed, ...hidden]) most = Math.min(most, this.#firstUseOf(object));
    let count = 0;
    while (count < most && instances[count] === this.#instances[count]) count++;
    return count;
  }

  /** Acquires the materials of the surfaces that it does not keep. */
  build(before: WorldLayout, keptCount: number): WorldLayout {
    this.forgetFrom(before, keptCount);
    this.#sharedSurfaces = before.surfaces;
    const layout = this.#startOf(before, keptCount);
    this.#instances = this.#world.state.instance;
    for (const instance of this.#instances.slice(keptCount)) {
      this.#addInstance(layout, instance, instance.state, instance.state.groups);
    }
    this.#addInstance(layout, undefined, PLACED_ONCE, [this.#world]);
    this.#sharedSurfaces = [];
    return layout;
  }

  /** Lets go of a layout's instances from the `keptCount`th on, and of all that only they use. */
  forgetFrom({instances}: WorldLayout, keptCount: number): void {
    for (let index = instances.length - 1; index >= keptCount; index--) removeUse(instances[index]);
    const stillUsed = this.#used.findLastIndex(object => this.#firstUseOf(object) < keptCount) + 1;
    for (const object of this.#used.splice(stillUsed)) {
      this.#firstUses.delete(object);
      this.#slotsOfGroups.delete(object);
    }
  }

  #firstUseOf(object: ANARIObject): number {
    return this.#firstUses.get(object) ?? 0;
  }

  #use(object: ANARIObject, {index}: InstanceEntry): void {
    if (this.#firstUses.has(object)) return;
    this.#firstUses.set(object, index);
    this.#used.push(object);
  }

  /** The part of a layout that its first instances make. */
  #startOf(before: WorldLayout, keptCount: number): WorldLayout {
    const rangeCount = countWithin(before.ranges, keptCount);
    const surfaces = before.surfaces.slice(0, slotsWithin(before, keptCount));
    for (const {surface: slot, count} of before.ranges.slice(rangeCount).reverse()) {
      if (slot >= surfaces.length) continue;
      const entry = this.#ownEntry(surfaces, slot);
      entry.ranges.pop();
      entry.placementCount -= count;
    }
    return {
      surfaces,
      materials: this.#materialSlots.materials,
      instances: before.instances.slice(0, keptCount),
      ranges: before.ranges.slice(0, rangeCount),
      rangeStarts: before.rangeStarts.slice(0, rangeCount),
      placementCount: before.rangeStarts[rangeCount] ?? before.placementCount
    };
  }

  /** A slot's entry, copied first if the layout before has it too. */
  #ownEntry(surfaces: SurfaceEntry[], slot: number): SurfaceEntry {
    const entry = surfaces[slot];
    if (entry === this.#sharedSurfaces[slot])
      surfaces[slot] = merge(entry, {ranges: entry.ranges.slice()});
    return surfaces[slot];
  }

  #addInstance(
    layout: WorldLayout,
    instance: ANARIInstance | undefined,
    placements: Placements,
    groups: readonly Group[]
  ): void {
    const last = layout.instances.at(-1);
    const owner: InstanceEntry = {
      instance,
      index: layout.instances.length,
      earlierUse: undefined,
      queue: this.#queue,
      placements,
      latest: placements,
      firstId: last ? last.firstId + last.placements.count : 0,
      ranges: [],
      lights: NO_LIGHTS
    };
    layout.instances.push(owner);
    addUse(owner);
    const firstRange = layout.ranges.length;
    for (const group of groups) {
      for (const surface of this.#slotsOfGroups.get(group) ??
        this.#addGroup(layout, group, owner)) {
        const entry = this.#ownEntry(layout.surfaces, surface);
        const count = placements.count * copiesOf(entry.geometry);
        const range = {
          first: layout.placementCount,
          count,
          surface,
          owner,
          bounds: undefined,
          smallestSize: Infinity,
          editedIn: 0
        };
        entry.ranges.push(range);
        entry.placementCount += count;
        layout.ranges.push(range);
        layout.rangeStarts.push(range.first);
        layout.placementCount += count;
      }
      const {light} = group.state;
      if (light.length > 0) owner.lights = owner.lights.concat(light);
    }
    // A list that is pushed to reserves room for many, and most have one.
    owner.ranges = layout.ranges.slice(firstRange);
  }

  /** Returns the slots of its visible surfaces. */
  #addGroup(layout: WorldLayout, group: Group, owner: InstanceEntry): number[] {
    const {surface: surfaces, light: lights} = group.state;
    for (const object of [group, ...surfaces, ...lights]) this.#use(object, owner);
    const slots = surfaces.flatMap((surface, index) => {
      if (!surface.state.visible) return [];
      this.#use(surface.state.geometry, owner);
      return layout.surfaces.push(this.#entryOf(surface, index)) - 1;
    });
    this.#slotsOfGroups.set(group, slots);
    return slots;
  }

  #entryOf(surface: ANARISurface, index: number): SurfaceEntry {
    const {geometry, material, skin, id} = surface.state;
    return {
      surface,
      source: geometry,
      geometry: geometry.state,
      skin,
      bounds: posedBounds(geometry.state, skin),
      index,
      ranges: [],
      placementCount: 0,
      material: this.#materialSlots.acquire(material),
      objectId: id ?? index,
      isVisible: true
    };
  }
}
