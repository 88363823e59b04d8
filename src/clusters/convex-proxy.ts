// Eight points whose convex hull covers a given area from each side. A convex body seen along d
// covers half the sum of |n · d| over its faces (Cauchy), so the fit has an exact gradient.

import type {Viewpoint} from './silhouette.ts';
import {areaNormal, writeCross} from './source-mesh.ts';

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

const normal = new Float64Array(3);
const pull = new Float64Array(3);
const product = new Float64Array(3);

/** The outward faces, found by trying every three points. Corners are offsets into `points`. */
function hullOf(points: Float64Array): number[] {
  const corners: number[] = [];
  for (let a = 0; a < points.length; a += 3) {
    for (let b = a + 3; b < points.length; b += 3) {
      for (let c = b + 3; c < points.length; c += 3) {
        areaNormal(points, a, b, c, normal);
        let above = 0;
        for (let other = 0; other < points.length; other += 3) {
          if (other === a || other === b || other === c) continue;
          const height =
            normal[0] * (points[other] - points[a]) +
            normal[1] * (points[other + 1] - points[a + 1]) +
            normal[2] * (points[other + 2] - points[a + 2]);
          above += +(height > 0);
        }
        if (above === 0) corners.push(a, b, c);
        if (above === POINT_COUNT - 3) corners.push(a, c, b);
      }
    }
  }
  return corners;
}

// The fit runs once a mesh, too seldom for V8 to compile it well, so its inner loops stand apart.
// A face's `facings` are 1 for the views that see it, and 0 for the others.

/** Adds to each view's area what it sees of the face whose `areaNormal` is in `normal`, and notes which do. */
function addFace(areas: Float64Array, directions: Float64Array, facings: Uint8Array): void {
  const x = normal[0] / 2;
  const y = normal[1] / 2;
  const z = normal[2] / 2;
  for (let view = 0, at = 0; view < areas.length; view++, at += 3) {
    const area = x * directions[at] + y * directions[at + 1] + z * directions[at + 2];
    facings[view] = +(area > 0);
    areas[view] += (area + Math.abs(area)) / 2;
  }
}

/** Adds how each view's area changes when a face's `areaNormal` changes by `normal`. */
function addChange(changes: Float64Array, directions: Float64Array, facings: Uint8Array): void {
  const x = normal[0] / 2;
  const y = normal[1] / 2;
  const z = normal[2] / 2;
  for (let view = 0, at = 0; view < changes.length; view++, at += 3) {
    changes[view] +=
      facings[view] * (x * directions[at] + y * directions[at + 1] + z * directions[at + 2]);
  }
}

/** Sets `pull` to the way in which the views that see a face want its `areaNormal` to grow. */
function sumPulls(directions: Float64Array, facings: Uint8Array, pulls: Float64Array): void {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let view = 0; view < pulls.length; view++) {
    const share = (facings[view] * pulls[view]) / 2;
    x += share * directions[view * 3];
    y += share * directions[view * 3 + 1];
    z += share * directions[view * 3 + 2];
  }
  pull[0] = x;
  pull[1] = y;
  pull[2] = z;
}

/** Adds the edge from offset `last` to offset `next`, crossed with a vector at `from`, to `sum` at `to`. */
function addEdgeCross(
  points: Float64Array,
  next: number,
  last: number,
  vectors: Float64Array,
  from: number,
  sum: Float64Array,
  to: number
): void {
  const x = points[next] - points[last];
  const y = points[next + 1] - points[last + 1];
  const z = points[next + 2] - points[last + 2];
  writeCross(product, x, y, z, vectors[from], vectors[from + 1], vectors[from + 2]);
  for (let axis = 0; axis < 3; axis++) sum[to + axis] += product[axis];
}

/** What a hull covers from each view, and how that depends on its points. */
class HullAreas {
  readonly areas: Float64Array;
  readonly #points: Float64Array;
  readonly #directions: Float64Array;
  readonly #facings: Uint8Array[] = [];
  #corners: number[] = [];

  constructor(points: Float64Array, viewpoints: readonly Viewpoint[]) {
    this.areas = new Float64Array(viewpoints.length);
    this.#points = points;
    this.#directions = Float64Array.from(viewpoints.flatMap(({direction}) => direction));
  }

  /** Call it whenever the points have moved. */
  measure(): void {
    const corners = hullOf(this.#points);
    this.#corners = corners;
    this.areas.fill(0);
    for (let face = 0; face < corners.length / 3; face++) {
      const first = face * 3;
      areaNormal(this.#points, corners[first], corners[first + 1], corners[first + 2], normal);
      this.#facings[face] ??= new Uint8Array(this.areas.length);
      addFace(this.areas, this.#directions, this.#facings[face]);
    }
  }

  /** Writes the gradient of the sum of the areas, each times its pull. */
  findGradient(pulls: Float64Array, gradient: Float64Array): void {
    const corners = this.#corners;
    gradient.fill(0);
    for (let first = 0; first < corners.length; first += 3) {
      sumPulls(this.#directions, this.#facings[first / 3], pulls);
      for (let own = 0; own < 3; own++) {
        const next = corners[first + ((own + 1) % 3)];
        const last = corners[first + ((own + 2) % 3)];
        addEdgeCross(this.#points, next, last, pull, 0, gradient, corners[first + own]);
      }
    }
  }

  /** Writes how fast each area changes as the points move by `moves`. */
  findChanges(moves: Float64Array, changes: Float64Array): void {
    const corners = this.#corners;
    changes.fill(0);
    for (let first = 0; first < corners.length; first += 3) {
      normal.fill(0);
      for (let own = 0; own < 3; own++) {
        const next = corners[first + ((own + 1) % 3)];
        const last = corners[first + ((own + 2) % 3)];
        addEdgeCross(this.#points, last, next, moves, corners[first + own], normal, 0);
      }
      addChange(changes, this.#directions, this.#facings[first / 3]);
    }
  }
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
  const hull = new HullAreas(points, viewpoints);
  const changes = new Float64Array(wanted.length);
  const pulls = new Float64Array(wanted.length);
  const descent = new Float64Array(points.length);
  for (let step = 0; step < steps; step++) {
    hull.measure();
    for (let view = 0; view < pulls.length; view++) {
      pulls[view] = (wanted[view] - hull.areas[view]) * weights[view] * weights[view];
    }
    hull.findGradient(pulls, descent);
    hull.findChanges(descent, changes);
    let gain = 0;
    let curvature = 0;
    for (let view = 0; view < pulls.length; view++) {
      const weighted = changes[view] * weights[view];
      gain += changes[view] * pulls[view];
      curvature += weighted * weighted;
    }
    if (curvature === 0) break;
    // Stopping short of the line's minimum keeps the descent from zigzagging.
    for (let at = 0; at < points.length; at++) points[at] += (0.8 * descent[at] * gain) / curvature;
  }
  return {points, indices: Uint32Array.from(hullOf(points), offset => offset / 3)};
}
