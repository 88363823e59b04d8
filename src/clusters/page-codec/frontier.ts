import {INDEX_BITS, MAX_CLUSTER_TRIANGLES, MAX_CLUSTER_VERTICES} from '../format.ts';

export const NO_EDGE = 0;

const EDGE_CAPACITY = 3 * MAX_CLUSTER_TRIANGLES + 1;

/**
 * The open edges of a cluster's triangles so far: those that no triangle yet runs along the other
 * way. The next triangle nearly always lies across one of the newest.
 */
export class Frontier {
  /** By edge, its ends and the third vertex of its triangle. Edges are numbered as they open. */
  readonly from = new Uint8Array(EDGE_CAPACITY);
  readonly to = new Uint8Array(EDGE_CAPACITY);
  readonly opposite = new Uint8Array(EDGE_CAPACITY);
  /** By vertex, the other end of the last edge that opened from it, and to it. At first, itself. */
  readonly next = new Uint8Array(MAX_CLUSTER_VERTICES);
  readonly previous = new Uint8Array(MAX_CLUSTER_VERTICES);

  readonly #byEnds = new Uint16Array(MAX_CLUSTER_VERTICES << INDEX_BITS);
  /** A ring of the open edges through `NO_EDGE`. */
  readonly #older = new Uint16Array(EDGE_CAPACITY);
  readonly #newer = new Uint16Array(EDGE_CAPACITY);
  #edgeCount = 0;

  reset(vertexCount: number): void {
    for (let edge = this.#older[NO_EDGE]; edge !== NO_EDGE; edge = this.#older[edge]) {
      this.#byEnds[(this.from[edge] << INDEX_BITS) | this.to[edge]] = NO_EDGE;
    }
    this.#older[NO_EDGE] = NO_EDGE;
    this.#newer[NO_EDGE] = NO_EDGE;
    this.#edgeCount = 0;
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      this.next[vertex] = vertex;
      this.previous[vertex] = vertex;
    }
  }

  find(from: number, to: number): number {
    return this.#byEnds[(from << INDEX_BITS) | to];
  }

  /** How many open edges are newer. */
  rankOf(edge: number): number {
    let rank = 0;
    for (let other = this.#newer[edge]; other !== NO_EDGE; other = this.#newer[other]) rank++;
    return rank;
  }

  atRank(rank: number): number {
    let edge = this.#older[NO_EDGE];
    for (let step = 0; step < rank && edge !== NO_EDGE; step++) edge = this.#older[edge];
    return edge;
  }

  /** Closes the edge that runs the other way or, if there is none, opens this one. */
  add(from: number, to: number, opposite: number): void {
    const twin = this.find(to, from);
    if (twin !== NO_EDGE) this.close(twin);
    else if (this.find(from, to) === NO_EDGE) this.#open(from, to, opposite);
  }

  close(edge: number): void {
    this.#byEnds[(this.from[edge] << INDEX_BITS) | this.to[edge]] = NO_EDGE;
    this.#older[this.#newer[edge]] = this.#older[edge];
    this.#newer[this.#older[edge]] = this.#newer[edge];
  }

  #open(from: number, to: number, opposite: number): void {
    const edge = ++this.#edgeCount;
    const newest = this.#older[NO_EDGE];
    this.#byEnds[(from << INDEX_BITS) | to] = edge;
    this.from[edge] = from;
    this.to[edge] = to;
    this.opposite[edge] = opposite;
    this.#older[edge] = newest;
    this.#newer[edge] = NO_EDGE;
    this.#newer[newest] = edge;
    this.#older[NO_EDGE] = edge;
    this.next[from] = to;
    this.previous[to] = from;
  }
}
