/** The least corner, then the greatest. */
export type Box = [number, number, number, number, number, number];

/** The centre, then the radius. */
export type Sphere = readonly [number, number, number, number];

/** Lets a sphere enclose others, and an error exceed others, after a GPU's rounding too. */
export const ROUNDING_MARGIN = 1 + 2 ** -12;

export function emptyBox(): Box {
  return [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
}

export function unionOfBoxes(boxes: readonly ArrayLike<number>[]): Box {
  const union = emptyBox();
  for (const box of boxes) {
    for (let axis = 0; axis < 3; axis++) {
      union[axis] = Math.min(union[axis], box[axis]);
      union[axis + 3] = Math.max(union[axis + 3], box[axis + 3]);
    }
  }
  return union;
}

/** The box around some rows of a table whose first three columns are positions. */
export function boxOfRows(data: Int32Array, stride: number, rows: Uint32Array): Box {
  const box = emptyBox();
  for (let axis = 0; axis < 3; axis++) {
    let min = data[rows[0] * stride + axis];
    let max = min;
    for (let index = 1; index < rows.length; index++) {
      const value = data[rows[index] * stride + axis];
      if (value < min) min = value;
      if (value > max) max = value;
    }
    box[axis] = min;
    box[axis + 3] = max;
  }
  return box;
}

export function sphereOfBox([x0, y0, z0, x1, y1, z1]: Box): Sphere {
  const radius = Math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2 + (z1 - z0) ** 2) / 2;
  return [(x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2, radius];
}

/** A sphere around spheres that still holds them once it is stored in single precision. */
export function enclosingSphere(spheres: readonly Sphere[]): Sphere {
  const reach = unionOfBoxes(
    spheres.map(([x, y, z, r]) => [x - r, y - r, z - r, x + r, y + r, z + r])
  );
  const [x, y, z] = sphereOfBox(reach).map(Math.fround);
  let radius = 0;
  for (const sphere of spheres) {
    const distance = Math.sqrt((sphere[0] - x) ** 2 + (sphere[1] - y) ** 2 + (sphere[2] - z) ** 2);
    radius = Math.max(radius, distance + sphere[3]);
  }
  return [x, y, z, Math.fround(radius * ROUNDING_MARGIN)];
}
