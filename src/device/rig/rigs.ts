import {inSlices} from '../../building/slices.ts';
import type {ClusterMesh} from '../../clusters/format.ts';
import {type Steps, withoutPauses} from '../../clusters/steps.ts';
import {ATTRIBUTE_NAMES} from '../../objects/geometry/attributes.ts';
import type {ANARIGeometry} from '../../objects/geometry/geometry.ts';
import type {GeometryState, Shape, TriangleMesh} from '../../objects/geometry/mesh.ts';
import {previewOf} from './preview.ts';
import {buildRig, type Rig} from './rig.ts';
import {type BuildSource, separated, tears} from './separate.ts';

/** Larger meshes are rigged in slices, between frames. */
const MOST_INLINE_TRIANGLES = 40_000;

/** A geometry's rig, for some clusters and needs. */
interface Rigging {
  mesh: TriangleMesh;
  clusters: ClusterMesh;
  needs: string;
  /** While `controller` is set, one that stands in. */
  rig: Rig;
  controller?: AbortController;
  /** The last shape that was found not to tear it. */
  fitted?: Shape;
}

/** Whether its vertices have moved since its mesh was made, or have what may move them. */
export function deforms({shape, skinning, morphing}: GeometryState): boolean {
  return Boolean(shape ?? skinning ?? morphing);
}

/** Whether it has attributes that vary over it and are not in its clusters. */
function hasFields({attributes, builtAttributes, sphereList}: GeometryState): boolean {
  return (
    !sphereList &&
    ATTRIBUTE_NAMES.some(name => {
      const attribute = attributes?.[name];
      return attribute && attribute.scope !== 'constant' && attribute !== builtAttributes?.[name];
    })
  );
}

/** Says what to build for each mesh, and rigs the results for the geometries that need it. */
export class Rigs {
  readonly #sources = new WeakMap<TriangleMesh, BuildSource>();
  /** For clusters, the geometry's mesh that they show and the mesh that they were made from. */
  readonly #origins = new WeakMap<ClusterMesh, {mesh: TriangleMesh; rest: TriangleMesh}>();
  readonly #riggings = new WeakMap<object, Rigging>();
  readonly #closing = new AbortController();
  readonly #onStart: (geometry: ANARIGeometry, work: Promise<void>) => void;

  /** @param onStart Gets work that goes on between frames. When it has ended, `rigOf` has more to give. */
  constructor(onStart: (geometry: ANARIGeometry, work: Promise<void>) => void) {
    this.#onStart = onStart;
  }

  sourceOf({mesh, positionPrecision, skinning, morphing}: GeometryState): BuildSource {
    const source =
      this.#sources.get(mesh) ??
      (skinning || morphing ? separated(mesh) : {mesh, options: {positionPrecision}});
    this.#sources.set(mesh, source);
    return source;
  }

  noteClusters(clusters: ClusterMesh, mesh: TriangleMesh, rest: TriangleMesh): void {
    this.#origins.set(clusters, {mesh, rest});
  }

  /** None if the geometry needs none, or if these are the clusters of triangles that it no longer has. */
  rigOf(clusters: ClusterMesh, geometry: ANARIGeometry): {rig?: Rig; isFinal: boolean} {
    const rigging = this.#riggingOf(clusters, geometry);
    return {rig: rigging?.rig, isFinal: !rigging?.controller};
  }

  /** If its shape parts what its finished clusters have merged, gives it a new source and returns true. */
  separateIfTorn(clusters: ClusterMesh, geometry: ANARIGeometry): boolean {
    const {mesh, shape} = geometry.state;
    if (!shape || this.sourceOf(geometry.state).mesh !== mesh || mesh.indices.length === 0)
      return false;
    const rigging = this.#riggingOf(clusters, geometry);
    if (rigging?.controller) return false;
    if (rigging && (rigging.fitted === shape || !tears(rigging.rig, shape))) {
      rigging.fitted = shape;
      return false;
    }
    this.#sources.set(mesh, separated({...mesh, ...shape}));
    return true;
  }

  /** Drops the rig of a mesh that a commit has replaced. */
  noteCommit(geometry: ANARIGeometry): void {
    if (this.#riggings.get(geometry)?.mesh !== geometry.state.mesh) this.#drop(geometry);
  }

  destroy(): void {
    this.#closing.abort();
  }

  #drop(geometry: ANARIGeometry): void {
    this.#riggings.get(geometry)?.controller?.abort();
    this.#riggings.delete(geometry);
  }

  #riggingOf(clusters: ClusterMesh, geometry: ANARIGeometry): Rigging | undefined {
    const {state} = geometry;
    const {mesh, topology} = state;
    const origin = this.#origins.get(clusters);
    const wanted = {deforms: deforms(state), hasFields: hasFields(state)};
    const isWanted = (wanted.deforms || wanted.hasFields) && clusters.clusterCount > 0;
    if (!isWanted || !topology || origin?.mesh !== mesh) return undefined;
    const needs = Object.values(wanted).join();
    const last = this.#riggings.get(geometry);
    if (last?.clusters === clusters && last.needs === needs) return last;

    this.#drop(geometry);
    const stepsFor = (built: ClusterMesh) => buildRig(built, origin.rest, topology, wanted);
    const isLarge = (built: ClusterMesh) => built.triangleCount > MOST_INLINE_TRIANGLES;
    const canStandIn = isLarge(clusters) && last?.needs === needs && isLarge(last.clusters);
    const rig = canStandIn
      ? last.rig
      : withoutPauses(stepsFor(isLarge(clusters) ? previewOf(clusters) : clusters));
    const rigging: Rigging = {mesh, clusters, needs, rig};
    this.#riggings.set(geometry, rigging);
    if (isLarge(clusters)) this.#onStart(geometry, this.#finish(rigging, stepsFor(clusters)));
    return rigging;
  }

  async #finish(rigging: Rigging, steps: Steps<Rig>): Promise<void> {
    rigging.controller = new AbortController();
    const signal = AbortSignal.any([rigging.controller.signal, this.#closing.signal]);
    try {
      rigging.rig = await inSlices(steps, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      rigging.controller = undefined;
    }
  }
}
