import type {PagedMesh} from '../../../clusters/streamed.ts';
import type {
  ClusterBuilds,
  Span,
  SurfaceEntry,
  Vector3,
  WorldLayout
} from '../../../device/index.ts';
import type {Features, Heap} from '../../gpu/index.ts';
import type {PooledMesh} from '../geometry/page-pool.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import {SURFACE} from './layouts.ts';
import {Table} from './table.ts';

const ZERO: Vector3 = [0, 0, 0];

/** A world's surfaces, and the meshes that they keep in the page pool. */
export class SurfaceTable {
  /** Replaced when they change. */
  features: Features = {HAS_SPHERES: false, HAS_ATTRIBUTES: false};
  /** By slot; none where there is nothing to draw. */
  meshes: readonly (PooledMesh | undefined)[] = [];
  /** Rises whenever a slot's mesh, or the grid origin that its placements hold, is another. */
  meshVersion = 0;
  /** Rises with `meshVersion`, and whenever a deformation has rewritten pages. */
  shapeVersion = 0;
  /** Geometries whose clusters are still being built. */
  pendingCount = 0;
  /** Of the deepest mesh. */
  depth = 0;
  /** All clusters of all levels, times their placements: more than any view can select. */
  placedClusterCount = 0;
  readonly #builds: ClusterBuilds;
  readonly #streamer: PageStreamer;
  readonly #table: Table;
  #meshes: (PagedMesh | undefined)[] = [];
  #uploaded: Uint32Array = new Uint32Array(0);
  #buildVersion = 0;

  constructor(heap: Heap, builds: ClusterBuilds, streamer: PageStreamer) {
    this.#builds = builds;
    this.#streamer = streamer;
    this.#table = new Table(heap, SURFACE);
  }

  get address(): number {
    return this.#table.address;
  }

  /** Whether a build that it waits for may have ended. */
  get isStale(): boolean {
    return this.pendingCount > 0 && this.#buildVersion !== this.#builds.version;
  }

  originOf(surface: number): Vector3 {
    return this.#meshes[surface]?.origin ?? ZERO;
  }

  /** Returns the placements whose grid origin has changed. */
  update({surfaces, ranges}: WorldLayout): Span[] {
    const before = this.#meshes;
    const built = surfaces.map(({surface}) => this.#builds.request(surface.state.geometry));
    this.#buildVersion = this.#builds.version;
    const pending = new Set(
      surfaces.filter((_, slot) => !built[slot].isFinal).map(({surface}) => surface.state.geometry)
    );
    this.#builds.waitFor(this, pending);
    this.pendingCount = pending.size;
    this.#meshes = built.map(({mesh}) => (mesh.clusterCount > 0 ? mesh : undefined));

    const pooled = this.#meshes.map(mesh => mesh && this.#streamer.meshes.acquire(mesh));
    const isSame = (mesh: PooledMesh | undefined, slot: number) => mesh === this.meshes[slot];
    if (pooled.length !== this.meshes.length || !pooled.every(isSame)) {
      this.meshVersion++;
      this.shapeVersion++;
    }
    this.meshes = pooled;
    this.features = {
      ...this.features,
      HAS_SPHERES: surfaces.some(({geometry}) => geometry.sphereList)
    };
    const rows = surfaces.map((entry, slot) => this.#rowOf(entry, slot));
    this.#release(before);
    this.#upload(SURFACE.pack(rows));

    this.depth = this.#meshes.reduce((deepest, mesh) => Math.max(deepest, mesh?.depth ?? 0), 0);
    this.placedClusterCount = ranges.reduce(
      (sum, {surface, count}) => sum + count * (this.#meshes[surface]?.clusterCount ?? 0),
      0
    );
    return ranges.filter(({surface}) => {
      const origin = this.originOf(surface);
      return (before[surface]?.origin ?? ZERO).some((value, axis) => value !== origin[axis]);
    });
  }

  /** Rewrites the rows of surfaces that have kept their meshes. */
  restyle({surfaces}: WorldLayout, dirty: readonly Span[]): void {
    for (const {first, count} of dirty) {
      const rows = surfaces
        .slice(first, first + count)
        .map((entry, index) => this.#rowOf(entry, first + index));
      const words = SURFACE.pack(rows);
      this.#uploaded.set(words, first * SURFACE.words);
      this.#table.write(first, words);
    }
  }

  free(): void {
    this.#builds.waitFor(this, new Set());
    this.#release(this.#meshes.splice(0));
    this.#table.free();
  }

  #rowOf({geometry, material, objectId}: SurfaceEntry, slot: number) {
    const mesh = this.meshes[slot]?.table.address ?? 0;
    return {mesh, material, objectId, isSphere: geometry.sphereList ? 1 : 0};
  }

  #release(meshes: (PagedMesh | undefined)[]): void {
    for (const mesh of meshes) if (mesh) this.#streamer.meshes.release(mesh);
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
