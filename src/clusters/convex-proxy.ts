// Eight points whose convex hull covers a given area from each side. A convex body seen along d
// covers half the sum of |n · d| over its faces (Cauchy), so the fit has an exact gradient.

import type {Viewpoint} from './silhouette.ts';
import {areaNormal} from './source-mesh.ts';

const POINT_COUNT = 8;

/** A snub disphenoid: its twelve faces all point different ways, so it looks alike from all sides. */
const START = [
  [0.54, 0, 0.84],
  [-0.54, 0, 0.84],
  [0, 0.54, -0.84],
  [0, -0.54, -0.84],
  [0.94, 0, -0.34],
  [-0.94, 0, -0.34],
  [0, 0.94, 0.34],
  [0, -0.94, 0.34]
];

/** The outward faces, found by trying every three points. Corners are offsets into `points`. */
function hullOf(points: Float64Array): number[] {
  const corners: number[] = [];
  const normal = new Float64Array(3);
  for (let a = 0; a < points.length; a += 3) {
    for (let b = a + 3; b < points.length; b += 3) {
      for (let c = b + 3; c < points.length; c += 3) {
        areaNormal(points, a, b, c, normal);
        let above = 0;
        for (let other = 0; other < points.length; other += 3) {
          if (other === a || other === b || other === c) continue;
          let height = 0;
          for (let axis = 0; axis < 3; axis++)
            height += normal[axis] * (points[other + axis] - points[a + axis]);
          if (height > 0) above++;
        }
        if (above === 0) corners.push(a, b, c);
        if (above === POINT_COUNT - 3) corners.push(a, c, b);
      }
    }
  }
  return corners;
}

/** The hull's area from each viewpoint, and how that changes with each coordinate. */
function measure(
  points: Float64Array,
  viewpoints: readonly Viewpoint[],
  areas: Float64Array,
  slopes: Float64Array
) {
  const corners = hullOf(points);
  const normal = new Float64Array(3);
  areas.fill(0);
  slopes.fill(0);
  for (let face = 0; face < corners.length; face += 3) {
    areaNormal(points, corners[face], corners[face + 1], corners[face + 2], normal);
    for (let view = 0; view < viewpoints.length; view++) {
      const {direction} = viewpoints[view];
      const facing = normal[0] * direction[0] + normal[1] * direction[1] + normal[2] * direction[2];
      if (facing <= 0) continue;
      areas[view] += facing / 2;
      for (let corner = 0; corner < 3; corner++) {
        const to = view * points.length + corners[face + corner];
        const next = corners[face + ((corner + 1) % 3)];
        const last = corners[face + ((corner + 2) % 3)];
        const x = (points[next] - points[last]) / 2;
        const y = (points[next + 1] - points[last + 1]) / 2;
        const z = (points[next + 2] - points[last + 2]) / 2;
        slopes[to] += y * direction[2] - z * direction[1];
        slopes[to + 1] += z * direction[0] - x * direction[2];
        slopes[to + 2] += x * direction[1] - y * direction[0];
      }
    }
  }
}

// The fit runs once a mesh, too seldom for V8 to compile it well, so its inner loops stand apart.

function sumRows(rows: Float64Array, factors: Float64Array, sum: Float64Array): void {
  sum.fill(0);
  for (let row = 0; row < factors.length; row++) {
    for (let at = 0; at < sum.length; at++) sum[at] += factors[row] * rows[row * sum.length + at];
  }
}

function dotRow(rows: Float64Array, row: number, vector: Float64Array): number {
  let dot = 0;
  for (let at = 0; at < vector.length; at++) dot += vector[at] * rows[row * vector.length + at];
  return dot;
}

/**
 * Fits by steepest descent on the weighted squares of the misses.
 *
 * @returns Points around the origin, and their hull's triangles.
 */
export function fitConvexProxy(
  wanted: readonly number[],
  weights: readonly number[],
  viewpoints: readonly Viewpoint[],
  steps: number
): {points: Float64Array; indices: Uint32Array} {
  // The start covers about two thirds of its sphere's disc.
  const radius = Math.sqrt(wanted.reduce((sum, area) => sum + area) / wanted.length / 2);
  const points = Float64Array.from(START.flat(), value => value * radius);
  const areas = new Float64Array(wanted.length);
  const slopes = new Float64Array(wanted.length * points.length);
  const pulls = new Float64Array(wanted.length);
  const descent = new Float64Array(points.length);
  for (let step = 0; step < steps; step++) {
    measure(points, viewpoints, areas, slopes);
    for (let view = 0; view < pulls.length; view++) {
      pulls[view] = (wanted[view] - areas[view]) * weights[view] ** 2;
    }
    sumRows(slopes, pulls, descent);
    let gain = 0;
    let curvature = 0;
    for (let view = 0; view < pulls.length; view++) {
      const change = dotRow(slopes, view, descent);
      gain += change * pulls[view];
      curvature += (change * weights[view]) ** 2;
    }
    if (curvature === 0) break;
    // Stopping short of the line's minimum keeps the descent from zigzagging.
    for (let at = 0; at < points.length; at++) points[at] += (0.8 * descent[at] * gain) / curvature;
  }
  return {points, indices: Uint32Array.from(hullOf(points), offset => offset / 3)};
}
