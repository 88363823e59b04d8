import {NumberList} from './number-list.ts';

const FIRST_SLOT_COUNT = 64;

const point = new Float64Array(3);
const words = new Int32Array(point.buffer);

export function hashPosition(x: number, y: number, z: number): number {
  // Adding 0 makes -0 hash as 0 does.
  point[0] = x + 0;
  point[1] = y + 0;
  point[2] = z + 0;
  let hash = 1;
  for (let word = 0; word < 6; word++) {
    hash = Math.imul(hash ^ words[word], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** Makes a vertex of each distinct position, in the order in which they first come. */
export class Welder<Positions extends Float32Array | Float64Array> {
  readonly positions: NumberList<Positions>;
  /** A slot is a vertex counted from 1, and then its hash, so that a miss reads nothing else. */
  #table = new Int32Array(2 * FIRST_SLOT_COUNT);

  constructor(Type: new (length: number) => Positions) {
    this.positions = new NumberList(Type);
  }

  vertexAt(x: number, y: number, z: number): number {
    const hash = hashPosition(x, y, z);
    const table = this.#table;
    const {data} = this.positions;
    const mask = table.length - 1;
    let slot = (hash << 1) & mask;
    for (; table[slot] !== 0; slot = (slot + 2) & mask) {
      if (table[slot + 1] !== hash) continue;
      const vertex = table[slot] - 1;
      const at = vertex * 3;
      if (data[at] === x && data[at + 1] === y && data[at + 2] === z) return vertex;
    }
    const vertex = this.#append(x, y, z);
    // Nothing could find it again.
    if (Number.isNaN(x) || Number.isNaN(y) || Number.isNaN(z)) return vertex;
    table[slot] = vertex + 1;
    table[slot + 1] = hash;
    if (3 * vertex > table.length) this.#enlarge();
    return vertex;
  }

  #append(x: number, y: number, z: number): number {
    const at = this.positions.extend(3);
    const {data} = this.positions;
    data[at] = x;
    data[at + 1] = y;
    data[at + 2] = z;
    return at / 3;
  }

  #enlarge(): void {
    const table = this.#table;
    const larger = new Int32Array(table.length * 2);
    const mask = larger.length - 1;
    for (let from = 0; from < table.length; from += 2) {
      if (table[from] === 0) continue;
      let slot = (table[from + 1] << 1) & mask;
      while (larger[slot] !== 0) slot = (slot + 2) & mask;
      larger[slot] = table[from];
      larger[slot + 1] = table[from + 1];
    }
    this.#table = larger;
  }
}
