import earcut from 'earcut';

/** Ear clipping can take time that grows with the square of this. */
const MOST_CORNERS = 1 << 16;

const TRIANGLE = [0, 1, 2];
const ACROSS_FIRST_DIAGONAL = [0, 1, 2, 0, 2, 3];
const ACROSS_SECOND_DIAGONAL = [1, 2, 3, 1, 3, 0];

/** The outline being split, as x and y of each corner. It is kept to spare an allocation a face. */
const outline: number[] = [];
const normal = new Float64Array(3);

/** Projects along the axis nearest to Newell's normal, so that the outline winds anticlockwise. */
function project(positions: ArrayLike<number>, polygon: ArrayLike<number>, count: number): void {
  const origin = polygon[0] * 3;
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    normal[axis] = 0;
    for (let corner = 2; corner < count; corner++) {
      const a = polygon[corner - 1] * 3;
      const b = polygon[corner] * 3;
      normal[axis] +=
        (positions[a + u] - positions[origin + u]) * (positions[b + v] - positions[origin + v]) -
        (positions[a + v] - positions[origin + v]) * (positions[b + u] - positions[origin + u]);
    }
  }
  let along = Math.abs(normal[0]) > Math.abs(normal[1]) ? 0 : 1;
  if (Math.abs(normal[2]) > Math.abs(normal[along])) along = 2;
  const x = (along + (normal[along] < 0 ? 2 : 1)) % 3;
  const y = 3 - along - x;
  outline.length = count * 2;
  for (let corner = 0; corner < count; corner++) {
    outline[corner * 2] = positions[polygon[corner] * 3 + x] - positions[origin + x];
    outline[corner * 2 + 1] = positions[polygon[corner] * 3 + y] - positions[origin + y];
  }
}

function isClockwise(a: number, b: number, c: number): boolean {
  return (
    (outline[b * 2] - outline[a * 2]) * (outline[c * 2 + 1] - outline[a * 2 + 1]) <
    (outline[b * 2 + 1] - outline[a * 2 + 1]) * (outline[c * 2] - outline[a * 2])
  );
}

/**
 * Splits the polygon over the first `count` vertices of `polygon`, which may be concave, into
 * triangles that wind as it does. They are given as corners of the polygon, from 0 to `count` - 1.
 */
export function triangulate(
  positions: ArrayLike<number>,
  polygon: ArrayLike<number>,
  count: number
): readonly number[] {
  if (count <= 3) return count === 3 ? TRIANGLE : [];
  if (count > MOST_CORNERS) {
    throw new Error(`a face has ${count} corners, and the limit is ${MOST_CORNERS}`);
  }
  project(positions, polygon, count);
  if (count === 4) {
    const folds = isClockwise(0, 1, 2) || isClockwise(0, 2, 3);
    return folds ? ACROSS_SECOND_DIAGONAL : ACROSS_FIRST_DIAGONAL;
  }
  return outline.every(Number.isFinite) ? earcut(outline) : [];
}
