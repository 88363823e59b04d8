/**
 * Finds equal rows of a table, comparing their first `columns` columns.
 * Returns, for each row, the first row that equals it.
 */
export function weld(
  data: Int32Array | Uint32Array,
  stride: number,
  columns: number,
  count: number
): Uint32Array {
  const mask = 2 ** Math.ceil(Math.log2(count * 1.5 + 1)) - 1;
  const rowsPlusOne = new Uint32Array(mask + 1);
  const firstEqual = new Uint32Array(count);
  for (let row = 0; row < count; row++) {
    let hash = 0;
    for (let column = 0; column < columns; column++) {
      hash = Math.imul(hash ^ data[row * stride + column], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      if (rowsPlusOne[slot] === 0) rowsPlusOne[slot] = row + 1;
      const other = rowsPlusOne[slot] - 1;
      let column = 0;
      while (column < columns && data[other * stride + column] === data[row * stride + column]) {
        column++;
      }
      if (column < columns) continue;
      firstEqual[row] = other;
      break;
    }
  }
  return firstEqual;
}
