// A level's error at rest says nothing of other poses: a flat sheet simplifies to two triangles with
// no error, until it waves. So each vertex that a group loses is paired with the triangle that takes
// its place, and the GPU measures how far the two have drifted apart.

/** A probe is a lost vertex, then the three vertices of that triangle. */
export const PROBE_WORDS = 4;

/** Triangles are searched in runs of this many, which lie together as clusters are ordered. */
const RUN = 12;

/** Barycentric weights of the last point that `distanceToTriangle` found. */
const weights = new Float64Array(3);

/** Squared. Exact where the point lies over the triangle, and otherwise a little long. */
function distanceToTriangle(
  points: Float64Array,
  vertex: number,
  triangles: Uint32Array,
  triangle: number
): number {
  const a = triangles[triangle * 3] * 3;
  const b = triangles[triangle * 3 + 1] * 3;
  const c = triangles[triangle * 3 + 2] * 3;
  let uu = 0;
  let uv = 0;
  let vv = 0;
  let pu = 0;
  let pv = 0;
  for (let axis = 0; axis < 3; axis++) {
    const u = points[b + axis] - points[a + axis];
    const v = points[c + axis] - points[a + axis];
    const p = points[vertex * 3 + axis] - points[a + axis];
    uu += u * u;
    uv += u * v;
    vv += v * v;
    pu += p * u;
    pv += p * v;
  }
  const second = pu * vv - pv * uv;
  const third = pv * uu - pu * uv;
  const first = Math.max(uu * vv - uv * uv - second - third, 0);
  const total = first + Math.max(second, 0) + Math.max(third, 0);
  weights[1] = total > 0 ? Math.max(second, 0) / total : 0;
  weights[2] = total > 0 ? Math.max(third, 0) / total : 0;
  weights[0] = 1 - weights[1] - weights[2];
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const on =
      weights[0] * points[a + axis] + weights[1] * points[b + axis] + weights[2] * points[c + axis];
    squared += (points[vertex * 3 + axis] - on) ** 2;
  }
  return squared;
}

/** The least and greatest corners of the box around each `count` triangles. */
function boxesOf(points: Float64Array, triangles: Uint32Array, count: number): Float64Array {
  const boxes = new Float64Array(Math.ceil(triangles.length / 3 / count) * 6);
  for (let box = 0, first = 0; first < triangles.length; box += 6, first += count * 3) {
    const end = Math.min(first + count * 3, triangles.length);
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity;
      let max = -Infinity;
      for (let corner = first; corner < end; corner++) {
        const value = points[triangles[corner] * 3 + axis];
        if (value < min) min = value;
        if (value > max) max = value;
      }
      boxes[box + axis] = min;
      boxes[box + axis + 3] = max;
    }
  }
  return boxes;
}

function isBoxWithin(
  boxes: Float64Array,
  box: number,
  points: Float64Array,
  vertex: number,
  squared: number
): boolean {
  let left = squared;
  for (let axis = 0; axis < 3 && left > 0; axis++) {
    const value = points[vertex * 3 + axis];
    const below = boxes[box * 6 + axis] - value;
    const above = value - boxes[box * 6 + axis + 3];
    if (below > 0) left -= below * below;
    else if (above > 0) left -= above * above;
  }
  return left > 0;
}

/** Gives the triangle nearest to a vertex. Each answer is the next one's first guess. */
function nearestTriangles(
  points: Float64Array,
  triangles: Uint32Array
): (vertex: number) => number {
  const runs = boxesOf(points, triangles, RUN);
  const boxes = boxesOf(points, triangles, 1);
  const count = triangles.length / 3;
  let nearest = 0;
  return vertex => {
    let least = distanceToTriangle(points, vertex, triangles, nearest);
    for (let run = 0; run * RUN < count; run++) {
      if (!isBoxWithin(runs, run, points, vertex, least)) continue;
      for (let triangle = run * RUN; triangle < Math.min((run + 1) * RUN, count); triangle++) {
        if (!isBoxWithin(boxes, triangle, points, vertex, least)) continue;
        const squared = distanceToTriangle(points, vertex, triangles, triangle);
        if (squared >= least) continue;
        least = squared;
        nearest = triangle;
      }
    }
    return nearest;
  };
}

/**
 * Appends a probe for each lost vertex. Returns their reach: the farthest that any lies, on average,
 * from the vertices whose values replace its own.
 */
export function addProbes(
  probes: number[],
  points: Float64Array,
  lost: readonly number[],
  triangles: Uint32Array
): number {
  const nearestTo = nearestTriangles(points, triangles);
  let reach = 0;
  for (const vertex of lost) {
    const triangle = nearestTo(vertex);
    distanceToTriangle(points, vertex, triangles, triangle);
    probes.push(vertex);
    let mean = 0;
    for (let corner = 0; corner < 3; corner++) {
      const other = triangles[triangle * 3 + corner];
      probes.push(other);
      let squared = 0;
      for (let axis = 0; axis < 3; axis++)
        squared += (points[other * 3 + axis] - points[vertex * 3 + axis]) ** 2;
      mean += weights[corner] * Math.sqrt(squared);
    }
    reach = Math.max(reach, mean);
  }
  return reach;
}
