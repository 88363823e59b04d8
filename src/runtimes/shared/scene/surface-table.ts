import {
  deforms,
  type GeometryClusters,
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
import {Table} from './table.ts';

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
  #built: GeometryClusters[] = [];
  #origins: Vector3[] = [];
  #uploaded: Uint32Array = new Uint32Array(0);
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

  /** Returns the placements whose grid origin has changed. */
  update(layout: WorldLayout): Span[] {
    const {surfaces} = layout;
    const {builds} = this.#storage;
    this.#built = surfaces.map(({source}) => builds.request(source));
    this.#buildVersion = builds.version;
    const pending = new Set(
      surfaces.filter((_, slot) => !this.#built[slot].isFinal).map(({source}) => source)
    );
    builds.waitFor(this, pending);
    this.pendingCount = pending.size;

    this.#takeMeshes(surfaces);
    const before = this.#origins.slice();
    for (const [slot, entry] of surfaces.entries()) this.#pose(entry, slot);
    this.#upload(this.#rowsOf(0, surfaces));
    this.#attributes.keepOnly(layout);

    this.features = {HAS_SPHERES: surfaces.some(({geometry}) => geometry.sphereList)};
    this.depth = this.#built.reduce((deepest, {mesh}) => Math.max(deepest, mesh.depth), 0);
    this.placedClusterCount = surfaces.reduce(
      (sum, {placementCount}, slot) => sum + placementCount * this.#built[slot].mesh.clusterCount,
      0
    );
    return surfaces.flatMap(({ranges}, slot) =>
      isSamePoint(before[slot] ?? ZERO, this.originOf(slot)) ? [] : ranges
    );
  }

  /**
   * Rewrites the rows and poses of some surfaces. A new pose has made its placements dirty already.
   * Returns false, with nothing done, if one of them needs another mesh.
   */
  restyle({surfaces}: WorldLayout, dirty: readonly Span[]): boolean {
    const slots = dirty.flatMap(({first, count}) =>
      Array.from({length: count}, (_, at) => first + at)
    );
    const keepsMesh = (slot: number) => {
      const {mesh, isFinal} = this.#storage.builds.request(surfaces[slot].source);
      return mesh === this.#built[slot]?.mesh && isFinal === this.#built[slot].isFinal;
    };
    if (!slots.every(keepsMesh)) return false;
    for (const slot of slots) this.#pose(surfaces[slot], slot);
    for (const {first, count} of dirty) {
      const words = this.#rowsOf(first, surfaces.slice(first, first + count));
      this.#uploaded.set(words, first * SURFACE.words);
      this.#table.write(first, words);
    }
    return true;
  }

  free(): void {
    this.#storage.builds.waitFor(this, new Set());
    this.#takeMeshes([]);
    this.#table.free();
  }

  /** Acquires the new meshes before it releases the old, so that those in both stay resident. */
  #takeMeshes(surfaces: readonly SurfaceEntry[]): void {
    const {streamer, deformer} = this.#storage;
    const before = this.meshes;
    const unused = new Set(this.deformed.keys());
    this.meshes = surfaces.map(({surface, geometry}, slot) => {
      const {mesh, rig} = this.#built[slot];
      if (mesh.clusterCount === 0) return undefined;
      if (!rig || !deforms(geometry)) return streamer.meshes.acquire(mesh);
      unused.delete(surface);
      return streamer.meshes.acquire(this.#deformedOf(surface, rig).pooled.clusters);
    });
    for (const mesh of before) if (mesh) streamer.meshes.release(mesh.clusters);
    for (const surface of unused) {
      deformer.remove(this.deformed.get(surface) as DeformedMesh);
      this.deformed.delete(surface);
    }
    const isSame =
      before.length === surfaces.length && before.every((mesh, slot) => mesh === this.meshes[slot]);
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

  #pose(entry: SurfaceEntry, slot: number): void {
    const mesh = this.deformed.get(entry.surface);
    if (mesh) this.#storage.deformer.setPose(mesh, entry);
    const {origin} = mesh?.pose?.grid ?? this.#built[slot].mesh;
    if (!isSamePoint(origin, this.originOf(slot))) this.#noteMeshes();
    this.#origins[slot] = origin;
  }

  #noteMeshes(): void {
    this.meshVersion++;
    this.shapeVersion++;
  }

  #rowsOf(first: number, entries: readonly SurfaceEntry[]): Uint32Array {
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

  /** Uploads the rows from the first that differs to the last. */
  #upload(words: Uint32Array): void {
    if (this.#table.reserve(words.length / SURFACE.words)) this.#uploaded = new Uint32Array(0);
    const differs = (word: number, at: number) => word !== this.#uploaded[at];
    const first = Math.floor(words.findIndex(differs) / SURFACE.words);
    if (first >= 0)
      this.#table.write(
        first,
        words.subarray(first * SURFACE.words, words.findLastIndex(differs) + 1)
      );
    this.#uploaded = words;
  }
}
