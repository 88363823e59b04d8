// Edge collapses keep a subset of the vertices, so a mesh shrinks as it loses them: an octahedron
// covers 55% of its sphere. That is under a pixel for one placement, but a distant field of them
// would thin out. The last levels share no border with anything, so they are free to grow back.

import {type Cluster, triangleCountOf} from './cluster.ts';
import type {Dag} from './dag.ts';
import {type Patch, PatchCutter} from './patch.ts';
import {silhouetteAreas, spreadViewpoints, type Viewpoint} from './silhouette.ts';
import type {VertexTable} from './vertex-table.ts';
import {boxOfRows, ROUNDING_MARGIN} from './volumes.ts';

/** The level that stands in for full detail has at most this many triangles. */
const REFERENCE_TRIANGLES = 16384;
/** A level whose error is under this share of the mesh's radius has lost nothing worth mending. */
const NEGLIGIBLE_ERROR = 0.004;
const LARGEST_STRETCH = 2;
/** Share of the mean area added to each view's, so that edge-on views of flat meshes count little. */
const AREA_FLOOR = 0.1;
const FEW_VIEWPOINTS = spreadViewpoints(12);
const MANY_VIEWPOINTS = spreadViewpoints(48);
/** From this size on, a careful fit adds little to the build's time. */
const LARGE_MESH_TRIANGLES = 4096;

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value) / values.length;
}

function limited(logStretch: number): number {
  return Math.max(-Math.log(LARGEST_STRETCH), Math.min(logStretch, Math.log(LARGEST_STRETCH)));
}

/** Applies a row-major 3 × 3 matrix about the centroid of the positions. */
function stretch(positions: Float32Array, matrix: number[]): void {
  const centroid = [0, 0, 0];
  for (const [at, value] of positions.entries()) centroid[at % 3] += (value * 3) / positions.length;
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at] - centroid[0];
    const y = positions[at + 1] - centroid[1];
    const z = positions[at + 2] - centroid[2];
    for (let row = 0; row < 3; row++) {
      positions[at + row] =
        centroid[row] + matrix[row * 3] * x + matrix[row * 3 + 1] * y + matrix[row * 3 + 2] * z;
    }
  }
}

/**
 * A small stretch I + S changes the log of the area seen along d by trace(S) - dᵀSd. This is the
 * traceless S that best gives the wanted changes, by projection on the second spherical harmonics.
 */
function shapeCorrection(logRatios: number[], viewpoints: readonly Viewpoint[]): number[] {
  const average = mean(logRatios);
  return Array.from({length: 9}, (_, element) => {
    const [row, column] = [Math.floor(element / 3), element % 3];
    const identity = row === column ? 1 : 0;
    const moments = viewpoints.map(
      ({direction}, view) =>
        (logRatios[view] - average) * (direction[row] * direction[column] - identity / 3)
    );
    return identity + limited(-7.5 * mean(moments)) / 2;
  });
}

/** Returns the patch's positions, stretched so that its silhouettes have about the wanted areas. */
function fitAreas(
  patch: Patch,
  wanted: number[],
  viewpoints: readonly Viewpoint[],
  shapeRounds: number
): Float32Array {
  const positions = patch.positions.slice();
  const floor = AREA_FLOOR * mean(wanted);
  for (let round = 0; round < shapeRounds; round++) {
    const areas = silhouetteAreas(positions, patch.indices, viewpoints);
    const toWanted = mean(wanted) / (mean(areas) || 1);
    const ratios = areas.map((area, view) => (wanted[view] + floor) / (area * toWanted + floor));
    stretch(positions, shapeCorrection(ratios.map(Math.log), viewpoints));
  }
  const areas = silhouetteAreas(positions, patch.indices, viewpoints);
  const scale = Math.exp(limited(Math.log(mean(wanted) / mean(areas)) / 2));
  stretch(positions, [scale, 0, 0, 0, scale, 0, 0, 0, scale]);
  return positions;
}

/** Moves a cluster's vertices as its patch's have moved, and returns the longest move. */
function moveCluster(cluster: Cluster, patch: Patch, moved: Float32Array, table: VertexTable) {
  let longest = 0;
  cluster.vertices = cluster.vertices.map(vertex => {
    const at = patch.vertices.indexOf(vertex) * 3;
    const move = [0, 1, 2].map(axis => moved[at + axis] - patch.positions[at + axis]);
    longest = Math.max(longest, Math.hypot(move[0], move[1], move[2]));
    const position = move.map((offset, axis) => table.data[vertex * table.stride + axis] + offset);
    return table.appendMoved(vertex, position);
  });
  cluster.box = boxOfRows(table.data, table.stride, cluster.vertices);
  return longest;
}

/** The finest whole level that is quick to measure. */
function referenceLevel({groups, root}: Dag): Cluster[] {
  const cut = new Set([root]);
  let count = root.primitives.length;
  for (const {clusters, parents} of groups.toReversed()) {
    count += triangleCountOf(clusters) - triangleCountOf(parents);
    if (count > REFERENCE_TRIANGLES) break;
    for (const parent of parents) cut.delete(parent);
    for (const cluster of clusters) cut.add(cluster);
  }
  return [...cut];
}

/** The simplified levels that are a single cluster, from fine to coarse. */
function tailOf({root}: Dag): Cluster[] {
  const tail: Cluster[] = [];
  for (
    let level = [root];
    level.length === 1 && level[0].source;
    level = level[0].source.clusters
  ) {
    tail.unshift(level[0]);
  }
  return tail;
}

/** Stretches the coarsest levels until, from any side, they cover what the full mesh covers. */
export function restoreCoverage(dag: Dag, table: VertexTable): void {
  const hasLost = ({source}: Cluster) =>
    source && source.error > NEGLIGIBLE_ERROR * source.sphere[3];
  const tail = tailOf(dag);
  if (!tail.some(hasLost)) return;

  const cutter = new PatchCutter(table);
  const reference = cutter.ofClusters(referenceLevel(dag));
  const isLarge = reference.primitives.length >= LARGE_MESH_TRIANGLES;
  const viewpoints = isLarge ? MANY_VIEWPOINTS : FEW_VIEWPOINTS;
  const wanted = silhouetteAreas(reference.positions, reference.indices, viewpoints);
  if (mean(wanted) === 0) return;

  let finerError = 0;
  for (const cluster of tail) {
    const {source} = cluster;
    if (!source) continue;
    if (hasLost(cluster)) {
      const patch = cutter.ofClusters([cluster]);
      const shapeRounds = isLarge ? 6 : cluster === dag.root ? 2 : 0;
      const moved = fitAreas(patch, wanted, viewpoints, shapeRounds);
      source.error = Math.max(source.error, moveCluster(cluster, patch, moved, table));
    }
    source.error = Math.max(source.error, finerError * ROUNDING_MARGIN);
    finerError = source.error;
  }
}
