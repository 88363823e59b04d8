// Orders a cluster's triangles so that each lies across the newest edge that has a neighbour left,
// as in Rossignac, "Edgebreaker", 1999. Files store such a walk in a few bits a triangle.

import {INDEX_BITS, MAX_CLUSTER_TRIANGLES} from './format.ts';

const MAX_CORNERS = 3 * MAX_CLUSTER_TRIANGLES;
const CORNERS = Array.from({length: MAX_CORNERS}, (_, corner) => corner);

/** The corner after each in its triangle. */
export const NEXT_CORNER = Uint16Array.from(CORNERS, corner =>
  corner % 3 === 2 ? corner - 2 : corner + 1
);
export const TRIANGLE_OF_CORNER = Uint8Array.from(CORNERS, corner => corner / 3);

/** By its two ends, the corner that an edge starts at, plus one. */
const cornerOfEdge = new Uint16Array(1 << (2 * INDEX_BITS));
const isWalked = new Uint8Array(MAX_CLUSTER_TRIANGLES);
const stack = new Uint16Array(MAX_CORNERS + 1);

function edgeKey(from: number, to: number): number {
  return (from << INDEX_BITS) | to;
}

/**
 * Writes, for each step of the walk, the corner at which its triangle is entered.
 *
 * @param corners Three vertex numbers below 128 for each of `count` triangles.
 */
export function walkTriangles(corners: Uint8Array, count: number, entries: Uint16Array): void {
  for (let corner = 0; corner < 3 * count; corner++) {
    cornerOfEdge[edgeKey(corners[corner], corners[NEXT_CORNER[corner]])] = corner + 1;
  }
  isWalked.fill(0);
  let steps = 0;
  for (let seed = 0; steps < count; seed++) {
    if (isWalked[seed]) continue;
    const behind = cornerOfEdge[edgeKey(corners[3 * seed + 1], corners[3 * seed])];
    let depth = 0;
    if (behind > 0) stack[depth++] = behind - 1;
    stack[depth++] = 3 * seed;
    while (depth > 0) {
      const first = stack[--depth];
      if (isWalked[TRIANGLE_OF_CORNER[first]]) continue;
      isWalked[TRIANGLE_OF_CORNER[first]] = 1;
      entries[steps++] = first;
      const second = NEXT_CORNER[first];
      const tip = corners[NEXT_CORNER[second]];
      const right = cornerOfEdge[edgeKey(tip, corners[second])];
      const left = cornerOfEdge[edgeKey(corners[first], tip)];
      if (right > 0) stack[depth++] = right - 1;
      if (left > 0) stack[depth++] = left - 1;
    }
  }
  for (let corner = 0; corner < 3 * count; corner++) {
    cornerOfEdge[edgeKey(corners[corner], corners[NEXT_CORNER[corner]])] = 0;
  }
}
