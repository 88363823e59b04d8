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

/** Projects positions on an axis, and widens `range` to hold them. */
function projectInto(
  positions: Float32Array,
  axis: Direction,
  target: Float32Array,
  range: Float32Array
): void {
  const x = axis[0];
  const y = axis[1];
  const z = axis[2];
  for (let vertex = 0; vertex < target.length; vertex++) {
    target[vertex] =
      positions[vertex * 3] * x + positions[vertex * 3 + 1] * y + positions[vertex * 3 + 2] * z;
    if (target[vertex] < range[0]) range[0] = target[vertex];
    if (target[vertex] > range[1]) range[1] = target[vertex];
  }
}

function rescale(values: Float32Array, min: number, scale: number): void {
  for (let at = 0; at < values.length; at++) values[at] = (values[at] - min) * scale;
}

/** Projects positions on an axis, stretched to fill the bitmap. Returns the size of a pixel. */
function project(
  positions: Float32Array,
  axis: Direction,
  {coordinates, beyond}: Projection
): number {
  // Each loop has a function of its own: V8 kept discarding the code of one that had both.
  const range = Float32Array.of(Infinity, -Infinity);
  projectInto(positions, axis, coordinates, range);
  const pixel = (range[1] - range[0]) / RESOLUTION;
  rescale(coordinates, range[0], 1 / (pixel || 1));
  markBeyond(coordinates, beyond);
  return pixel;
}

/** Flips the pixels from an edge's crossing to the end of each row that it crosses. */
function flipRightOf(rows: Int32Array, x0: number, y0: number, x1: number, y1: number): void {
  const end = (Math.max(y0, y1) + 0.5) | 0;
  const slope = (x1 - x0) / (y1 - y0);
  for (let row = (Math.min(y0, y1) + 0.5) | 0; row < end; row++) {
    const x = (x0 + slope * (row + 0.5 - y0) + 0.5) | 0;
    if (x < RESOLUTION) rows[row] ^= -1 << x;
  }
}

const triangleRows = new Int32Array(RESOLUTION);

/** For each coordinate, a bit for each row or column whose centre lies beyond it. */
function markBeyond(coordinates: Float32Array, masks: Int32Array): void {
  for (let at = 0; at < masks.length; at++) {
    const first = (coordinates[at] + 0.5) | 0;
    masks[at] = first < RESOLUTION ? -1 << first : 0;
  }
}

/** The rows or columns whose centres lie between a triangle's corners. */
function spanOf(beyond: Int32Array, a: number, b: number, c: number): number {
  return (beyond[a] ^ beyond[b]) | (beyond[a] ^ beyond[c]);
}

/** A mesh's vertices along one axis of the bitmap. */
interface Projection {
  coordinates: Float32Array;
  beyond: Int32Array;
}

/**
 * Lists the first corners of the triangles whose boxes hold a pixel's centre. Most lie between
 * the centres, but which cannot be predicted, so nothing branches on it.
 */
function listCandidates(
  {beyond: columnsBeyond}: Projection,
  {beyond: rowsBeyond}: Projection,
  indices: Uint32Array,
  list: Uint32Array
): Uint32Array {
  let count = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at];
    const b = indices[at + 1];
    const c = indices[at + 2];
    list[count] = at;
    count += +(spanOf(columnsBeyond, a, b, c) !== 0) & +(spanOf(rowsBeyond, a, b, c) !== 0);
  }
  return list.subarray(0, count);
}

function fillTriangles(
  rows: Int32Array,
  across: Projection,
  down: Projection,
  indices: Uint32Array,
  candidates: Uint32Array
) {
  const {coordinates: xs, beyond: columnsBeyond} = across;
  const {coordinates: ys, beyond: rowsBeyond} = down;
  for (let at = 0; at < candidates.length; at++) {
    const a = indices[candidates[at]];
    const b = indices[candidates[at] + 1];
    const c = indices[candidates[at] + 2];
    const rowSpan = spanOf(rowsBeyond, a, b, c);
    const first = 31 - Math.clz32(rowSpan & -rowSpan);
    const end = 32 - Math.clz32(rowSpan);
    // Most of these lie over pixels that are covered already.
    let covered = rows[first] & rows[end - 1];
    for (let row = first + 1; row < end - 1; row++) covered &= rows[row];
    if ((spanOf(columnsBeyond, a, b, c) & ~covered) === 0) continue;
    flipRightOf(triangleRows, xs[a], ys[a], xs[b], ys[b]);
    flipRightOf(triangleRows, xs[b], ys[b], xs[c], ys[c]);
    flipRightOf(triangleRows, xs[c], ys[c], xs[a], ys[a]);
    for (let row = first; row < end; row++) {
      rows[row] |= triangleRows[row];
      triangleRows[row] = 0;
    }
  }
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The area that a mesh covers from each viewpoint. */
export function silhouetteAreas(
  positions: Float32Array,
  indices: Uint32Array,
  viewpoints: readonly Viewpoint[]
): number[] {
  const [xs, ys] = [0, 1].map(() => ({
    coordinates: new Float32Array(positions.length / 3),
    beyond: new Int32Array(positions.length / 3)
  }));
  const rows = new Int32Array(RESOLUTION);
  const list = new Uint32Array(indices.length / 3);
  return viewpoints.map(({right, up}) => {
    const pixelArea = project(positions, right, xs) * project(positions, up, ys);
    fillTriangles(rows.fill(0), xs, ys, indices, listCandidates(xs, ys, indices, list));
    let covered = 0;
    for (let row = 0; row < RESOLUTION; row++) covered += countBits(rows[row]);
    return covered * pixelArea;
  });
}
