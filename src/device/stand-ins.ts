import {isSmall} from '../building/batches.ts';
import type {ClusterMesh} from '../clusters/format.ts';
import {buildStandIn} from '../clusters/stand-in.ts';
import type {ANARIGeometry} from '../objects/geometry/geometry.ts';
import type {TriangleMesh} from '../objects/geometry/mesh.ts';

/** The resolutions of the stand-ins that one turn of the event loop may make, in order. */
const RESOLUTIONS: readonly number[] = [24, 16, 16, ...Array(32).fill(8)];
/** A geometry that keeps changing faster than it builds would otherwise seem frozen. */
const MOST_COMMITS_BEHIND = 16;

interface Shown {
  /** The last mesh that was asked for, which `clusters` may be some commits behind. */
  mesh: TriangleMesh;
  clusters: ClusterMesh | undefined;
  commitsBehind: number;
}

/** What to draw for geometries whose clusters are being built. */
export class StandIns {
  /** Whether a large mesh has had to go without one in this turn of the event loop. */
  hasDeferred = false;
  readonly #shown = new WeakMap<ANARIGeometry, Shown>();
  readonly #onSketch: (clusters: ClusterMesh, mesh: TriangleMesh) => void;
  #madeCount = 0;

  constructor(onSketch: (clusters: ClusterMesh, mesh: TriangleMesh) => void) {
    this.#onSketch = onSketch;
  }

  startTurn(): void {
    this.#madeCount = 0;
    this.hasDeferred = false;
  }

  /** Makes no more in this turn. */
  skipTurn(): void {
    this.#madeCount = RESOLUTIONS.length;
  }

  noteFinal(geometry: ANARIGeometry, clusters: ClusterMesh): void {
    if (this.#shown.get(geometry)?.clusters === clusters) return;
    this.#shown.set(geometry, {mesh: geometry.state.mesh, clusters, commitsBehind: 0});
  }

  /** The geometry's last clusters, or else a coarse likeness if there is time to make one. */
  of(geometry: ANARIGeometry): ClusterMesh | undefined {
    const {mesh} = geometry.state;
    const shown = this.#shown.get(geometry) ?? {mesh, clusters: undefined, commitsBehind: 0};
    const isNew = !this.#shown.has(geometry) || shown.mesh !== mesh;
    this.#shown.set(geometry, shown);
    if (shown.mesh !== mesh) shown.commitsBehind++;
    shown.mesh = mesh;

    const isUsable = shown.clusters?.pages.length && shown.commitsBehind <= MOST_COMMITS_BEHIND;
    // A small mesh is built about as soon as a later turn could sketch it.
    if (isUsable || (!isNew && isSmall(mesh))) return shown.clusters;
    const sketch = this.#make(geometry);
    if (!sketch) return shown.clusters;
    this.#shown.set(geometry, {mesh, clusters: sketch, commitsBehind: MOST_COMMITS_BEHIND});
    this.#onSketch(sketch, mesh);
    return sketch;
  }

  #make({state: {mesh, meshBounds}}: ANARIGeometry): ClusterMesh | undefined {
    const resolution = RESOLUTIONS[this.#madeCount++];
    if (resolution && meshBounds) return buildStandIn(mesh, meshBounds, resolution);
    this.hasDeferred ||= !isSmall(mesh);
    return undefined;
  }
}
