// Two triangles that share an edge make one leaf: four vertices to load, and five edges to test.

import {MAX_CLUSTER_VERTICES} from '../format.ts';
import {BOX_FLOATS, surfaceArea} from './binary-tree.ts';

/** Triangles `a, b, c` and `a, c, d`. Where there is only the first, `d` is `c`. */
export interface TrianglePair {
  vertices: [a: number, b: number, c: number, d: number];
  triangles: [first: number, second: number];
}

/** A pair's box may have this much more area than its triangles' boxes have together. */
const LARGEST_GROWTH = 1.25;
const GROWTH_STEPS = 1024;
const CORNER_BITS = 9;

/** By its two vertices, one more than the corner that an edge starts from. */
const edges = new Uint16Array(MAX_CLUSTER_VERTICES ** 2);
const box = new Float32Array(BOX_FLOATS);

function following(corner: number, steps: number): number {
  return corner - (corner % 3) + ((corner + steps) % 3);
}

export function writePairBox(
  positions: ArrayLike<number>,
  [a, b, c, d]: TrianglePair['vertices'],
  target: Float32Array,
  at: number
): void {
  for (let axis = 0; axis < 3; axis++) {
    const first = positions[3 * a + axis];
    const second = positions[3 * b + axis];
    const third = positions[3 * c + axis];
    const fourth = positions[3 * d + axis];
    target[at + axis] = Math.min(first, second, third, fourth);
    target[at + axis + 3] = Math.max(first, second, third, fourth);
  }
}

/** Pairs a cluster's triangles, those whose boxes overlap most first. */
export function pairTriangles(positions: ArrayLike<number>, indices: Uint8Array): TrianglePair[] {
  const edgeFrom = (corner: number) =>
    indices[corner] * MAX_CLUSTER_VERTICES + indices[following(corner, 1)];
  const twinOf = (corner: number) =>
    edges[indices[following(corner, 1)] * MAX_CLUSTER_VERTICES + indices[corner]] - 1;
  /** With the edge from `corner` as its `c, a`. */
  const verticesAt = (corner: number, twin?: number): TrianglePair['vertices'] => [
    indices[following(corner, 1)],
    indices[following(corner, 2)],
    indices[corner],
    indices[twin === undefined ? corner : following(twin, 2)]
  ];
  const areaOf = (vertices: TrianglePair['vertices']) => {
    writePairBox(positions, vertices, box, 0);
    return surfaceArea(box[3] - box[0], box[4] - box[1], box[5] - box[2]);
  };

  const areas: number[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    edges[edgeFrom(corner)] = corner + 1;
    if (corner % 3 === 0) areas.push(areaOf(verticesAt(corner)));
  }
  const candidates: number[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    const twin = twinOf(corner);
    if (twin <= corner) continue;
    const apart = areas[Math.floor(corner / 3)] + areas[Math.floor(twin / 3)];
    const growth = areaOf(verticesAt(corner, twin)) / apart;
    if (growth < LARGEST_GROWTH) candidates.push(((growth * GROWTH_STEPS) << CORNER_BITS) | corner);
  }

  const pairs: TrianglePair[] = [];
  const isPaired = new Uint8Array(areas.length);
  for (const candidate of new Uint32Array(candidates).sort()) {
    const corner = candidate % 2 ** CORNER_BITS;
    const twin = twinOf(corner);
    const [first, second] = [Math.floor(corner / 3), Math.floor(twin / 3)];
    if (isPaired[first] || isPaired[second]) continue;
    isPaired[first] = isPaired[second] = 1;
    pairs.push({vertices: verticesAt(corner, twin), triangles: [first, second]});
  }
  for (let triangle = 0; triangle < areas.length; triangle++) {
    if (isPaired[triangle]) continue;
    pairs.push({vertices: verticesAt(3 * triangle), triangles: [triangle, triangle]});
  }
  for (let corner = 0; corner < indices.length; corner++) edges[edgeFrom(corner)] = 0;
  return pairs;
}
