import {setsThatMeet} from '../join/borders.ts';
import {concatenate} from '../join/concatenate.ts';
import type {Model, ModelMesh} from '../model.ts';

/** Numbers vertices so that those at one position, as along a texture seam, get the same number. */
function firstAtPosition(positions: ModelMesh['positions']): Uint32Array {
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

/** The mean of the faces around each position, weighted by area. */
function smoothNormals({positions, indices}: ModelMesh): Float32Array {
  const first = firstAtPosition(positions);
  const normals = new Float32Array(positions.length);
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = first[indices[corner]] * 3;
    const b = first[indices[corner + 1]] * 3;
    const c = first[indices[corner + 2]] * 3;
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const area =
        (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
        (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
      if (!Number.isFinite(area)) continue;
      normals[a + axis] += area;
      normals[b + axis] += area;
      normals[c + axis] += area;
    }
  }
  for (let vertex = 0; vertex < first.length; vertex++) {
    const from = first[vertex] * 3;
    const length = Math.sqrt(normals[from] ** 2 + normals[from + 1] ** 2 + normals[from + 2] ** 2);
    for (let axis = 0; axis < 3; axis++) {
      normals[vertex * 3 + axis] = normals[from + axis] / (length || 1);
    }
  }
  return normals;
}

/** As one, so that no crease shows between the pieces of a scan. */
function smoothTogether(meshes: ModelMesh[]): void {
  const normals = smoothNormals(
    concatenate(meshes.map(({positions, indices}) => ({mesh: {positions, indices}})))
  );
  let end = 0;
  for (const mesh of meshes) {
    end += mesh.positions.length;
    mesh.normals = normals.subarray(end - mesh.positions.length, end);
  }
}

export function addSmoothNormals({parts}: Model): void {
  for (const {surfaces} of parts) {
    const flat = surfaces.filter(({mesh}) => !mesh.normals);
    for (const pieces of flat.length > 1 ? setsThatMeet(flat, () => true) : []) {
      smoothTogether(pieces.map(({mesh}) => mesh));
    }
    for (const {mesh} of flat) mesh.normals ??= smoothNormals(mesh);
  }
}
