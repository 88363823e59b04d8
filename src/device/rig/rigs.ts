import type {ClusterMesh} from '../../clusters/format.ts';
import {ATTRIBUTE_NAMES} from '../../objects/geometry/attributes.ts';
import type {GeometryState, Shape, TriangleMesh} from '../../objects/geometry/mesh.ts';
import {buildRig, type Rig} from './rig.ts';
import {type BuildSource, separated, tears} from './separate.ts';

/** Whether its vertices have moved since its mesh was made, or have what may move them. */
export function deforms({shape, skinning, morphing}: GeometryState): boolean {
  return Boolean(shape ?? skinning ?? morphing);
}

/** Whether it has attributes that vary over it and are not in its clusters. */
export function hasFields({attributes, builtAttributes, sphereList}: GeometryState): boolean {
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
  readonly #rigs = new WeakMap<ClusterMesh, {rig: Rig; key: string; fitted?: Shape}>();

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
  rigOf(clusters: ClusterMesh, geometry: GeometryState): Rig | undefined {
    const needs = {deforms: deforms(geometry), hasFields: hasFields(geometry)};
    if (!(needs.deforms || needs.hasFields) || clusters.clusterCount === 0) return undefined;
    const origin = this.#origins.get(clusters);
    if (origin?.mesh !== geometry.mesh || !geometry.topology) return undefined;
    const key = Object.values(needs).join();
    let known = this.#rigs.get(clusters);
    if (known?.key !== key)
      known = {key, rig: buildRig(clusters, origin.rest, geometry.topology, needs)};
    this.#rigs.set(clusters, known);
    return known.rig;
  }

  /** If its shape parts what its finished clusters have merged, gives it a new source and returns true. */
  separateIfTorn(clusters: ClusterMesh, geometry: GeometryState): boolean {
    const {mesh, shape} = geometry;
    if (!shape || this.sourceOf(geometry).mesh !== mesh || mesh.indices.length === 0) return false;
    const rig = this.rigOf(clusters, geometry);
    const known = this.#rigs.get(clusters);
    if (rig && known && (known.fitted === shape || !tears(rig, shape))) {
      known.fitted = shape;
      return false;
    }
    this.#sources.set(mesh, separated({...mesh, ...shape}));
    return true;
  }
}
