import type {Box, Sphere} from './volumes.ts';

/** Up to 128 triangles: the unit of culling, detail selection and rasterisation. */
export interface Cluster {
  /** Rows of the vertex table. */
  vertices: Uint32Array;
  /** Three indices into `vertices` a triangle. */
  triangles: Uint8Array;
  /** The source primitive of each triangle; on coarse levels, a representative. */
  primitives: Uint32Array;
  box: Box;
  /** The group that this is a simplification of. Unset at full detail. */
  source?: Group | undefined;
}

/**
 * Clusters that were simplified together. They and their `parents` have the same border, so
 * either set can be drawn. `level`, `error` and `sphere` describe the parents, and never shrink
 * on the way to the root.
 */
export interface Group {
  /** Unique in its mesh. */
  id: number;
  /** Both lists are empty if an earlier chunk made the group, which is then encoded and fixed. */
  clusters: Cluster[];
  parents: Cluster[];
  level: number;
  /** How far the parents stray from the full-detail surface, in grid units. */
  error: number;
  sphere: Sphere;
}

export function triangleCountOf(clusters: readonly Cluster[]): number {
  return clusters.reduce((sum, cluster) => sum + cluster.primitives.length, 0);
}
