import {NumberList} from './number-list.ts';

type Coordinates = Float32Array | Float64Array;

const FEWEST_SLOTS = 64;
/** Points wait until there are this many, so that tight loops hash and weld them. */
const BATCH_POINTS = 1024;
/** About six corners meet at each vertex of a closed surface, and fewer in an open one. */
const POINTS_A_VERTEX = 5;

const point = new Float64Array(3);
const wordsOfPoint = new Int32Array(point.buffer);

function hashTriple(seed: number, words: Int32Array, at: number): number {
  let hash = Math.imul(seed ^ words[at], 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15) ^ words[at + 1], 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15) ^ words[at + 2], 0x9e3779b1);
  return hash ^ (hash >>> 15);
}

function hashOfDoubles(words: Int32Array, at: number): number {
  return hashTriple(hashTriple(1, words, at), words, at + 3);
}

export function hashPosition(x: number, y: number, z: number): number {
  // Adding 0 makes -0 hash as 0 does.
  point[0] = x + 0;
  point[1] = y + 0;
  point[2] = z + 0;
  return hashOfDoubles(wordsOfPoint, 0);
}

function hashPoints(points: Coordinates, count: number, hashes: Int32Array): void {
  const words = new Int32Array(points.buffer);
  const areDoubles = points instanceof Float64Array;
  for (let index = 0; index < count; index++) {
    hashes[index] = areDoubles ? hashOfDoubles(words, index * 6) : hashTriple(1, words, index * 3);
  }
}

/** Makes a vertex of each distinct position, in the order in which they first come. */
export class Welder<Positions extends Coordinates> {
  readonly #positions: NumberList<Positions>;
  readonly #indices: NumberList<Uint32Array>;
  readonly #waiting: Positions;
  readonly #hashes: Int32Array;
  readonly #firstEntries: Int32Array;
  #waitingCount = 0;
  /**
   * An entry has a vertex, counted from 1, in the bits that number the slots. Above them is the
   * rest of its hash, so that a miss seldom reads anything else.
   */
  #table = new Int32Array(FEWEST_SLOTS);

  /** @param pointCount How many will be added, where that is certain. */
  constructor(Type: new (length: number) => Positions, pointCount = 0) {
    const batch = Math.min(pointCount || BATCH_POINTS, BATCH_POINTS);
    this.#waiting = new Type(3 * batch);
    this.#hashes = new Int32Array(batch);
    this.#firstEntries = new Int32Array(batch);
    this.#indices = new NumberList(Uint32Array).reserve(pointCount);
    this.#positions = new NumberList(Type);
    const likelyCount = Math.ceil(pointCount / POINTS_A_VERTEX);
    this.#positions.reserve(3 * likelyCount);
    this.#fitTable(likelyCount);
  }

  add(x: number, y: number, z: number): void {
    const waiting = this.#waiting;
    const at = 3 * this.#waitingCount++;
    // Adding 0 gives -0 the bits of 0.
    waiting[at] = x + 0;
    waiting[at + 1] = y + 0;
    waiting[at + 2] = z + 0;
    if (at + 3 === waiting.length) this.#weldWaiting();
  }

  /** The distinct positions, and the vertex of each point that was added. */
  finish(): {positions: Positions; indices: Uint32Array} {
    this.#weldWaiting();
    return {positions: this.#positions.finish(), indices: this.#indices.finish()};
  }

  #weldWaiting(): void {
    const count = this.#waitingCount;
    this.#waitingCount = 0;
    this.#fitTable(this.#positions.length / 3 + count);
    hashPoints(this.#waiting, count, this.#hashes);
    this.#fetchEntries(count);
    const first = this.#indices.extend(count);
    const vertexCount = this.#positions.extend(3 * count) / 3;
    const indices = this.#indices.data.subarray(first, first + count);
    this.#positions.length = 3 * this.#findOrAdd(indices, vertexCount);
  }

  /** With no branch among these reads, the processor waits for all their cache misses at once. */
  #fetchEntries(count: number): void {
    const [table, hashes, entries] = [this.#table, this.#hashes, this.#firstEntries];
    const mask = table.length - 1;
    for (let index = 0; index < count; index++) entries[index] = table[hashes[index] & mask];
  }

  /** Writes the vertex of each waiting point, and returns the new count of vertices. */
  #findOrAdd(indices: Uint32Array, firstNew: number): number {
    const [table, hashes, points] = [this.#table, this.#hashes, this.#waiting];
    const {data} = this.#positions;
    const mask = table.length - 1;
    let vertexCount = firstNew;
    for (let index = 0; index < indices.length; index++) {
      const hash = hashes[index];
      const x = points[index * 3];
      const y = points[index * 3 + 1];
      const z = points[index * 3 + 2];
      let slot = hash & mask;
      let vertex = vertexCount;
      for (let entry = table[slot]; entry !== 0; entry = table[slot]) {
        const at = ((entry & mask) - 1) * 3;
        const mayMatch = ((entry ^ hash) & ~mask) === 0;
        if (mayMatch && data[at] === x && data[at + 1] === y && data[at + 2] === z) {
          vertex = (entry & mask) - 1;
          break;
        }
        slot = (slot + 1) & mask;
      }
      indices[index] = vertex;
      if (vertex < vertexCount) continue;
      data[vertex * 3] = x;
      data[vertex * 3 + 1] = y;
      data[vertex * 3 + 2] = z;
      vertexCount++;
      if (canBeFound(x, y, z)) table[slot] = (hash & ~mask) | vertexCount;
    }
    return vertexCount;
  }

  /** Keeps a third of the slots free with this many vertices. */
  #fitTable(vertexCount: number): void {
    if (1.5 * vertexCount <= this.#table.length) return;
    const table = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * vertexCount)));
    const mask = table.length - 1;
    const {data, length} = this.#positions;
    const hashes = new Int32Array(length / 3);
    hashPoints(data, hashes.length, hashes);
    for (let vertex = 0; vertex < hashes.length; vertex++) {
      if (!canBeFound(data[vertex * 3], data[vertex * 3 + 1], data[vertex * 3 + 2])) continue;
      let slot = hashes[vertex] & mask;
      while (table[slot] !== 0) slot = (slot + 1) & mask;
      table[slot] = (hashes[vertex] & ~mask) | (vertex + 1);
    }
    this.#table = table;
  }
}

/** NaN equals nothing, so its entries would only make one ever longer run. */
function canBeFound(x: number, y: number, z: number): boolean {
  return !(Number.isNaN(x) || Number.isNaN(y) || Number.isNaN(z));
}
