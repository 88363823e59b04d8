import {Vector3} from '@math.gl/core';
import type {ANARIDevice, ANARIGeometry} from 'lumanari';
import type {SourceMesh} from 'lumanari/clusters';
import type {Point} from './field.ts';

export function newMeshGeometry(anari: ANARIDevice, mesh: SourceMesh): ANARIGeometry {
  return anari.newGeometry('triangle', {
    'vertex.position': mesh.positions,
    'vertex.normal': mesh.normals,
    'vertex.attribute0': mesh.uv0,
    'primitive.index': mesh.indices
  });
}

/** Scales a mesh to a largest extent of 1, and stands it on the origin. */
export function standOnOrigin({positions, indices}: SourceMesh): SourceMesh {
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (const [index, value] of positions.entries()) {
    min[index % 3] = Math.min(min[index % 3], value);
    max[index % 3] = Math.max(max[index % 3], value);
  }
  const extent = Math.max(...max.map((value, axis) => value - min[axis]));
  const foot = [(min[0] + max[0]) / 2, min[1], (min[2] + max[2]) / 2];
  return {
    positions: Float32Array.from(positions, (value, index) => (value - foot[index % 3]) / extent),
    indices
  };
}

/** Samples a surface over the unit square, in `columns` by `rows` quads. It faces along u × v. */
export function parametricMesh(
  columns: number,
  rows: number,
  pointAt: (u: number, v: number) => Point
): SourceMesh {
  const positions = new Float32Array((columns + 1) * (rows + 1) * 3);
  const indices = new Uint32Array(columns * rows * 6);
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const here = row * (columns + 1) + column;
      positions.set(pointAt(column / columns, row / rows), here * 3);
      if (row === rows || column === columns) continue;
      const above = here + columns + 1;
      indices.set(
        [here, here + 1, above + 1, here, above + 1, above],
        (row * columns + column) * 6
      );
    }
  }
  return {positions, indices};
}

/** Gives each vertex the mean normal of the triangles around it, weighted by their area. */
export function withSmoothNormals(mesh: SourceMesh): SourceMesh {
  const {positions, indices} = mesh;
  const normals = new Float32Array(positions.length);
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  for (let first = 0; first < indices.length; first += 3) {
    const corners = indices.subarray(first, first + 3);
    a.fromArray(positions, corners[0] * 3);
    b.fromArray(positions, corners[1] * 3).subtract(a);
    c.fromArray(positions, corners[2] * 3).subtract(a);
    b.cross(c);
    for (const vertex of corners) {
      a.fromArray(normals, vertex * 3)
        .add(b)
        .toArray(normals, vertex * 3);
    }
  }
  for (let at = 0; at < normals.length; at += 3) {
    a.fromArray(normals, at).normalize().toArray(normals, at);
  }
  return {...mesh, normals};
}
