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

/**
 * By its two ends, the corner that an edge starts at, plus its walk's first mark. Each walk has marks higher
 * than the last one's, so the table is seldom cleared.
 */
const markOfEdge = new Uint16Array(1 << (2 * INDEX_BITS));
const LARGEST_MARK = 0xffff;
let nextMark = 1;
const isWalked = new Uint8Array(MAX_CLUSTER_TRIANGLES);
const stack = new Uint16Array(MAX_CORNERS + 1);

function edgeKey(from: number, to: number): number {
  return (from << INDEX_BITS) | to;
}

/** Returns the mark of the first corner. */
function markEdges(corners: Uint8Array, count: number): number {
  const marks = markOfEdge;
  if (nextMark + 3 * count > LARGEST_MARK) {
    marks.fill(0);
    nextMark = 1;
  }
  const firstMark = nextMark;
  nextMark += 3 * count;
  for (let corner = 0; corner < 3 * count; corner += 3) {
    const a = corners[corner];
    const b = corners[corner + 1];
    const c = corners[corner + 2];
    marks[edgeKey(a, b)] = firstMark + corner;
    marks[edgeKey(b, c)] = firstMark + corner + 1;
    marks[edgeKey(c, a)] = firstMark + corner + 2;
  }
  return firstMark;
}

/**
 * Writes, for each step of the walk, the corner at which its triangle is entered.
 *
 * @param corners Three vertex numbers below 128 for each of `count` triangles.
 */
export function walkTriangles(corners: Uint8Array, count: number, entries: Uint16Array): void {
  const firstMark = markEdges(corners, count);
  isWalked.fill(0);
  let steps = 0;
  for (let seed = 0; steps < count; seed++) {
    if (isWalked[seed]) continue;
    const behind = markOfEdge[edgeKey(corners[3 * seed + 1], corners[3 * seed])] - firstMark;
    let depth = 0;
    if (behind >= 0) stack[depth++] = behind;
    stack[depth++] = 3 * seed;
    while (depth > 0) {
      const first = stack[--depth];
      if (isWalked[TRIANGLE_OF_CORNER[first]]) continue;
      isWalked[TRIANGLE_OF_CORNER[first]] = 1;
      entries[steps++] = first;
      const second = NEXT_CORNER[first];
      const tip = corners[NEXT_CORNER[second]];
      const right = markOfEdge[edgeKey(tip, corners[second])] - firstMark;
      const left = markOfEdge[edgeKey(corners[first], tip)] - firstMark;
      if (right >= 0) stack[depth++] = right;
      if (left >= 0) stack[depth++] = left;
    }
  }
}
