import {equalContents} from '../objects/array.ts';
import type {Bounds} from '../objects/bounds.ts';
import {ANARIInstance, type InstanceState, type Placements, valueAt} from '../objects/instance.ts';
import type {LightState} from '../objects/light.ts';
import type {ANARIObject} from '../objects/object.ts';
import type {ANARIWorld} from '../objects/world.ts';
import {
  type ChangeSet,
  emptyChangeSet,
  mergeChangeSets,
  mergeSpans,
  NO_CHANGES,
  type Span
} from './change-set.ts';
import {WorldBounds} from './world-bounds.ts';
import {
  copiesOf,
  type InstanceEntry,
  layOutWorld,
  type PlacementRange,
  type WorldLayout
} from './world-layout.ts';
import {placeLights} from './world-lights.ts';

/** A consumer that has missed more versions than this is told that everything changed. */
const JOURNAL_LENGTH = 32;

const EMPTY_LAYOUT: WorldLayout = {
  surfaces: [],
  materials: [],
  instances: [],
  ranges: [],
  placementCount: 0
};

/** The runs of placements that differ between two commits with the same count. */
function changedPlacements(before: Placements, after: Placements): Span[] {
  const spans: Span[] = [];
  for (let index = 0; before !== after && index < after.count; index++) {
    let same =
      valueAt(before.visible, index) === valueAt(after.visible, index) &&
      (before.ids && valueAt(before.ids, index)) === (after.ids && valueAt(after.ids, index));
    for (let at = index * 16; same && at < index * 16 + 16; at++) {
      same = before.transforms[at] === after.transforms[at];
    }
    if (same) continue;
    const last = spans.at(-1);
    if (last && last.first + last.count === index) last.count++;
    else spans.push({first: index, count: 1});
  }
  return spans;
}

function haveSameStructure(before: Placements, after: InstanceState): boolean {
  return (
    before.count === after.count && equalContents((before as InstanceState).groups, after.groups)
  );
}

/**
 * A world as flat lists, with a journal of what changed. Commits are only noted as they happen;
 * `update` takes them in, at a cost that follows their size unless they change the structure.
 */
export class CommittedWorld {
  readonly world: ANARIWorld;
  /** Rises with each update that changed something. */
  version = 0;
  /** Replaced, not edited, when the structure changes. */
  layout = EMPTY_LAYOUT;
  /** In world space. */
  lights: readonly LightState[] = [];
  readonly counts = {surfaceCount: 0, instanceCount: 0, triangleCount: 0};

  #members = new WeakSet<ANARIObject>();
  #entriesOf = new Map<ANARIObject | undefined, InstanceEntry[]>();
  #materialSlots = new Map<ANARIObject, number>();
  #litInstances: InstanceEntry[] = [];
  readonly #bounds = new WorldBounds();
  readonly #pending = new Set<ANARIObject>();
  readonly #journal: ChangeSet[] = [];

  constructor(world: ANARIWorld) {
    this.world = world;
    this.#pending.add(world);
  }

  /** Holds all that is visible, and perhaps where some of it was. Empty if `min` exceeds `max`. */
  get bounds(): Bounds {
    return this.#bounds.box;
  }

  noteCommit(object: ANARIObject): void {
    if (this.#members.has(object)) this.#pending.add(object);
  }

  update(): void {
    if (this.#pending.size === 0) return;
    const changes = emptyChangeSet();
    let isRestructured = false;
    for (const object of this.#pending) {
      if (object instanceof ANARIInstance)
        isRestructured = !this.#move(object, changes) || isRestructured;
      else if (object.type === 'light') changes.lights = true;
      else if (object.type !== 'material' && object.type !== 'sampler') isRestructured = true;
    }
    if (isRestructured) this.#restructure(changes);
    for (const object of this.#pending) this.#repaint(object, changes);
    this.#pending.clear();

    changes.dirtyPlacements = mergeSpans(changes.dirtyPlacements, this.layout.placementCount);
    this.#bounds.update(this.layout, changes.dirtyPlacements, isRestructured);

    if (changes.lights) this.#relight(changes);
    if (this.#journal.push(changes) > JOURNAL_LENGTH) this.#journal.shift();
    this.version++;
  }

  /** What a consumer must redo if it last saw `version`; 0 stands for never. */
  changesSince(version: number): Readonly<ChangeSet> {
    const missed = this.version - version;
    if (missed === 0) return NO_CHANGES;
    const {placementCount, materials} = this.layout;
    const all = [{first: 0, count: Infinity}];
    const everything: ChangeSet = {
      topology: true,
      transforms: true,
      materials: true,
      lights: true,
      surfaces: true,
      dirtyPlacements: all,
      dirtyMaterials: all
    };
    const isKnown = version > 0 && missed <= this.#journal.length;
    const sets = isKnown ? this.#journal.slice(-missed) : [everything];
    return mergeChangeSets(sets, placementCount, materials.length);
  }

  /** Takes in an instance's commit, unless that changes the layout. */
  #move(instance: ANARIInstance, changes: ChangeSet): boolean {
    for (const entry of this.#entriesOf.get(instance) ?? []) {
      if (!haveSameStructure(entry.placements, instance.state)) return false;
      const spans = changedPlacements(entry.placements, instance.state);
      this.#count(entry, -1);
      entry.placements = instance.state;
      this.#count(entry, 1);
      if (spans.length === 0) continue;
      changes.transforms = true;
      changes.lights ||= entry.lights.length > 0;
      for (const range of entry.ranges) {
        for (const span of spans) this.#markPlacements(range, span, changes);
      }
    }
    return true;
  }

  #count({placements, ranges}: InstanceEntry, sign: number): void {
    for (const {surface} of ranges) {
      const {triangleCount} = this.layout.surfaces[surface].geometry;
      this.counts.instanceCount += sign * placements.visibleCount;
      this.counts.triangleCount += sign * placements.visibleCount * triangleCount;
    }
  }

  /** Marks some of an instance's placements in one of its ranges. */
  #markPlacements(range: PlacementRange, {first, count}: Span, changes: ChangeSet): void {
    const copies = copiesOf(this.layout.surfaces[range.surface].geometry);
    changes.dirtyPlacements.push({first: range.first + first * copies, count: count * copies});
  }

  #restructure(changes: ChangeSet): void {
    const before = this.layout;
    this.#members = new WeakSet();
    this.layout = layOutWorld(this.world, this.#members);
    const {surfaces, materials, instances} = this.layout;
    this.#compareRanges(before, changes);
    this.#compareSurfaces(before, changes);

    this.#materialSlots = new Map(materials.map((material, slot) => [material, slot]));
    for (const [slot, material] of materials.entries()) {
      this.#followSamplers(slot);
      if (material !== before.materials[slot]) this.#markMaterial(slot, changes);
    }
    changes.materials ||= materials.length !== before.materials.length;

    this.#entriesOf = new Map();
    this.counts.surfaceCount = new Set(surfaces.map(({surface}) => surface)).size;
    this.counts.instanceCount = 0;
    this.counts.triangleCount = 0;
    for (const entry of instances) {
      this.#entriesOf.set(entry.instance, [...(this.#entriesOf.get(entry.instance) ?? []), entry]);
      this.#count(entry, 1);
    }
    this.#litInstances = instances.filter(({lights}) => lights.length > 0);
    changes.lights = true;
  }

  #compareRanges(before: WorldLayout, changes: ChangeSet): void {
    const {ranges, surfaces} = this.layout;
    changes.topology = ranges.length !== before.ranges.length;
    for (const [index, range] of ranges.entries()) {
      const old = before.ranges[index];
      const isKept =
        old?.first === range.first &&
        old.surface === range.surface &&
        old.owner.placements === range.owner.placements &&
        old.owner.firstId === range.owner.firstId &&
        before.surfaces[old.surface].geometry === surfaces[range.surface].geometry;
      changes.topology ||= !isKept;
      if (isKept) range.bounds = old.bounds;
      else this.#markPlacements(range, {first: 0, count: range.owner.placements.count}, changes);
    }
  }

  #compareSurfaces(before: WorldLayout, changes: ChangeSet): void {
    const {surfaces} = this.layout;
    for (const [slot, {material, objectId}] of surfaces.entries()) {
      changes.materials ||= material !== before.surfaces[slot]?.material;
      changes.surfaces ||= objectId !== before.surfaces[slot]?.objectId;
    }
    changes.surfaces ||= changes.topology || changes.materials;
  }

  #repaint(object: ANARIObject, changes: ChangeSet): void {
    const slot = this.#materialSlots.get(object);
    if (slot !== undefined) {
      this.#followSamplers(slot);
      this.#markMaterial(slot, changes);
    }
    if (object.type !== 'sampler') return;
    for (const [slot, {state}] of this.layout.materials.entries()) {
      if (state.maps.some(({sampler}) => sampler === object)) this.#markMaterial(slot, changes);
    }
  }

  #followSamplers(slot: number): void {
    for (const {sampler} of this.layout.materials[slot].state.maps) this.#members.add(sampler);
  }

  #markMaterial(slot: number, changes: ChangeSet): void {
    changes.materials = true;
    changes.dirtyMaterials.push({first: slot, count: 1});
  }

  #relight(changes: ChangeSet): void {
    const lights = placeLights(this.#litInstances);
    const flatten = (list: readonly LightState[]) =>
      list.flatMap(light => Object.values(light).flat());
    changes.lights = !equalContents(flatten(lights), flatten(this.lights));
    this.lights = lights;
  }
}
