import {startIdleTimer} from '#platform/workers';
import {costOf} from '../building/batches.ts';
import {buildClusters} from '../building/build-clusters.ts';
import {buildClustersNow, builderReady, EMPTY_MESH} from '../clusters/build.ts';
import type {ClusterMesh} from '../clusters/format.ts';
import type {PagedMesh} from '../clusters/streamed.ts';
import type {ANARIGeometry} from '../objects/geometry/geometry.ts';
import type {TriangleMesh} from '../objects/geometry/mesh.ts';
import type {ANARIObject} from '../objects/object.ts';
import type {Status} from '../objects/status.ts';
import {type ClustersState, isClustersState} from './clusters-geometry.ts';
import type {Rig} from './rig/rig.ts';
import {Rigs} from './rig/rigs.ts';
import {StandIns} from './stand-ins.ts';

/** What may be built on the spot in one turn of the event loop, in triangles. */
const INLINE_COST = 32_768;
/** Even code that has never run builds this much sooner than a worker starts. */
const TRIFLING_COST = 2048;
/** A build that nothing waits for goes on this long, so that a change of renderer does not restart it. */
const GRACE_MILLISECONDS = 1000;

/** What to draw for a geometry. */
export interface GeometryClusters {
  /** Has no pages if there is nothing to draw. */
  mesh: PagedMesh;
  /** If not, `mesh` is a stand-in: ask again once `version` has risen. */
  isFinal: boolean;
  /** Where the geometry deforms or has attributes that were not built in. `mesh` is then its clusters. */
  rig?: Rig;
}

interface Build {
  mesh: TriangleMesh;
  controller: AbortController;
  ended: Promise<void>;
  /** The share of it that is done. */
  fraction: number;
  /** Those that it is wanted for. While there are none, `graceTimer` runs. */
  geometries: Set<ANARIObject>;
  graceTimer?: ReturnType<typeof setTimeout>;
}

let isBuilderReady = false;
builderReady.then(() => {
  isBuilderReady = true;
});

/** A file that opens commits its geometry again, so there is no need to raise `version`. */
function streamedClusters({streamed, opening}: ClustersState): GeometryClusters {
  return {mesh: streamed ?? EMPTY_MESH, isFinal: !opening || opening.file !== undefined};
}

/** Builds each committed mesh's clusters once, for all runtimes, and large ones in workers. */
export class ClusterBuilds {
  /** Rises whenever `request` may have something new to give. */
  version = 0;
  readonly #report: (status: Status) => void;
  readonly #built = new WeakMap<TriangleMesh, ClusterMesh>();
  readonly #running = new Map<TriangleMesh, Build>();
  readonly #buildOf = new Map<ANARIObject, Build>();
  readonly #awaited = new Map<object, ReadonlySet<ANARIGeometry>>();
  readonly #loads = new Set<Promise<unknown>>();
  readonly #rigs = new Rigs((geometry, work) => this.#follow(geometry, work));
  readonly #standIns = new StandIns((clusters, mesh) =>
    this.#rigs.noteClusters(clusters, mesh, mesh)
  );
  /** What this turn of the event loop has built inline. Unset until it has asked for anything. */
  #inlineCost: number | undefined;
  /** Of the builds since there were last none. */
  #totalCost = 0;
  #doneCost = 0;

  constructor(report: (status: Status) => void) {
    this.#report = report;
  }

  /** The share that is done of the builds since there were last none; 1 if there are none. */
  get progress(): number {
    return this.#running.size > 0 ? this.#doneCost / this.#totalCost : 1;
  }

  /** Whether work given to `include` is still running. */
  get isLoading(): boolean {
    return this.#loads.size > 0;
  }

  /**
   * The clusters of a geometry as committed. Small meshes are built at once, so that a simple
   * scene's first frame is whole. Others have a stand-in until `version` has risen.
   */
  request(geometry: ANARIGeometry): GeometryClusters {
    if (isClustersState(geometry.state)) return streamedClusters(geometry.state);
    const {mesh, isFinal} = this.#clustersOf(geometry);
    if (isFinal && this.#rigs.separateIfTorn(mesh, geometry)) return this.request(geometry);
    const {rig, isFinal: isRigged} = this.#rigs.rigOf(mesh, geometry);
    return {mesh: rig?.clusters ?? mesh, isFinal: isFinal && isRigged, rig};
  }

  /** For a caller that will wait anyway: this turn builds only trifles, and makes no stand-ins. */
  spareThisThread(): void {
    this.#standIns.skipTurn();
    this.#inlineCost = Math.max(this.#inlineCost ?? this.#beginTurn(), INLINE_COST - TRIFLING_COST);
  }

  /** Says which unfinished geometries `user` waits for now. A build that all have left is dropped. */
  waitFor(user: object, geometries: ReadonlySet<ANARIGeometry>): void {
    const before = this.#awaited.get(user) ?? [];
    if (geometries.size > 0) this.#awaited.set(user, geometries);
    else this.#awaited.delete(user);
    const awaited = [...this.#awaited.values()];
    for (const geometry of before) {
      const build = !awaited.some(set => set.has(geometry)) && this.#leave(geometry);
      if (build) build.graceTimer = startIdleTimer(() => this.#cancel(build), GRACE_MILLISECONDS);
    }
  }

  /** Cancels the build of a mesh that a commit has replaced. */
  noteCommit(object: ANARIObject): void {
    if (object.type !== 'geometry') return;
    const geometry = object as ANARIGeometry;
    this.#rigs.noteCommit(geometry);
    const mesh = this.#buildOf.get(object)?.mesh;
    if (!mesh || mesh === this.#rigs.sourceOf(geometry.state).mesh) return;
    const build = this.#leave(object);
    if (build) this.#cancel(build);
  }

  /** Makes `finish` wait for other work too, however that ends. */
  include<Result>(work: Promise<Result>): Promise<Result> {
    const ended: Promise<unknown> = work.catch(() => {}).then(() => this.#loads.delete(ended));
    this.#loads.add(ended);
    return work;
  }

  /** Resolves when all that is wanted now is built, opened or cancelled. */
  async finish(): Promise<void> {
    const states = [...this.#awaited.values()].flatMap(set => Array.from(set, ({state}) => state));
    const openings = states.filter(isClustersState).map(({opening}) => opening);
    const ends = [...this.#buildOf.values(), ...openings].map(work => work?.ended);
    await Promise.all([...ends, ...this.#loads]);
  }

  destroy(): void {
    for (const build of this.#running.values()) this.#cancel(build);
    this.#awaited.clear();
    this.#rigs.destroy();
  }

  #follow(geometry: ANARIGeometry, rigging: Promise<void>): void {
    const fail = (error: unknown) => {
      const message = `${geometry} stays coarse: preparing it to change failed (${error}).`;
      this.#report({severity: 'error', message, object: geometry});
    };
    this.include(rigging.catch(fail).then(() => this.version++));
  }

  #clustersOf(geometry: ANARIGeometry): {mesh: ClusterMesh; isFinal: boolean} {
    const {mesh} = this.#rigs.sourceOf(geometry.state);
    const built = this.#built.get(mesh) ?? this.#buildInline(geometry);
    if (built) {
      this.#rigs.noteClusters(built, geometry.state.mesh, mesh);
      this.#standIns.noteFinal(geometry, built);
      return {mesh: built, isFinal: true};
    }
    const build = this.#running.get(mesh) ?? this.#start(geometry);
    clearTimeout(build.graceTimer);
    build.geometries.add(geometry);
    this.#buildOf.set(geometry, build);
    const standIn = isBuilderReady ? this.#standIns.of(geometry) : undefined;
    return {mesh: standIn ?? EMPTY_MESH, isFinal: false};
  }

  #beginTurn(): number {
    queueMicrotask(() => {
      if (this.#standIns.hasDeferred) this.version++;
      this.#standIns.startTurn();
      this.#inlineCost = undefined;
    });
    return 0;
  }

  #buildInline(geometry: ANARIGeometry): ClusterMesh | undefined {
    const {mesh, options} = this.#rigs.sourceOf(geometry.state);
    this.#inlineCost ??= this.#beginTurn();
    const cost = this.#inlineCost + costOf(mesh);
    if (!isBuilderReady || cost > INLINE_COST || this.#running.has(mesh)) return undefined;
    this.#inlineCost = cost;
    try {
      this.#keep(geometry, mesh, buildClustersNow(mesh, options));
    } catch (error) {
      this.#fail(geometry, mesh, error);
    }
    return this.#built.get(mesh);
  }

  #start(geometry: ANARIGeometry): Build {
    const {mesh, options} = this.#rigs.sourceOf(geometry.state);
    if (this.#running.size === 0) [this.#totalCost, this.#doneCost] = [0, 0];
    this.#totalCost += costOf(mesh);
    const controller = new AbortController();
    const {signal} = controller;
    const ended = buildClusters(mesh, {
      ...options,
      signal,
      onProgress: fraction => signal.aborted || this.#advance(build, fraction),
      onFallback: message => this.#report({severity: 'performance', message})
    })
      .then(
        clusters => this.#keep(geometry, mesh, clusters),
        error => signal.aborted || this.#fail(geometry, mesh, error)
      )
      .then(() => this.#end(build));
    const build: Build = {mesh, controller, ended, fraction: 0, geometries: new Set()};
    this.#running.set(mesh, build);
    return build;
  }

  #advance(build: Build, fraction: number): void {
    this.#doneCost += (fraction - build.fraction) * costOf(build.mesh);
    build.fraction = fraction;
  }

  /** Returns the geometry's build if that leaves it unwanted. */
  #leave(geometry: ANARIObject): Build | undefined {
    const build = this.#buildOf.get(geometry);
    this.#buildOf.delete(geometry);
    build?.geometries.delete(geometry);
    return build?.geometries.size === 0 ? build : undefined;
  }

  #cancel(build: Build): void {
    build.controller.abort();
    this.#end(build);
  }

  #end(build: Build): void {
    if (this.#running.get(build.mesh) !== build) return;
    this.#running.delete(build.mesh);
    this.#advance(build, 1);
    clearTimeout(build.graceTimer);
    for (const geometry of build.geometries) this.#buildOf.delete(geometry);
    this.version++;
  }

  #keep(geometry: ANARIGeometry, mesh: TriangleMesh, clusters: ClusterMesh): void {
    this.#built.set(mesh, clusters);
    const collapsed = clusters.sourceTriangleCount - clusters.triangleCount;
    if (collapsed === 0) return;
    const message = `${geometry}: ${collapsed} triangles with no area on its grid are skipped.`;
    this.#report({severity: 'info', message, object: geometry});
  }

  #fail(geometry: ANARIGeometry, mesh: TriangleMesh, error: unknown): void {
    this.#built.set(mesh, EMPTY_MESH);
    const message = `${geometry} is not drawn: building its clusters failed (${error}).`;
    this.#report({severity: 'error', message, object: geometry});
  }
}
