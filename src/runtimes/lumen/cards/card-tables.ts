import {
  indicesOf,
  matchRanges,
  type SurfaceEntry,
  type WorldLayout
} from '../../../device/index.ts';
import {type FieldValues, Words} from '../../gpu/index.ts';
import type {SceneTables} from '../../shared/index.ts';
import {CARD_MATERIAL, CARD_MOVE, CARD_SURFACE} from './layouts.ts';

type Move = FieldValues<(typeof CARD_MOVE)['declared']>;

const UNIT_SPHERE = {corner: [-1, -1, -1], size: [2, 2, 2]};
const NO_BOX = {corner: [0, 0, 0], size: [0, 0, 0]};

/** Sorted by where they were. The first is of those that stay at the start, so there is always one. */
function movesBetween(before: WorldLayout, after: WorldLayout): Move[] {
  const kept: Move[] = [];
  const shared = matchRanges(before, after, (old, range) => {
    if (!old || !range) return;
    const count = Math.min(old.count, range.count);
    if (count > 0) kept.push({first: old.first, count, destination: range.first});
  });
  return [{first: 0, count: shared, destination: 0}, ...kept.sort((a, b) => a.first - b.first)];
}

/** What cards need to know of one world: the boxes of its surfaces, and when each looks different. */
export class CardTables {
  readonly scene: SceneTables;
  /** Surfaces, then materials, then moves. */
  words = new Words(0);
  /** The words that the last `update` changed. */
  dirty = {start: 0, end: 0};
  /** Where the later tables start among the words. Moves last for one update. */
  offsets = {materials: 0, moves: 0, moveCount: 0};
  readonly #watch;
  readonly #looks = new WeakMap<object, {causes: unknown[]; version: number}>();
  #layout: WorldLayout;
  #worldVersion = 0;
  #meshVersion = -1;
  #lastVersion = 0;

  constructor(scene: SceneTables) {
    this.scene = scene;
    this.#watch = scene.world.watch();
    this.#layout = scene.world.layout;
  }

  update(): void {
    const {world, surfaces} = this.scene;
    const {layout} = world;
    const changes = world.changesSince(this.#worldVersion);
    const moves = layout === this.#layout ? [] : movesBetween(this.#layout, layout);
    const materials = layout.surfaces.length * CARD_SURFACE.words;
    const end = materials + layout.materials.length * CARD_MATERIAL.words;
    const isRebuilt =
      moves.length > 0 || end !== this.offsets.moves || surfaces.meshVersion !== this.#meshVersion;
    this.offsets = {materials, moves: end, moveCount: moves.length};
    this.dirty = {start: Infinity, end: 0};
    if (isRebuilt) {
      this.words = new Words(end + moves.length * CARD_MOVE.words);
      this.words.u32.set(CARD_MOVE.pack(moves), end);
      this.#touch(0, this.words.u32.length);
    }

    const retinted = this.#takeRetinted();
    const repainted = indicesOf(changes.dirtyMaterials);
    for (const slot of retinted) this.#looks.delete(layout.surfaces[slot].surface);
    for (const slot of repainted) this.#looks.delete(layout.materials[slot] ?? this);
    const reshaped = [...indicesOf(changes.dirtySurfaces), ...retinted];
    for (const slot of isRebuilt ? layout.surfaces.keys() : reshaped) this.#writeSurface(slot);
    for (const slot of isRebuilt ? layout.materials.keys() : repainted) this.#writeMaterial(slot);

    this.#layout = layout;
    this.#worldVersion = world.version;
    this.#meshVersion = surfaces.meshVersion;
  }

  close(): void {
    this.#watch.close();
  }

  /** The surfaces whose placements have other attributes, or have moved under maps that follow the world. */
  #takeRetinted(): number[] {
    const {materials, surfaces} = this.scene.world.layout;
    const followsWorld = (slot: number) =>
      materials[surfaces[slot].material]?.state.maps.some(({sampler}) =>
        sampler.state.inAttribute.startsWith('world')
      );
    const changed = new Set<number>();
    const retinted = new Set<number>();
    for (const {range, surface, before, placements, hasOnlyMoved} of this.#watch.take()) {
      if (!range || !before) continue;
      const isRetinted = !hasOnlyMoved && before.placements.attributes !== placements.attributes;
      (isRetinted ? retinted : changed).add(surface);
    }
    return [...retinted, ...[...changed].filter(followsWorld)];
  }

  /** A number that is new whenever any of the causes is. */
  #versionOf(object: object, causes: unknown[]): number {
    const old = this.#looks.get(object);
    if (old?.causes.every((cause, at) => cause === causes[at])) return old.version;
    this.#looks.set(object, {causes, version: ++this.#lastVersion});
    return this.#lastVersion;
  }

  #boxOf({geometry, bounds}: SurfaceEntry, slot: number) {
    if (geometry.sphereList) return UNIT_SPHERE;
    if (!bounds) return NO_BOX;
    const origin = this.scene.surfaces.originOf(slot);
    return {
      corner: bounds.min.map((low, axis) => low - origin[axis]),
      size: bounds.max.map((high, axis) => high - bounds.min[axis])
    };
  }

  #writeSurface(slot: number): void {
    const {world, surfaces} = this.scene;
    const entry = world.layout.surfaces[slot];
    const material = world.layout.materials[entry.material];
    const causes = [entry.geometry, entry.bounds, surfaces.meshes[slot], material];
    const version = this.#versionOf(entry.surface, causes);
    const at = slot * CARD_SURFACE.words;
    CARD_SURFACE.write(this.words, at, {...this.#boxOf(entry, slot), version});
    this.#touch(at, CARD_SURFACE.words);
  }

  #writeMaterial(slot: number): void {
    const material = this.scene.world.layout.materials[slot];
    const at = this.offsets.materials + slot * CARD_MATERIAL.words;
    CARD_MATERIAL.write(this.words, at, {version: material ? this.#versionOf(material, []) : 0});
    this.#touch(at, CARD_MATERIAL.words);
  }

  #touch(start: number, length: number): void {
    const {dirty} = this;
    this.dirty = {start: Math.min(dirty.start, start), end: Math.max(dirty.end, start + length)};
  }
}
