import {setsThatMeet} from '../join/borders.ts';
import {concatenate} from '../join/concatenate.ts';
import type {Model, ModelMesh} from '../model.ts';
import {pick} from './vertices.ts';
import {Welder} from './weld.ts';

/** The mean of the faces around each position, weighted by area. */
function smoothNormals({positions: own, indices}: ModelMesh): Float32Array {
  const welder = new Welder(Float64Array, own.length / 3);
  for (let at = 0; at < own.length; at += 3) welder.add(own[at], own[at + 1], own[at + 2]);
  const {positions, indices: welded} = welder.finish();
  const normals = new Float32Array(positions.length);
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = welded[indices[corner]] * 3;
    const b = welded[indices[corner + 1]] * 3;
    const c = welded[indices[corner + 2]] * 3;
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
  for (let at = 0; at < normals.length; at += 3) {
    const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2);
    for (let axis = 0; axis < 3; axis++) normals[at + axis] /= length || 1;
  }
  return pick(normals, welded, 3);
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
    for (const {mesh, rig} of flat) {
      mesh.normals ??= smoothNormals(mesh);
      if (rig) rig.mesh.normals ??= smoothNormals(rig.mesh);
    }
  }
}
