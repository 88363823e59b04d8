// Triangles, cut up among the cells of a field.

import {BRICK_SIDE} from './format.ts';

/** A convex part of a triangle. */
export interface Fragment {
  /** Three numbers a corner. */
  points: number[];
  /** Of unit length. */
  normal: number[];
  /** How far its triangle may lie from the true surface. */
  error: number;
}

export interface Box {
  low: number[];
  high: number[];
}

export function boxOf(fragments: readonly Fragment[]): Box {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (const {points} of fragments) {
    for (let at = 0; at < points.length; at += 3) {
      for (let axis = 0; axis < 3; axis++) {
        low[axis] = Math.min(low[axis], points[at + axis]);
        high[axis] = Math.max(high[axis], points[at + axis]);
      }
    }
  }
  return {low, high};
}

/** The parts of a polygon below and above a plane that crosses it. */
export function splitPolygon(points: number[], axis: number, at: number): [number[], number[]] {
  const below: number[] = [];
  const above: number[] = [];
  for (let from = points.length - 3, to = 0; to < points.length; from = to, to += 3) {
    const before = points[from + axis] - at;
    const after = points[to + axis] - at;
    if (before * after < 0) {
      const share = before / (before - after);
      for (let each = 0; each < 3; each++) {
        const start = points[from + each];
        const value = each === axis ? at : start + share * (points[to + each] - start);
        below.push(value);
        above.push(value);
      }
    }
    if (after <= 0) below.push(points[to], points[to + 1], points[to + 2]);
    if (after >= 0) above.push(points[to], points[to + 1], points[to + 2]);
  }
  return [below, above];
}

/** The area that a polygon shows along a vector, times that vector's length. Its back counts less than none. */
export function areaAlong(points: number[], along: number[]): number {
  let sum = 0;
  for (let at = 3; at + 3 < points.length; at += 3) {
    const ax = points[at] - points[0];
    const ay = points[at + 1] - points[1];
    const az = points[at + 2] - points[2];
    const bx = points[at + 3] - points[0];
    const by = points[at + 4] - points[1];
    const bz = points[at + 5] - points[2];
    sum +=
      (ay * bz - az * by) * along[0] +
      (az * bx - ax * bz) * along[1] +
      (ax * by - ay * bx) * along[2];
  }
  return sum / 2;
}

/** Divides a cell's fragments among those of its brick, x changing fastest. Empty ones get none. */
export function divideFragments(
  fragments: readonly Fragment[],
  low: readonly number[],
  side: number
): (Fragment[] | undefined)[] {
  const cells: (Fragment[] | undefined)[] = [];
  const step = side / BRICK_SIDE;

  const deal = (whole: Fragment, points: number[], axis: number, outer: number): void => {
    if (axis < 0) {
      cells[outer] ??= [];
      cells[outer].push(
        points === whole.points ? whole : {points, normal: whole.normal, error: whole.error}
      );
      return;
    }
    let least = Infinity;
    let most = -Infinity;
    for (let at = axis; at < points.length; at += 3) {
      least = Math.min(least, points[at]);
      most = Math.max(most, points[at]);
    }
    let place = Math.min(Math.max(Math.floor((least - low[axis]) / step), 0), BRICK_SIDE - 1);
    let rest = points;
    for (; place < BRICK_SIDE - 1 && low[axis] + (place + 1) * step < most; place++) {
      const parts = splitPolygon(rest, axis, low[axis] + (place + 1) * step);
      if (parts[0].length >= 9) deal(whole, parts[0], axis - 1, outer * BRICK_SIDE + place);
      rest = parts[1];
    }
    if (rest.length >= 9) deal(whole, rest, axis - 1, outer * BRICK_SIDE + place);
  };

  for (const fragment of fragments) deal(fragment, fragment.points, 2, 0);
  return cells;
}
