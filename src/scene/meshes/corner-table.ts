import {NumberList} from './number-list.ts';

/** Bounds the search at the hub of a large fan. A vertex made twice costs only memory. */
const MOST_CANDIDATES = 16;

/** Makes a vertex of each distinct pair of a position and a key, such as texture coordinates. */
export class CornerTable {
  /** The position of each vertex. */
  readonly positions = new NumberList(Uint32Array);
  /** The key of each vertex. */
  readonly keys = new NumberList(Uint32Array);
  /** Each position's vertices are a chain, newest first. Links count from 1, and 0 ends it. */
  readonly #newest = new NumberList(Uint32Array);
  readonly #older = new NumberList(Uint32Array);

  /** Every key must be as long as the first. */
  vertexOf(position: number, key: Uint32Array): number {
    const newest = this.#newest;
    if (position >= newest.length) newest.extend(position + 1 - newest.length);
    let link = newest.data[position];
    for (let tried = 0; link > 0 && tried < MOST_CANDIDATES; tried++) {
      if (this.#hasKey(link - 1, key)) return link - 1;
      link = this.#older.data[link - 1];
    }
    this.positions.push(position);
    for (let word = 0; word < key.length; word++) this.keys.push(key[word]);
    this.#older.push(newest.data[position]);
    newest.data[position] = this.positions.length;
    return this.positions.length - 1;
  }

  #hasKey(vertex: number, key: Uint32Array): boolean {
    const {data} = this.keys;
    for (let word = 0; word < key.length; word++) {
      if (data[vertex * key.length + word] !== key[word]) return false;
    }
    return true;
  }
}
