// The pages that shaders read. docs/clusters.md describes them in full.

import {type FieldValues, Layout} from './layout.ts';

export const MAX_CLUSTER_TRIANGLES = 128;
export const MAX_CLUSTER_VERTICES = 128;
export const INDEX_BITS = 7;

/** Children of a hierarchy node. */
export const NODE_WIDTH = 8;

/** No page is longer. A group never spans two, so it is resident whole or not at all. */
export const PAGE_WORDS = 16384;

/** Page 0 holds the root cluster's record, the hierarchy's top record, and the root's data. */
export const ROOT_PAGE = 0;

const recordFields = {
  /** A tight box on the grid. A cluster's positions are stored relative to `boxMin`. */
  boxMin: 'vec3i',
  /** The page of what refines this: a branch's children, or the group that a cluster came from. */
  page: 'u32',
  boxMax: 'vec3i',
  /** In words: a branch's children within `page`, or a cluster's data from its own record. */
  offset: 'u32',
  /** With `error` and `level`: of the group that a cluster came from, or the worst under a branch. */
  lodSphere: 'vec4f',
  error: 'f32',
  /** Object-space size of a grid unit. All lengths in a record are in grid units. */
  step: 'f32',
  /** A branch's children, or a cluster's triangles. */
  count: 8,
  /** 0 in a branch. */
  vertexCount: 8,
  level: 16,
  /** Bits a coordinate: `WIDTH_BITS` each for x, y and z. */
  positionWidths: 16,
  /** Bit i is set if `STREAMS[i]` is present. */
  streams: 16
} as const;

/** Nodes, groups and clusters share one record, so that one kernel culls them all. */
export const RECORD = new Layout('Record', recordFields);

export type RecordValues = FieldValues<typeof recordFields>;

/** Optional data of a cluster. All but the last have an element a vertex. */
export const STREAMS = [
  {name: 'normal', components: 2},
  {name: 'tangent', components: 3},
  {name: 'uv0', components: 2},
  {name: 'uv1', components: 2},
  {name: 'color', components: 4},
  {name: 'vertexId', components: 1},
  {name: 'primitiveId', components: 1}
] as const;

export type StreamName = (typeof STREAMS)[number]['name'];

/** A stream's place in `STREAMS`, and so its bit in a record's `streams`. */
export function streamIndexOf(name: StreamName): number {
  return STREAMS.findIndex(stream => stream.name === name);
}

/** A directory word holds up to four widths of this many bits, then the stream's offset. */
export const WIDTH_BITS = 5;
export const STREAM_OFFSET_SHIFT = 4 * WIDTH_BITS;

/** The error of the branches above the root's group: past any tolerance, and finite when projected. */
export const ALWAYS_REFINED = 1e18;

/** A mesh as a DAG of clusters, packed into pages from coarse to fine. */
export interface ClusterMesh {
  /** The object-space point at grid coordinate 0. */
  origin: readonly [number, number, number];
  step: number;
  /** Empty if no triangle has an area. */
  pages: Uint32Array[];
  /** The earlier pages that must be resident before each page may be. */
  dependencies: number[][];
  /** Steps from the top record down to the deepest cluster. */
  depth: number;
  clusterCount: number;
  levelCount: number;
  /** Triangles at full detail. Those that the grid collapses are left out. */
  triangleCount: number;
  /** Of the mesh that it was built from, which is what a frame counts. */
  sourceTriangleCount: number;
}
