// Edge collapses keep a subset of the vertices, so a mesh shrinks as it loses them: an octahedron
// covers 55% of its sphere. That is under a pixel for one placement, but a distant field of them
// would thin out. The last levels share no border with anything, so they are free to grow back.

import {type Cluster, type Group, triangleCountOf} from './cluster.ts';
import {fitConvexProxy} from './convex-proxy.ts';
import type {Dag} from './dag.ts';
import {MAX_CLUSTER_TRIANGLES} from './format.ts';
import {type Patch, PatchCutter} from './patch.ts';
import {silhouetteAreas, spreadViewpoints, type Viewpoint} from './silhouette.ts';
import type {VertexTable} from './vertex-table.ts';
import {boxOfRows, ROUNDING_MARGIN} from './volumes.ts';

/** The level that stands in for full detail has at most this many triangles: several a pixel. */
const REFERENCE_TRIANGLES = 6144;
/** A level whose error is under this share of the mesh's radius has lost nothing worth mending. */
const NEGLIGIBLE_ERROR = 0.004;
const LARGEST_GROWTH = 2;
/** Share of the mean area added to each view's, so that edge-on views of flat meshes count little. */
const AREA_FLOOR = 0.25;
/** A root whose areas miss by more than this, as a root mean square, gives way to a convex proxy. */
const ACCEPTABLE_MISFIT = 0.02;
/** Unless its outline is this many times as far off, as for a terrain: a root is also seen close up, while streaming. */
const WORST_OUTLINE_RATIO = 3;
/** By the triangles of the reference, so that a fit never costs many times the rest of the build. */
const EFFORTS = [
  {leastTriangles: 4096, viewpoints: spreadViewpoints(96), steps: 200},
  {leastTriangles: 1024, viewpoints: spreadViewpoints(48), steps: 60},
  {leastTriangles: 0, viewpoints: spreadViewpoints(24), steps: 16}
];
const OUTLINE_DIRECTIONS = spreadViewpoints(10).flatMap(({direction: [x, y, z]}) => [
  [x, y, z],
  [-x, -y, -z]
]);

/** What the coarse levels should cover. */
interface Goal {
  reference: Patch;
  /** The reference's. */
  outline: number[];
  viewpoints: readonly Viewpoint[];
  areas: number[];
  weights: number[];
}

/** Triangles on moved copies of vertices, with their positions relative to the reference's. */
interface Shape extends Patch {
  misfit: number;
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value) / values.length;
}

/** A level above the root is close enough to the reference that a third of the views measure it. */
function withFewerViews({reference, outline, viewpoints, areas, weights}: Goal): Goal {
  const thinned = <Item>(items: readonly Item[]) => items.filter((_, view) => view % 3 === 1);
  return {
    reference,
    outline,
    viewpoints: thinned(viewpoints),
    areas: thinned(areas),
    weights: thinned(weights)
  };
}

/** Scales a patch about its centroid until it covers the goal's area on average. */
function scaleToGoal(patch: Patch, {viewpoints, areas: wanted, weights}: Goal): Shape {
  const areas = silhouetteAreas(patch.positions, patch.indices, viewpoints);
  const growth = Math.min(Math.sqrt(mean(wanted) / mean(areas)), LARGEST_GROWTH);
  const centroid = [0, 0, 0];
  for (let at = 0; at < patch.positions.length; at++) {
    centroid[at % 3] += patch.positions[at] / patch.vertices.length;
  }
  const misses = areas.map((area, view) => (area * growth ** 2 - wanted[view]) * weights[view]);
  return {
    vertices: patch.vertices,
    indices: patch.indices,
    primitives: patch.primitives,
    positions: patch.positions.map(
      (value, at) => centroid[at % 3] + (value - centroid[at % 3]) * growth
    ),
    misfit: Math.sqrt(mean(misses.map(miss => miss * miss)))
  };
}

/** The vertex that lies farthest along a direction, and how far. */
function support(positions: Float32Array, x: number, y: number, z: number) {
  let vertex = 0;
  let reach = -Infinity;
  for (let at = 0; at < positions.length; at += 3) {
    const along = positions[at] * x + positions[at + 1] * y + positions[at + 2] * z;
    if (along <= reach) continue;
    vertex = at / 3;
    reach = along;
  }
  return {vertex, reach};
}

/** Each of its points takes its attributes from the mesh's outermost vertex on that side. */
function convexProxy(goal: Goal, steps: number): Shape {
  const {positions, vertices, indices: corners, primitives} = goal.reference;
  const {points, indices} = fitConvexProxy(goal.areas, goal.weights, goal.viewpoints, steps);
  const center = [0, 1, 2].map(axis => {
    const [x, y, z] = [0, 1, 2].map(other => Number(other === axis));
    return (support(positions, x, y, z).reach - support(positions, -x, -y, -z).reach) / 2;
  });
  const donors = Uint32Array.from(
    {length: points.length / 3},
    (_, point) =>
      support(positions, points[point * 3], points[point * 3 + 1], points[point * 3 + 2]).vertex
  );
  const primitiveAt = (point: number) => primitives[Math.floor(corners.indexOf(donors[point]) / 3)];
  const proxy = {
    vertices: donors.map(donor => vertices[donor]),
    positions: Float32Array.from(points, (value, at) => value + center[at % 3]),
    indices,
    primitives: new Uint32Array(indices.length / 3).map((_, face) => primitiveAt(indices[face * 3]))
  };
  return scaleToGoal(proxy, goal);
}

/** How far a patch reaches to each side. */
function outlineOf({positions}: Patch): number[] {
  return OUTLINE_DIRECTIONS.map(([x, y, z]) => support(positions, x, y, z).reach);
}

/** How far a shape's outline is from the reference's, from the side where it is farthest. */
function outlineError(shape: Shape, {outline}: Goal): number {
  return Math.max(...outlineOf(shape).map((reach, side) => Math.abs(reach - outline[side])));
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

/**
 * The groups whose parents are a whole small level, from fine to coarse. That is one cluster, or
 * up to three of separate leaves, which have more vertices.
 */
function tailOf({root}: Dag): Group[] {
  const tail: Group[] = [];
  for (
    let level = [root];
    triangleCountOf(level) <= MAX_CLUSTER_TRIANGLES;
    level = tail[0].clusters
  ) {
    const {source} = level[0];
    if (source?.parents.length !== level.length || level.some(other => other.source !== source))
      break;
    tail.unshift(source);
  }
  return tail;
}

/** Gives clusters the shape that was made from their patch, on new vertices. */
function reshape(clusters: Cluster[], shape: Shape, origin: Int32Array, table: VertexTable): void {
  const moved = shape.vertices.map((vertex, at) =>
    table.appendMoved(
      vertex,
      origin.map((value, axis) => Math.round(value + shape.positions[at * 3 + axis]))
    )
  );
  if (clusters.length === 1) {
    const {indices, primitives} = shape;
    Object.assign(clusters[0], {vertices: moved, triangles: Uint8Array.from(indices), primitives});
  } else {
    for (const cluster of clusters) {
      cluster.vertices = cluster.vertices.map(vertex => moved[shape.vertices.indexOf(vertex)]);
    }
  }
  for (const cluster of clusters)
    cluster.box = boxOfRows(table.data, table.stride, cluster.vertices);
}

/** Grows the coarsest levels until they cover what the full mesh covers; the root, from any side. */
export function restoreCoverage(dag: Dag, table: VertexTable): void {
  const hasLost = ({error, sphere}: Group) => error > NEGLIGIBLE_ERROR * sphere[3];
  const tail = tailOf(dag);
  if (!tail.some(hasLost)) return;

  const cutter = new PatchCutter(table);
  const reference = cutter.ofClusters(referenceLevel(dag));
  const [{viewpoints, steps}] = EFFORTS.filter(
    ({leastTriangles}) => reference.primitives.length >= leastTriangles
  );
  const areas = silhouetteAreas(reference.positions, reference.indices, viewpoints);
  const floor = AREA_FLOOR * mean(areas);
  if (floor === 0) return;
  const weights = areas.map(area => (1 + AREA_FLOOR) / (area + floor));
  const goal = {reference, outline: outlineOf(reference), viewpoints, areas, weights};
  const roughGoal = withFewerViews(goal);
  const first = reference.vertices[0] * table.stride;
  const origin = table.data.slice(first, first + 3);

  let finerError = 0;
  for (const source of tail) {
    if (hasLost(source)) {
      const isRoot = source === dag.root.source;
      const patch = cutter.ofClusters(source.parents);
      patch.positions = patch.positions.map(
        (_, at) =>
          table.data[patch.vertices[Math.floor(at / 3)] * table.stride + (at % 3)] - origin[at % 3]
      );
      let shape = scaleToGoal(patch, isRoot ? goal : roughGoal);
      if (isRoot && shape.misfit > ACCEPTABLE_MISFIT) {
        const proxy = convexProxy(goal, steps);
        const keepsOutline =
          outlineError(proxy, goal) < WORST_OUTLINE_RATIO * outlineError(shape, goal);
        if (proxy.misfit < shape.misfit && keepsOutline) shape = proxy;
      }
      source.error = Math.max(source.error, outlineError(shape, goal));
      reshape(source.parents, shape, origin, table);
    }
    source.error = Math.max(source.error, finerError * ROUNDING_MARGIN);
    finerError = source.error;
  }
}
