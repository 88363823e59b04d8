import {buildClustersNow, builderReady} from '../clusters/build.ts';
import type {ClusterMesh} from '../clusters/format.ts';
import type {ANARIGeometry} from '../objects/geometry/geometry.ts';
import type {GeometryState, TriangleMesh} from '../objects/geometry/mesh.ts';
import type {Status} from '../objects/status.ts';

/** Triangles that may be built on the spot between two turns of the event loop. */
const INLINE_TRIANGLES = 32_768;
/** What a mesh costs beyond its triangles, in triangles. */
const MESH_OVERHEAD = 64;
/** The background gives way to the page after this long. */
const SLICE_MILLISECONDS = 8;

const NOTHING: ClusterMesh = {
  origin: [0, 0, 0],
  step: 1,
  pages: [],
  dependencies: [],
  depth: 0,
  clusterCount: 0,
  levelCount: 0,
  triangleCount: 0
};

/** What to draw for a geometry. */
export interface GeometryClusters {
  /** Has no pages if there is nothing to draw. */
  mesh: ClusterMesh;
  /** If not, `mesh` is a stand-in: ask again once `version` has risen. */
  isFinal: boolean;
}

let isBuilderReady = false;
builderReady.then(() => {
  isBuilderReady = true;
});

/** Builds each committed mesh's clusters once, for all runtimes. */
export class ClusterBuilds {
  /** Rises whenever a background build ends. */
  version = 0;
  readonly #report: (status: Status) => void;
  readonly #built = new WeakMap<TriangleMesh, ClusterMesh>();
  readonly #queue = new Map<GeometryState, ANARIGeometry>();
  readonly #awaited = new Map<object, ReadonlySet<ANARIGeometry>>();
  #background: Promise<void> | undefined;
  #inlineTriangles = 0;

  constructor(report: (status: Status) => void) {
    this.#report = report;
  }

  /**
   * The clusters of a geometry as committed. Small meshes are built at once, so that a simple
   * scene's first frame is whole. Others have a stand-in until `version` has risen.
   */
  request(geometry: ANARIGeometry): GeometryClusters {
    const {state} = geometry;
    const built = this.#built.get(state.mesh);
    if (built) return {mesh: built, isFinal: true};

    const cost = state.mesh.indices.length / 3 + MESH_OVERHEAD;
    if (isBuilderReady && !this.#queue.has(state)) {
      if (this.#inlineTriangles + cost <= INLINE_TRIANGLES)
        return {mesh: this.#buildInline(geometry, cost), isFinal: true};
    }
    this.#queue.set(state, geometry);
    this.#background ??= this.#drainQueue();
    return {mesh: NOTHING, isFinal: false};
  }

  /** Says which unfinished geometries `user` waits for now. A build that all have left is dropped. */
  waitFor(user: object, geometries: ReadonlySet<ANARIGeometry>): void {
    const before = this.#awaited.get(user) ?? [];
    if (geometries.size > 0) this.#awaited.set(user, geometries);
    else this.#awaited.delete(user);
    const awaited = [...this.#awaited.values()];
    for (const geometry of before) {
      if (!awaited.some(set => set.has(geometry))) this.#queue.delete(geometry.state);
    }
  }

  /** Resolves when all that was requested is built. */
  async finish(): Promise<void> {
    await this.#background;
  }

  destroy(): void {
    this.#queue.clear();
  }

  #buildInline(geometry: ANARIGeometry, cost: number): ClusterMesh {
    if (this.#inlineTriangles === 0) {
      queueMicrotask(() => {
        this.#inlineTriangles = 0;
      });
    }
    this.#inlineTriangles += cost;
    return this.#build(geometry);
  }

  async #drainQueue(): Promise<void> {
    await builderReady;
    let sliceEnd = 0;
    for (const [state, geometry] of this.#queue) {
      if (performance.now() > sliceEnd) {
        await new Promise(resolve => setTimeout(resolve));
        sliceEnd = performance.now() + SLICE_MILLISECONDS;
      }
      const isWanted = this.#queue.delete(state) && geometry.state === state;
      if (isWanted && !this.#built.has(state.mesh)) this.#build(geometry);
      this.version++;
    }
    this.#background = undefined;
  }

  #build(geometry: ANARIGeometry): ClusterMesh {
    const {mesh, positionPrecision} = geometry.state;
    let clusters = NOTHING;
    try {
      clusters = buildClustersNow(mesh, {positionPrecision});
      const collapsed = mesh.indices.length / 3 - clusters.triangleCount;
      if (collapsed > 0) {
        const message = `${geometry}: ${collapsed} triangles with no area on its grid are skipped.`;
        this.#report({severity: 'info', message, object: geometry});
      }
    } catch (error) {
      const message = `${geometry} is not drawn: building its clusters failed (${error}).`;
      this.#report({severity: 'error', message, object: geometry});
    }
    this.#built.set(mesh, clusters);
    return clusters;
  }
}
