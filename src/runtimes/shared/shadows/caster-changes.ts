import {
  type ANARIMaterial,
  type Bounds,
  boundsOfRange,
  type ChangeSet,
  indicesOf,
  type PlacementRange,
  type SurfaceEntry
} from '../../../device/index.ts';

import {Words} from '../../gpu/index.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import {CHANGE} from './layouts.ts';

/** Every page is tested against each of these. More changes share boxes. */
const MAX_CHANGE_BOXES = 2048;
const MAX_RANGE_BOXES = 256;

/** What has happened to the casters since the last look. */
export interface CasterChange {
  /** `CHANGE` rows, valid until the next look. Pages that show any part of one are out of date. */
  words: Uint32Array;
  /** Whether masked and sheer casters may let other light through. */
  hasOtherMaterials: boolean;
  /** Whether a mesh has come or gone, and its pages' numbers with it. */
  hasOtherMeshes: boolean;
  /** Whether a stand-in may have gone. It can be an earlier shape, which none of the boxes holds. */
  hasLostStandIn: boolean;
}

/** How a material blocks light; none if it blocks all. */
function wayOf({state}: ANARIMaterial): string {
  const isSheer = state.isBlended || (state.isTransmissive && !state.isSolid);
  return isSheer ? 'sheer' : state.isMasked ? 'masked' : '';
}

/** Writes a `CHANGE` row at word `at`, unless the box is empty. Returns where the next one goes. */
function packChange({f32}: Words, at: number, {min, max}: Bounds): number {
  if (min[0] > max[0]) return at;
  const {offsets} = CHANGE;
  for (let axis = 0; axis < 3; axis++) {
    const center = (min[axis] + max[axis]) / 2;
    f32[at + axis + offsets.centerHigh] = center;
    f32[at + axis + offsets.centerLow] = center - Math.fround(center);
    f32[at + axis + offsets.halfSize] = (max[axis] - min[axis]) / 2;
  }
  return at + CHANGE.words;
}

/** Follows one world for what makes cached pages wrong. The colour of an opaque surface does not. */
export class CasterChanges {
  readonly scene: SceneTables;
  readonly #watch;
  readonly #surfaces = new WeakMap<object, {mesh: object | undefined; way: string}>();
  readonly #ways = new WeakMap<ANARIMaterial, string>();
  readonly #rows = new Words(MAX_CHANGE_BOXES * CHANGE.words);
  #seen = {meshes: [] as SceneTables['surfaces']['meshes'], surfaces: [] as SurfaceEntry[]};
  #version = 0;
  #meshVersion = -1;
  #hadStandIns = false;

  constructor(scene: SceneTables) {
    this.scene = scene;
    this.#watch = scene.world.watch();
  }

  take(): CasterChange {
    const {world, surfaces} = this.scene;
    const changes = world.changesSince(this.#version);
    const hasOtherMeshes = surfaces.meshVersion !== this.#meshVersion;
    const hasLostStandIn = hasOtherMeshes && this.#hadStandIns;
    this.#hadStandIns = surfaces.pendingCount > 0;
    this.#version = world.version;
    this.#meshVersion = surfaces.meshVersion;

    const {hasOtherWay, hasOtherMaterials} = this.#reviewMaterials(changes);
    const ranges = this.#alteredRanges(changes, hasOtherWay);
    const altered =
      ranges.length > MAX_RANGE_BOXES
        ? [world.bounds]
        : ranges.map(range => boundsOfRange(world.layout, range) ?? world.bounds);
    let end = 0;
    const pack = (box: Bounds) => {
      end = packChange(this.#rows, end, box);
    };
    this.#watch.visitBoxes(
      MAX_CHANGE_BOXES - MAX_RANGE_BOXES,
      pack,
      slot => this.#stateOf(slot).way !== ''
    );
    altered.forEach(pack);
    return {
      words: this.#rows.u32.subarray(0, end),
      hasOtherMaterials,
      hasOtherMeshes,
      hasLostStandIn
    };
  }

  close(): void {
    this.#watch.close();
  }

  #reviewMaterials({dirtyMaterials}: ChangeSet) {
    let [hasOtherWay, hasOtherMaterials] = [false, false];
    for (const slot of indicesOf(dirtyMaterials)) {
      const material = this.scene.world.layout.materials[slot];
      if (!material) continue;
      const way = wayOf(material);
      hasOtherWay ||= (this.#ways.get(material) ?? way) !== way;
      hasOtherMaterials ||= way !== '';
      this.#ways.set(material, way);
    }
    return {hasOtherWay, hasOtherMaterials};
  }

  #stateOf(slot: number) {
    const {materials, surfaces} = this.scene.world.layout;
    const material = materials[surfaces[slot].material] as ANARIMaterial;
    return {mesh: this.scene.surfaces.meshes[slot], way: wayOf(material)};
  }

  /** Of surfaces with another mesh, or that block light otherwise. New ones are the watch's to report. */
  #alteredRanges({dirtySurfaces}: ChangeSet, hasOtherWay: boolean): PlacementRange[] {
    const {surfaces} = this.scene.world.layout;
    const restyled = new Set(indicesOf(dirtySurfaces));
    const {meshes} = this.scene.surfaces;
    const seen = this.#seen;
    const isSuspect = (slot: number) =>
      hasOtherWay ||
      restyled.has(slot) ||
      meshes[slot] !== seen.meshes[slot] ||
      surfaces[slot].surface !== seen.surfaces[slot]?.surface;
    const looksAtAll = hasOtherWay || meshes !== seen.meshes || surfaces !== seen.surfaces;
    const slots = [...(looksAtAll ? surfaces : restyled).keys()].filter(isSuspect);
    this.#seen = {meshes, surfaces};
    const altered = slots.filter(slot => {
      const now = this.#stateOf(slot);
      const before = this.#surfaces.get(surfaces[slot].surface) ?? now;
      return before.mesh !== now.mesh || before.way !== now.way || (now.way && restyled.has(slot));
    });
    // Only now, since several slots may hold one surface.
    for (const slot of slots) this.#surfaces.set(surfaces[slot].surface, this.#stateOf(slot));
    return altered.flatMap(slot => surfaces[slot].ranges);
  }
}
