type Table = Int32Array | Uint32Array;

export function hashOfRow(data: Table, start: number, columns: number): number {
  let hash = 0;
  for (let column = 0; column < columns; column++) {
    hash = Math.imul(hash ^ data[start + column], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** The length of an open-addressed hash table for this many entries: a power of two. */
export function slotCountFor(entries: number): number {
  return 2 ** Math.ceil(Math.log2(entries * 1.5 + 1));
}

/** A set of a table's rows, told apart by their first `columns` columns. */
class RowSet {
  readonly #data: Table;
  readonly #stride: number;
  readonly #columns: number;
  readonly #rowsPlusOne: Uint32Array;

  constructor(data: Table, stride: number, columns: number, capacity: number) {
    this.#data = data;
    this.#stride = stride;
    this.#columns = columns;
    this.#rowsPlusOne = new Uint32Array(slotCountFor(capacity));
  }

  /** Adds a row unless one equals it, and returns the one in the set. */
  add(row: number): number {
    const slot = this.#slotOf(this.#data, row * this.#stride);
    this.#rowsPlusOne[slot] ||= row + 1;
    return this.#rowsPlusOne[slot] - 1;
  }

  has(values: Table, start: number): boolean {
    return this.#rowsPlusOne[this.#slotOf(values, start)] > 0;
  }

  #slotOf(values: Table, start: number): number {
    const data = this.#data;
    const columns = this.#columns;
    const mask = this.#rowsPlusOne.length - 1;
    for (let slot = hashOfRow(values, start, columns) & mask; ; slot = (slot + 1) & mask) {
      if (this.#rowsPlusOne[slot] === 0) return slot;
      const other = (this.#rowsPlusOne[slot] - 1) * this.#stride;
      let column = 0;
      while (column < columns && data[other + column] === values[start + column]) column++;
      if (column === columns) return slot;
    }
  }
}

/**
 * Finds equal rows of a table, comparing their first `columns` columns.
 * Returns, for each row, the first row that equals it.
 */
export function weld(data: Table, stride: number, columns: number, count: number): Uint32Array {
  const seen = new RowSet(data, stride, columns, count);
  const firstEqual = new Uint32Array(count);
  for (let row = 0; row < count; row++) firstEqual[row] = seen.add(row);
  return firstEqual;
}

/** The rows of a table that begin with one of `keys`, which have `columns` numbers each. */
export function findRows(data: Table, stride: number, count: number, keys: Table, columns: number) {
  const wanted = new RowSet(keys, columns, columns, keys.length);
  for (let key = 0; key < keys.length / columns; key++) wanted.add(key);
  const rows: number[] = [];
  for (let row = 0; row < count; row++) if (wanted.has(data, row * stride)) rows.push(row);
  return rows;
}
