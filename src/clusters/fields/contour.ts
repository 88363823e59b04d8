// Encloses the surface in a cell in a few slabs.

import {BOX_BITS, MOST_SLABS} from './format.ts';
import {areaAlong, type Box, boxOf, type Fragment, splitPolygon} from './fragments.ts';

/** The cosine within which normals share a slab. */
const ALIKE = 0.8;
/** More fragments than this hardly lie in three planes. */
const MOST_PLANAR_FRAGMENTS = 96;
const BOX_STEPS = 2 ** BOX_BITS - 1;
const SLAB_STEPS = 2 ** 15 - 1;
/** What rounding may add to a contour, as a share of its cell's side. */
export const CONTOUR_ROUNDING = 2 / SLAB_STEPS;
/** Outweighed by any area, but leaves a direction where there is none. */
const LEAST_WEIGHT = Number.MIN_VALUE ** 0.5;
/** Of a cell's face: what rounding may leave of a difference of areas. */
const AREA_NOISE = 1e-6;

export interface Cube {
  low: number[];
  side: number;
}

export interface Contour {
  words: number[];
  /** About how far it reaches beyond the surface. */
  misfit: number;
}

function dot(a: number[], b: number[], at = 0): number {
  return a[0] * b[at] + a[1] * b[at + 1] + a[2] * b[at + 2];
}

/** Groups fragments that face alike and lie within `slack` of one plane, as far as there are slabs. */
function groupsOf(fragments: readonly Fragment[], slack: number): Fragment[][] {
  const groups: Fragment[][] = [];
  for (const fragment of fragments) {
    let nearest = groups[0];
    let best = -Infinity;
    for (const group of groups) {
      const {normal, points} = group[0];
      const isApart = Math.abs(dot(normal, fragment.points) - dot(normal, points)) > slack;
      const likeness = Math.abs(dot(normal, fragment.normal)) - (isApart ? 1 - ALIKE / 2 : 0);
      if (likeness <= best) continue;
      best = likeness;
      nearest = group;
    }
    if (best < ALIKE && groups.length < MOST_SLABS) groups.push([fragment]);
    else nearest.push(fragment);
  }
  return groups;
}

/** The mean normal in whole steps, which add up to `SLAB_STEPS`. Its z is not negative, and so is implied. */
function meanNormalOf(group: readonly Fragment[]): number[] {
  const first = group[0].normal;
  const sum = first.map(part => part * LEAST_WEIGHT);
  for (const {points, normal} of group) {
    const weight = Math.abs(areaAlong(points, normal)) * (dot(normal, first) < 0 ? -1 : 1);
    for (let axis = 0; axis < 3; axis++) sum[axis] += weight * normal[axis];
  }
  const length = Math.abs(sum[0]) + Math.abs(sum[1]) + Math.abs(sum[2]);
  const scale = ((sum[2] < 0 ? -1 : 1) * SLAB_STEPS) / length;
  const x = Math.round(sum[0] * scale);
  const y = Math.round(sum[1] * scale);
  return [x, y, SLAB_STEPS - Math.abs(x) - Math.abs(y)];
}

/** The area of a plane within a box. */
function sectionOf({low, high}: Box, normal: number[], offset: number): number {
  const parts = normal.map(Math.abs);
  const axis = parts.indexOf(Math.max(...parts));
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  let points: number[] = [];
  for (let corner = 0; corner < 4; corner++) {
    const point = [0, 0, 0];
    point[u] = corner === 1 || corner === 2 ? high[u] : low[u];
    point[v] = corner >= 2 ? high[v] : low[v];
    point[axis] = (offset - dot(normal, point)) / normal[axis];
    points.push(point[0], point[1], point[2]);
  }
  if (parts[u] + parts[v] > 0) {
    points = splitPolygon(splitPolygon(points, axis, high[axis])[0], axis, low[axis])[1];
  }
  return Math.abs(areaAlong(points, normal));
}

function packPair(first: number, second: number): number {
  return (first & 0xffff) | (second << 16);
}

/** Appends the group's slab to `words`, and returns its misfit. */
function fitSlab(group: readonly Fragment[], cube: Cube, words: number[]): number {
  const {low, side} = cube;
  const box = boxOf(group);
  const steps = meanNormalOf(group);
  const length = Math.sqrt(dot(steps, steps));
  const normal = steps.map(part => part / length);
  let [least, most, front, back] = [Infinity, -Infinity, 0, 0];
  for (const {points} of group) {
    for (let at = 0; at < points.length; at += 3) {
      const offset = dot(normal, points, at);
      least = Math.min(least, offset);
      most = Math.max(most, offset);
    }
    const area = areaAlong(points, normal);
    front += Math.max(area, 0);
    back -= Math.min(area, 0);
  }
  const middle = dot(normal, low) + ((normal[0] + normal[1] + normal[2]) * side) / 2;
  words.push(
    packCorner(box.low, cube, Math.floor),
    packCorner(box.high, cube, Math.ceil),
    packPair(steps[0], steps[1]),
    packPair(
      Math.floor(((least - middle) * length) / side),
      Math.ceil(((most - middle) * length) / side)
    )
  );

  // What the slab spans and the surface does not is a hole, or lies past an edge.
  const thickness = most - least;
  const uncovered = sectionOf(box, normal, (least + most) / 2) - Math.max(front, back);
  const unexplained = uncovered - side * (thickness + AREA_NOISE * side);
  return Math.max(thickness, Math.sqrt(Math.max(unexplained, 0)) / 2);
}

function packCorner(corner: number[], {low, side}: Cube, round: (steps: number) => number): number {
  let word = 0;
  for (let axis = 0; axis < 3; axis++) {
    const steps = round(((corner[axis] - low[axis]) / side) * BOX_STEPS);
    word |= Math.min(Math.max(steps, 0), BOX_STEPS) << (axis * BOX_BITS);
  }
  return word;
}

export function fitContour(fragments: readonly Fragment[], cube: Cube, tolerance: number): Contour {
  const fitWith = (slack: number): Contour => {
    const words: number[] = [];
    const misfits = groupsOf(fragments, slack).map(group => fitSlab(group, cube, words));
    return {words, misfit: Math.max(...misfits)};
  };
  const byFacing = fitWith(Infinity);
  if (byFacing.misfit <= tolerance || fragments.length > MOST_PLANAR_FRAGMENTS) return byFacing;
  const byPlane = fitWith(tolerance);
  return byPlane.misfit < byFacing.misfit ? byPlane : byFacing;
}
