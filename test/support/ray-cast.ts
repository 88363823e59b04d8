// The independent answer: every pixel's ray against the source triangles, in double precision.

import {Matrix4, Vector3} from '@math.gl/core';
import {cross, dot, subtract} from './numbers.ts';

const NO_ID = 0xffffffff;

/** Maps between the camera's own space, which looks along +z with y up, and pixels. */
function lensOf({position, direction, up = [0, 1, 0], fovy = Math.PI / 3, height}, size) {
  const forward = new Vector3(direction).normalize();
  const right = new Vector3(cross(forward, up)).normalize();
  const axes = [right, cross(right, forward), forward];
  const perPixel = (height ?? 2 * Math.tan(fovy / 2)) / size[1];
  return {
    toCamera: point => axes.map(axis => dot(axis, subtract(point, position))),
    toPixel: ([x, y, z]) => [
      size[0] / 2 + x / perPixel / (height ? 1 : z),
      size[1] / 2 - y / perPixel / (height ? 1 : z)
    ],
    rayOf(column, row) {
      const [x, y] = [
        (column + 0.5 - size[0] / 2) * perPixel,
        (size[1] / 2 - row - 0.5) * perPixel
      ];
      return height
        ? [
            [x, y, 0],
            [0, 0, 1]
          ]
        : [[0, 0, 0], new Vector3(x, y, 1).normalize()];
    }
  };
}

/** Möller and Trumbore, 1997. Returns the distance, or NaN, and whether the front was hit. */
export function intersect([origin, direction], [a, b, c]) {
  const [edge1, edge2, toOrigin] = [subtract(b, a), subtract(c, a), subtract(origin, a)];
  const [p, q] = [cross(direction, edge2), cross(toOrigin, edge1)];
  const determinant = dot(edge1, p);
  const [u, v] = [dot(toOrigin, p) / determinant, dot(direction, q) / determinant];
  // The camera's space is left-handed, which turns the usual sign around.
  return [u >= 0 && v >= 0 && u + v <= 1 ? dot(edge2, q) / determinant : NaN, determinant < 0];
}

function pixelRange(lens, corners, size, axis) {
  if (corners.some(corner => corner[2] <= 0)) return [0, size[axis] - 1];
  const places = corners.map(corner => lens.toPixel(corner)[axis]);
  return [
    Math.max(Math.floor(Math.min(...places)), 0),
    Math.min(Math.floor(Math.max(...places)), size[axis] - 1)
  ];
}

/** Depth and ids of the objects that `worldOf` takes. */
export function castRays(objects, camera, size) {
  const lens = lensOf(camera, size);
  const {near = 0, far = Infinity} = camera;
  const depth = new Float64Array(size[0] * size[1]).fill(Infinity);
  const primitiveId = new Uint32Array(depth.length).fill(NO_ID);
  const instanceId = primitiveId.slice();
  const placements = objects.flatMap(object =>
    object.transforms.map(transform => ({...object, transform}))
  );

  for (const [placement, {mesh, transform, material}] of placements.entries()) {
    const matrix = new Matrix4(transform);
    const isMirrored = matrix.determinant() < 0;
    const vertices = Array.from({length: mesh.positions.length / 3}, (_, vertex) =>
      lens.toCamera(
        matrix.transformAsPoint([...mesh.positions.subarray(vertex * 3, vertex * 3 + 3)])
      )
    );
    for (let triangle = 0; triangle < mesh.indices.length / 3; triangle++) {
      const corners = [0, 1, 2].map(corner => vertices[mesh.indices[triangle * 3 + corner]]);
      if (corners.every(corner => corner[2] <= 0)) continue;
      const [[left, right], [top, bottom]] = [0, 1].map(axis =>
        pixelRange(lens, corners, size, axis)
      );
      for (let row = top; row <= bottom; row++) {
        for (let column = left; column <= right; column++) {
          const ray = lens.rayOf(column, row);
          const [distance, isFront] = intersect(ray, corners);
          const along = distance * ray[1][2];
          const pixel = row * size[0] + column;
          if (!(along > near && along < far && distance < depth[pixel])) continue;
          if (material?.doubleSided === false && isFront === isMirrored) continue;
          depth[pixel] = distance;
          primitiveId[pixel] = triangle;
          instanceId[pixel] = placement;
        }
      }
    }
  }
  return {depth, primitiveId, instanceId};
}
