import type {ModelMesh} from '../model.ts';

/** Numbers vertices so that those at one position, as along a texture seam, get the same number. */
export function firstAtPosition(positions: ModelMesh['positions']): Uint32Array {
  const count = positions.length / 3;
  const slots = new Uint32Array(2 ** Math.ceil(Math.log2(count * 1.5 + 1)));
  const mask = slots.length - 1;
  const key = new Float64Array(3);
  const words = new Uint32Array(key.buffer);
  const isAtKey = (vertex: number) =>
    positions[vertex * 3] === key[0] &&
    positions[vertex * 3 + 1] === key[1] &&
    positions[vertex * 3 + 2] === key[2];

  return new Uint32Array(count).map((_, vertex) => {
    // Adding 0 makes -0 hash as 0 does.
    for (let axis = 0; axis < 3; axis++) key[axis] = positions[vertex * 3 + axis] + 0;
    if (!isAtKey(vertex)) return vertex;
    let hash = 0;
    for (let word = 0; word < words.length; word++) {
      hash = Math.imul(hash ^ words[word], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = hash & mask;
    while (slots[slot] > 0 && !isAtKey(slots[slot] - 1)) slot = (slot + 1) & mask;
    slots[slot] ||= vertex + 1;
    return slots[slot] - 1;
  });
}
