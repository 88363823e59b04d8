import {
  deforms,
  type GeometryClusters,
  type GeometryState,
  indicesOf,
  mergeSpans,
  type Rig,
  type Span,
  type SurfaceEntry,
  type Vector3,
  type WorldLayout
} from '../../../device/index.ts';
import type {Features} from '../../gpu/index.ts';
import type {DeformedMesh} from '../deformation/deformed-mesh.ts';
import type {PooledMesh} from '../geometry/page-pool.ts';
import type {AttributeTable} from './attribute-table.ts';
import {SURFACE} from './layouts.ts';
import type {SceneStorage} from './scene-tables.ts';
import {Table, writeDifference} from './table.ts';

const NO_WORDS = new Uint32Array(0);
const ZERO: Vector3 = [0, 0, 0];

function isSamePoint(a: Vector3, b: Vector3): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
}

/** A world's surfaces, and the meshes that they keep in the page pool. */
export class SurfaceTable {
  features: Features = {HAS_SPHERES: false};
  /** By slot; none where there is nothing to draw. */
  meshes: readonly (PooledMesh | undefined)[] = [];
  /** Rises whenever a slot's mesh, or the grid origin that its placements hold, is another. */
  meshVersion = 0;
  /** Rises with `meshVersion`, and whenever a deformation has rewritten pages. */
  shapeVersion = 0;
  /** The surfaces that have meshes of their own, to pose. */
  readonly deformed = new Map<SurfaceEntry['surface'], DeformedMesh>();
  /** Geometries whose clusters are still being built. */
  pendingCount = 0;
  /** Of the deepest mesh. */
  depth = 0;
  /** All clusters of all levels, times their placements: more than any view can select. */
  placedClusterCount = 0;
  readonly #storage: SceneStorage;
  readonly #attributes: AttributeTable;
  readonly #table: Table;
  readonly #built: GeometryClusters[] = [];
  /** By slot, the geometry that its row was made from. */
  readonly #shown: (GeometryState | undefined)[] = [];
  readonly #origins: Vector3[] = [];
  #uploaded: Uint32Array = NO_WORDS;
  #buildVersion = 0;

  constructor(storage: SceneStorage, attributes: AttributeTable) {
    this.#storage = storage;
    this.#attributes = attributes;
    this.#table = new Table(storage.heap, SURFACE);
  }

  get address(): number {
    return this.#table.address;
  }

  /** Whether a build that it waits for may have ended. */
  get isStale(): boolean {
    return this.pendingCount > 0 && this.#buildVersion !== this.#storage.builds.version;
  }

  originOf(surface: number): Vector3 {
    return this.#origins[surface] ?? ZERO;
  }

  /** Takes in a new layout, or builds that have ended. Returns the placements whose grid origin has changed. */
  update(layout: WorldLayout, dirty: readonly Span[]): Span[] {
    const {surfaces} = layout;
    const {builds} = this.#storage;
    const slots = this.#outdatedSlots(surfaces, dirty);
    for (const list of [this.#built, this.#shown, this.#origins]) list.splice(surfaces.length);
    const pending = new Set<SurfaceEntry['source']>();
    for (const slot of slots) {
      this.#built[slot] = builds.request(surfaces[slot].source);
      if (!this.#built[slot].isFinal) pending.add(surfaces[slot].source);
    }
    this.#buildVersion = builds.version;
    builds.waitFor(this, pending);
    this.pendingCount = pending.size;

    this.#takeMeshes(surfaces, slots);
    const shifted = slots.filter(slot => this.#pose(surfaces[slot], slot));
    const runs = slots.map(first => ({first, count: 1}));
    this.#upload(surfaces, mergeSpans(runs, surfaces.length));
    this.#attributes.keepOnly(layout);
    this.#summarize(surfaces);
    return shifted.flatMap(slot => surfaces[slot].ranges);
  }

  /**
   * Rewrites the rows and poses of some surfaces. A new pose has made its placements dirty already.
   * Returns false, with nothing done, if one of them needs another mesh.
   */
  restyle({surfaces}: WorldLayout, dirty: readonly Span[]): boolean {
    const slots = indicesOf(dirty);
    const keepsMesh = (slot: number) => {
      const {mesh, isFinal} = this.#storage.builds.request(surfaces[slot].source);
      return mesh === this.#built[slot]?.mesh && isFinal === this.#built[slot].isFinal;
    };
    if (!slots.every(keepsMesh)) return false;
    for (const slot of slots) this.#pose(surfaces[slot], slot);
    for (const span of dirty) {
      const words = this.#rowsOf(surfaces, span);
      this.#uploaded.set(words, span.first * SURFACE.words);
      this.#table.write(span.first, words);
    }
    return true;
  }

  free(): void {
    this.#storage.builds.waitFor(this, new Set());
    this.#takeMeshes([], []);
    this.#table.free();
  }

  /** The others hold a finished mesh that does not deform, of the very geometry that they have now. */
  #outdatedSlots(surfaces: readonly SurfaceEntry[], dirty: readonly Span[]): number[] {
    for (const {first, count} of dirty) this.#shown.fill(undefined, first, first + count);
    const slots: number[] = [];
    for (let slot = 0; slot < surfaces.length; slot++) {
      const built = this.#built[slot];
      const isCurrent =
        this.#shown[slot] === surfaces[slot].geometry && built.isFinal && !built.rig;
      if (!isCurrent) slots.push(slot);
    }
    return slots;
  }

  /** Acquires the new meshes before it releases the old, so that those in both stay resident. */
  #takeMeshes(surfaces: readonly SurfaceEntry[], slots: readonly number[]): void {
    const {streamer, deformer} = this.#storage;
    const before = this.meshes;
    const meshes = before.slice(0, surfaces.length);
    const unused = new Set(this.deformed.keys());
    for (const slot of slots) {
      const {surface, geometry} = surfaces[slot];
      const {mesh, rig} = this.#built[slot];
      const isPosed = mesh.clusterCount > 0 && rig && deforms(geometry);
      if (isPosed) unused.delete(surface);
      const own = isPosed ? this.#deformedOf(surface, rig).pooled.clusters : mesh;
      meshes[slot] = mesh.clusterCount > 0 ? streamer.meshes.acquire(own) : undefined;
    }
    this.meshes = meshes;
    for (const mesh of [...slots.map(slot => before[slot]), ...before.slice(surfaces.length)]) {
      if (mesh) streamer.meshes.release(mesh.clusters);
    }
    for (const surface of unused) {
      deformer.remove(this.deformed.get(surface) as DeformedMesh);
      this.deformed.delete(surface);
    }
    const isSame = before.length === meshes.length && slots.every(at => before[at] === meshes[at]);
    if (!isSame) this.#noteMeshes();
  }

  #deformedOf(surface: SurfaceEntry['surface'], rig: Rig): DeformedMesh {
    const {deformer} = this.#storage;
    const old = this.deformed.get(surface);
    if (old?.tables.rig === rig) return old;
    const mesh = deformer.add(rig, () => this.shapeVersion++);
    this.deformed.set(surface, mesh);
    if (old) deformer.remove(old);
    return mesh;
  }

  /** Returns whether its grid origin is another. */
  #pose(entry: SurfaceEntry, slot: number): boolean {
    const mesh = this.deformed.get(entry.surface);
    if (mesh) this.#storage.deformer.setPose(mesh, entry);
    const {origin} = mesh?.pose?.grid ?? this.#built[slot].mesh;
    const hasShifted = !isSamePoint(origin, this.originOf(slot));
    if (hasShifted) this.#noteMeshes();
    this.#origins[slot] = origin;
    return hasShifted;
  }

  #summarize(surfaces: readonly SurfaceEntry[]): void {
    this.features = {HAS_SPHERES: surfaces.some(({geometry}) => geometry.sphereList)};
    this.depth = this.#built.reduce((deepest, {mesh}) => Math.max(deepest, mesh.depth), 0);
    this.placedClusterCount = surfaces.reduce(
      (sum, {placementCount}, slot) => sum + placementCount * this.#built[slot].mesh.clusterCount,
      0
    );
  }

  #noteMeshes(): void {
    this.meshVersion++;
    this.shapeVersion++;
  }

  #rowsOf(surfaces: readonly SurfaceEntry[], {first, count}: Span): Uint32Array {
    const entries = surfaces.slice(first, first + count);
    for (const [at, {geometry}] of entries.entries()) this.#shown[first + at] = geometry;
    const addresses = this.#attributes.setSlots(
      first,
      entries.map(({geometry}) => geometry)
    );
    return SURFACE.pack(
      entries.map(({geometry, material, objectId}, at) => ({
        mesh: this.meshes[first + at]?.table.address ?? 0,
        material,
        objectId,
        isSphere: geometry.sphereList ? 1 : 0,
        origin: this.originOf(first + at),
        ...addresses[at]
      }))
    );
  }

  /** Makes some rows anew, and uploads those from the first that differs to the last. */
  #upload(surfaces: readonly SurfaceEntry[], spans: readonly Span[]): void {
    const hasMoved = this.#table.reserve(surfaces.length);
    const before = this.#uploaded;
    const words = new Uint32Array(surfaces.length * SURFACE.words);
    words.set(before.subarray(0, words.length));
    for (const span of spans) words.set(this.#rowsOf(surfaces, span), span.first * SURFACE.words);
    this.#uploaded = words;
    writeDifference(this.#storage.heap, this.address, words, hasMoved ? NO_WORDS : before);
  }
}
