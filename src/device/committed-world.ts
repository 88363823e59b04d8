import {equalContents} from '../objects/array.ts';
import type {Bounds} from '../objects/bounds.ts';
import type {GeometryState} from '../objects/geometry/mesh.ts';
import type {InstanceState, Placements} from '../objects/instance.ts';
import type {LightState} from '../objects/light.ts';
import type {ANARIObject} from '../objects/object.ts';
import type {Vector3} from '../objects/parameter.ts';
import {posedBounds} from '../objects/pose.ts';
import {ANARISurface} from '../objects/surface.ts';
import type {ANARIWorld} from '../objects/world.ts';
import {
  type ChangeSet,
  changedPlacements,
  emptyChangeSet,
  mergeChangeSets,
  mergeDirtySpans,
  NO_CHANGES
} from './change-set.ts';
import {compareRanges, compareSurface, markPlacements} from './compare-layouts.ts';
import {takeQueued} from './instance-uses.ts';
import {LayoutBuilder} from './layout-builder.ts';
import {MaterialSlots} from './material-slots.ts';
import {changeOfRange, isSameState, type RangeState, stateOfRange} from './range-change.ts';
import {SurfaceSlots} from './surface-slots.ts';
import type {Surroundings} from './surroundings.ts';
import {WorldBounds} from './world-bounds.ts';
import {
  copiesOf,
  countWithin,
  type InstanceEntry,
  matchRanges,
  type PlacementRange,
  slotsWithin,
  type WorldLayout
} from './world-layout.ts';
import {WorldLights} from './world-lights.ts';
import {type RangePair, WorldWatch} from './world-watch.ts';

/** A consumer that has missed more versions than this is told that everything changed. */
const JOURNAL_LENGTH = 32;

const EMPTY_LAYOUT: WorldLayout = {
  surfaces: [],
  materials: [],
  instances: [],
  ranges: [],
  rangeStarts: [],
  placementCount: 0
};

/** A streamed geometry has no attributes, and a mesh that says nothing of what is drawn. */
function haveSameMesh(before: GeometryState, after: GeometryState): boolean {
  if (before === after) return true;
  return (
    after.attributes !== undefined &&
    before.mesh === after.mesh &&
    before.triangleCount === after.triangleCount &&
    copiesOf(before) === copiesOf(after)
  );
}

function haveSameStructure(before: Placements, after: Placements): boolean {
  return (
    before.count === after.count &&
    equalContents((before as InstanceState).groups, (after as InstanceState).groups)
  );
}

/**
 * A world as flat lists, with a journal of what changed. Commits are only noted as they happen;
 * `update` takes them in, at a cost that follows their size. A change of structure also costs what
 * comes after it in world order, since that is renumbered.
 */
export class CommittedWorld {
  readonly world: ANARIWorld;
  /** Rises with each update that changed something. */
  version = 0;
  /** Replaced when the structure changes. */
  layout = EMPTY_LAYOUT;
  readonly counts = {surfaceCount: 0, instanceCount: 0, triangleCount: 0};

  readonly #builder: LayoutBuilder;
  readonly #queue: number[] = [];
  readonly #surfaceSlots = new SurfaceSlots();
  readonly #materialSlots = new MaterialSlots();
  #litInstances: InstanceEntry[] = [];
  readonly #lights = new WorldLights();
  readonly #bounds = new WorldBounds();
  readonly #pending = new Set<ANARIObject>();
  /** The ranges that this update has changed in place, and what they were before it. */
  readonly #edited = {ranges: [] as PlacementRange[], states: [] as RangeState[]};
  readonly #journal: ChangeSet[] = [];
  readonly #watches = new Set<WorldWatch>();

  constructor(world: ANARIWorld) {
    this.world = world;
    this.#builder = new LayoutBuilder(world, this.#materialSlots, this.#queue);
    this.#pending.add(world);
  }

  /** In world space. */
  get lights(): readonly LightState[] {
    return this.#lights.placed;
  }

  /** Holds all that is visible, and perhaps where some of it was. Empty if `min` exceeds `max`. */
  get bounds(): Bounds {
    return this.#bounds.box;
  }

  /** As `bounds`, but for what is millions of times farther from a point than the nearest object. */
  around(point: Vector3): Surroundings {
    return this.#bounds.around(this.layout, point);
  }

  /** Collects what moves, comes, goes or deforms from now on, until it is closed. */
  watch(): WorldWatch {
    const watch = new WorldWatch(this, () => this.#watches.delete(watch));
    this.#watches.add(watch);
    return watch;
  }

  /** Those of instances come through their entries instead. */
  noteCommit(object: ANARIObject): void {
    if (this.#builder.dependsOn(object) || this.#materialSlots.isUsed(object))
      this.#pending.add(object);
  }

  update(): void {
    if (this.#pending.size + this.#queue.length === 0) return;
    const changes = emptyChangeSet();
    let keepable = Infinity;
    for (const entry of takeQueued(this.#queue, this.layout)) {
      if (!this.#move(entry, changes)) keepable = Math.min(keepable, entry.index);
    }
    const restructured: ANARIObject[] = [];
    for (const object of this.#pending) {
      if (!this.#takeIn(object, changes)) restructured.push(object);
    }
    this.#tellWatches();
    const isRestructured = restructured.length > 0 || keepable < Infinity;
    const hasLost = isRestructured && this.#restructure(restructured, keepable, changes);
    this.#pending.clear();
    changes.dirtyMaterials = this.#materialSlots.takeChanged().map(first => ({first, count: 1}));
    changes.materials ||= changes.dirtyMaterials.length > 0;

    mergeDirtySpans(changes, this.layout);
    this.#bounds.update(this.layout, changes.dirtyPlacements, hasLost);

    changes.lights &&= this.#lights.update(this.#litInstances);
    if (this.#journal.push(changes) > JOURNAL_LENGTH) this.#journal.shift();
    this.version++;
  }

  /** Lets go of its instances, which would otherwise keep it alive. */
  close(): void {
    this.#builder.forgetFrom(this.layout, 0);
  }

  /** What a consumer must redo if it last saw `version`; 0 stands for never. */
  changesSince(version: number): Readonly<ChangeSet> {
    const missed = this.version - version;
    if (missed === 0) return NO_CHANGES;
    if (missed === 1 && version > 0) return this.#journal[this.#journal.length - 1];
    const {placementCount, surfaces, materials} = this.layout;
    const everything: ChangeSet = {
      topology: true,
      transforms: true,
      materials: true,
      lights: true,
      dirtyPlacements: [{first: 0, count: placementCount}],
      dirtySurfaces: [{first: 0, count: surfaces.length}],
      dirtyMaterials: [{first: 0, count: materials.length}]
    };
    const isKnown = version > 0 && missed <= this.#journal.length;
    const sets = isKnown ? this.#journal.slice(-missed) : [everything];
    return mergeChangeSets(sets, this.layout);
  }

  /** Returns false if the commit needs a new layout. */
  #takeIn(object: ANARIObject, changes: ChangeSet): boolean {
    if (object instanceof ANARISurface) return this.#restyle(object, changes);
    if (object.type === 'geometry')
      return (this.#surfaceSlots.of(object) ?? []).every(slot => this.#reshape(slot, changes));
    changes.lights ||= object.type === 'light';
    this.#materialSlots.noteCommit(object);
    return ['light', 'material', 'sampler'].includes(object.type);
  }

  /** Takes in an instance's commit, unless that changes the layout. */
  #move(entry: InstanceEntry, changes: ChangeSet): boolean {
    const {placements: before, latest: after, ranges} = entry;
    if (!haveSameStructure(before, after)) return false;
    const spans = changedPlacements(before, after);
    if (spans.length > 0) this.#noteChange(ranges);
    const isRecounted = after.visibleCount !== before.visibleCount;
    if (isRecounted) this.#count(ranges, -1);
    entry.placements = after;
    if (isRecounted) this.#count(ranges, 1);
    if (spans.length === 0) return true;
    changes.transforms = true;
    changes.lights ||= entry.lights.length > 0;
    for (const range of ranges) {
      for (const span of spans) markPlacements(this.layout, range, span, changes);
    }
    return true;
  }

  /** Takes in a surface's commit, unless it has another geometry or is not laid out. */
  #restyle(surface: ANARISurface, changes: ChangeSet): boolean {
    const {geometry, material, visible, id} = surface.state;
    const {surfaces} = this.layout;
    const slots = this.#surfaceSlots.of(surface);
    if (!slots) return !visible;
    if (surfaces[slots[0]].source !== geometry) return false;
    if (!slots.every(slot => this.#reshape(slot, changes))) return false;
    this.counts.surfaceCount += Number(visible) - Number(surfaces[slots[0]].isVisible);
    for (const slot of slots) {
      const entry = surfaces[slot];
      const old = {...entry};
      entry.material = this.#materialSlots.acquire(material);
      this.#materialSlots.release(old.material);
      entry.objectId = id ?? entry.index;
      compareSurface(old, entry, slot, changes);
      if (visible === old.isVisible) continue;
      this.#markRanges(entry.ranges, changes);
      this.#count(entry.ranges, -1);
      entry.isVisible = visible;
      this.#count(entry.ranges, 1);
    }
    return true;
  }

  /** Takes in a surface's present pose and attributes, unless its geometry has other triangles. */
  #reshape(slot: number, changes: ChangeSet): boolean {
    const entry = this.layout.surfaces[slot];
    const {skin} = entry.surface.state;
    const geometry = entry.source.state;
    if (geometry === entry.geometry && skin === entry.skin) return true;
    if (!haveSameMesh(entry.geometry, geometry)) return false;
    const bounds = posedBounds(geometry, skin);
    changes.dirtySurfaces.push({first: slot, count: 1});
    changes.materials ||=
      geometry.attributes !== entry.geometry.attributes || bounds === entry.bounds;
    if (bounds !== entry.bounds) this.#markRanges(entry.ranges, changes);
    Object.assign(entry, {geometry, skin, bounds});
    return true;
  }

  /** Call it before all their placements change. */
  #markRanges(ranges: readonly PlacementRange[], changes: ChangeSet): void {
    this.#noteChange(ranges);
    changes.transforms = true;
    for (const {first, count} of ranges) changes.dirtyPlacements.push({first, count});
  }

  /** Call it before the ranges change. */
  #noteChange(ranges: readonly PlacementRange[]): void {
    for (const range of ranges) {
      if (range.editedIn > this.version) continue;
      range.editedIn = this.version + 1;
      this.#edited.ranges.push(range);
      this.#edited.states.push(stateOfRange(this.layout, range));
    }
  }

  #tellWatches(): void {
    const {ranges, states} = this.#edited;
    if (ranges.length === 0) return;
    const changes = ranges.map((range, at) => changeOfRange(this.layout, range, states[at]));
    ranges.length = 0;
    states.length = 0;
    for (const watch of this.#watches) watch.noteChanges(changes);
  }

  #count(ranges: readonly PlacementRange[], sign: number): void {
    for (const {surface, owner} of ranges) {
      const {geometry, isVisible} = this.layout.surfaces[surface];
      const count = isVisible ? sign * owner.placements.visibleCount : 0;
      this.counts.instanceCount += count;
      this.counts.triangleCount += count * geometry.triangleCount;
    }
  }

  /** Returns whether the new layout lacks anything that the old one showed. */
  #restructure(changed: readonly ANARIObject[], keepable: number, changes: ChangeSet): boolean {
    const before = this.layout;
    const keptCount = this.#builder.keptCount(before, changed, keepable);
    for (const {ranges} of before.instances.slice(keptCount)) this.#count(ranges, -1);
    const layout = this.#builder.build(before, keptCount);
    this.layout = layout;
    const added = layout.instances.slice(keptCount);
    for (const {ranges} of added) this.#count(ranges, 1);
    this.#litInstances = this.#litInstances
      .filter(({index}) => index < keptCount)
      .concat(added.filter(({lights}) => lights.length > 0));
    changes.lights = true;
    this.#followSurfaces(before, slotsWithin(before, keptCount), changes);

    compareRanges(before, layout, countWithin(before.ranges, keptCount), changes);
    if (before.ranges.length + this.#watches.size === 0) return false;
    const pairs: RangePair[] = [];
    let hasLost = false;
    matchRanges(before, layout, (old, range) => {
      const was = old && stateOfRange(before, old);
      const isSame = Boolean(range && isSameState(was, layout, range));
      hasLost ||= Boolean(old) && !isSame;
      pairs.push({old, range, before: isSame ? undefined : was, isSame});
    });
    for (const watch of this.#watches) watch.noteLayout(pairs);
    return hasLost;
  }

  /** Indexes the surfaces that a new layout has not kept, and marks those that differ from before. */
  #followSurfaces(before: WorldLayout, keptCount: number, changes: ChangeSet): void {
    const {surfaces} = this.layout;
    for (const {material} of before.surfaces.slice(keptCount))
      this.#materialSlots.release(material);
    for (let slot = keptCount; slot < surfaces.length; slot++) {
      compareSurface(before.surfaces[slot], surfaces[slot], slot, changes);
    }
    this.#surfaceSlots.replace(before.surfaces, surfaces, keptCount);
    this.counts.surfaceCount = this.#surfaceSlots.surfaceCount;
  }
}
