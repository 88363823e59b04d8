type Direction = readonly [number, number, number];

/** A way to look at a mesh: along `direction`, with two image axes. */
export interface Viewpoint {
  direction: Direction;
  right: Direction;
  up: Direction;
}

/** The side of the bitmap that silhouettes are measured on: one 32-bit word a row. */
const RESOLUTION = 32;

/** Views spread evenly over a hemisphere, on a Fibonacci spiral. The opposite ones see the same. */
export function spreadViewpoints(count: number): Viewpoint[] {
  return Array.from({length: count}, (_, index) => {
    const height = (index + 0.5) / count;
    const reach = Math.sqrt(1 - height * height);
    const angle = index * Math.PI * (3 - Math.sqrt(5));
    const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
    return {
      direction: [reach * cosine, height, reach * sine],
      right: [-sine, 0, cosine],
      up: [-height * cosine, reach, -height * sine]
    };
  });
}

/** Projects positions on an axis, stretched to fill the bitmap. Returns the size of a pixel. */
function project(positions: Float32Array, [x, y, z]: Direction, target: Float32Array): number {
  let min = Infinity;
  let max = -Infinity;
  for (let vertex = 0; vertex < target.length; vertex++) {
    const value =
      positions[vertex * 3] * x + positions[vertex * 3 + 1] * y + positions[vertex * 3 + 2] * z;
    target[vertex] = value;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  const pixel = (max - min) / RESOLUTION;
  for (let vertex = 0; vertex < target.length; vertex++) {
    target[vertex] = (target[vertex] - min) / (pixel || 1);
  }
  return pixel;
}

function fillTriangles(rows: Int32Array, xs: Float32Array, ys: Float32Array, indices: Uint32Array) {
  for (let at = 0; at < indices.length; at += 3) {
    const a = (ys[indices[at]] + 0.5) | 0;
    const b = (ys[indices[at + 1]] + 0.5) | 0;
    const c = (ys[indices[at + 2]] + 0.5) | 0;
    const lastRow = Math.max(a, b, c);
    for (let row = Math.min(a, b, c); row < lastRow; row++) {
      const y = row + 0.5;
      let left = RESOLUTION;
      let right = 0;
      for (let edge = 0; edge < 3; edge++) {
        const from = indices[at + edge];
        const to = indices[at + (edge === 2 ? 0 : edge + 1)];
        if (ys[from] < y === ys[to] < y) continue;
        const share = (y - ys[from]) / (ys[to] - ys[from]);
        const x = (xs[from] + (xs[to] - xs[from]) * share + 0.5) | 0;
        left = Math.min(left, x);
        right = Math.max(right, x);
      }
      if (left < right) rows[row] |= (-1 >>> (RESOLUTION - (right - left))) << left;
    }
  }
}

/** The area that a mesh covers from each viewpoint. */
export function silhouetteAreas(
  positions: Float32Array,
  indices: Uint32Array,
  viewpoints: readonly Viewpoint[]
): number[] {
  const xs = new Float32Array(positions.length / 3);
  const ys = new Float32Array(positions.length / 3);
  const rows = new Int32Array(RESOLUTION);
  return viewpoints.map(({right, up}) => {
    const pixelArea = project(positions, right, xs) * project(positions, up, ys);
    fillTriangles(rows.fill(0), xs, ys, indices);
    let covered = 0;
    for (let row of rows) {
      for (; row !== 0; row &= row - 1) covered++;
    }
    return covered * pixelArea;
  });
}
