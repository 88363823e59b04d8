import type {ModelMesh} from '../model.ts';

type Positions = ModelMesh['positions'];

const FIRST_SLOT_COUNT = 64;

/** The same for a position in floats as in doubles. */
export function hashPositions(positions: Positions): Int32Array {
  const point = new Float64Array(3);
  const words = new Int32Array(point.buffer);
  const hashes = new Int32Array(positions.length / 3);
  for (let vertex = 0; vertex < hashes.length; vertex++) {
    // Adding 0 makes -0 hash as 0 does.
    for (let axis = 0; axis < 3; axis++) point[axis] = positions[vertex * 3 + axis] + 0;
    let hash = 1;
    for (let word = 0; word < 6; word++) {
      hash = Math.imul(hash ^ words[word], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    hashes[vertex] = hash;
  }
  return hashes;
}

function areAtOnePlace(positions: Positions, one: number, other: number): boolean {
  return (
    positions[one * 3] === positions[other * 3] &&
    positions[one * 3 + 1] === positions[other * 3 + 1] &&
    positions[one * 3 + 2] === positions[other * 3 + 2]
  );
}

/** A slot is a vertex counted from 1, and then its hash, so that a miss reads nothing else. */
function enlarged(table: Int32Array): Int32Array {
  const larger = new Int32Array(table.length * 4);
  const mask = larger.length - 1;
  for (let from = 0; from < table.length; from += 2) {
    if (table[from] === 0) continue;
    let slot = (table[from + 1] << 1) & mask;
    while (larger[slot] !== 0) slot = (slot + 2) & mask;
    larger[slot] = table[from];
    larger[slot + 1] = table[from + 1];
  }
  return larger;
}

/** Numbers vertices so that those at one position, as along a texture seam, get the same number. */
export function firstAtPosition(positions: Positions): Uint32Array {
  // Each hash gives way to its vertex's number.
  const numbers = hashPositions(positions);
  // It grows with the distinct positions, which in STL are a sixth, so more of it stays in cache.
  let table: Int32Array = new Int32Array(2 * FIRST_SLOT_COUNT);
  let distinctCount = 0;
  for (let vertex = 0; vertex < numbers.length; vertex++) {
    const hash = numbers[vertex];
    numbers[vertex] = vertex;
    // NaN is nowhere.
    if (!areAtOnePlace(positions, vertex, vertex)) continue;
    const mask = table.length - 1;
    let slot = (hash << 1) & mask;
    while (table[slot] !== 0) {
      if (table[slot + 1] === hash && areAtOnePlace(positions, table[slot] - 1, vertex)) break;
      slot = (slot + 2) & mask;
    }
    if (table[slot] !== 0) {
      numbers[vertex] = table[slot] - 1;
      continue;
    }
    table[slot] = vertex + 1;
    table[slot + 1] = hash;
    if (3 * ++distinctCount > table.length) table = enlarged(table);
  }
  return new Uint32Array(numbers.buffer);
}
