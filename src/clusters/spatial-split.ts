import {PointOrder} from './point-order.ts';
import type {Steps} from './steps.ts';

/**
 * Divides points into the fewest compact parts of at most `maxSize`, by median splits.
 * Neighbouring parts come one after another.
 *
 * @returns The indices of each part's points.
 */
export function splitSpatially(points: Float32Array, maxSize: number): Uint32Array[] {
  const order = new PointOrder(points);
  const parts: Uint32Array[] = [];
  const split = (start: number, end: number) => {
    const partCount = Math.ceil((end - start) / maxSize);
    if (partCount === 1) parts.push(order.indices.subarray(start, end));
    if (partCount <= 1) return;
    const share = ((end - start) * (partCount >> 1)) / partCount;
    const middle = start + Math.ceil(share);
    order.cut(start, middle, end);
    split(start, middle);
    split(middle, end);
  };
  split(0, order.indices.length);
  return parts;
}

/** A k-d tree that halves its range of regions at each step. Plane i lies just below region i. */
export interface SpacePartition {
  axes: Uint8Array;
  planes: Float32Array;
  /** The indices of the points that each region was made for. */
  parts: Uint32Array[];
}

/** Divides space into regions with equal shares of the points. */
export function* partitionSpace(points: Float32Array, regionCount: number): Steps<SpacePartition> {
  const order = new PointOrder(points);
  const startOf = (region: number) => Math.floor((region * order.indices.length) / regionCount);
  const axes = new Uint8Array(regionCount);
  const planes = new Float32Array(regionCount);
  function* split(low: number, high: number): Steps {
    if (high - low === 1) return;
    const middle = (low + high) >> 1;
    const axis = order.cut(startOf(low), startOf(middle), startOf(high));
    axes[middle] = axis;
    planes[middle] = points[order.indices[startOf(middle)] * 3 + axis];
    yield;
    yield* split(low, middle);
    yield* split(middle, high);
  }
  yield* split(0, regionCount);
  const parts = Array.from(axes, (_, region) =>
    order.indices.subarray(startOf(region), startOf(region + 1))
  );
  return {axes, planes, parts};
}

/** Finds the regions of points, soonest where each is in the same as the one before. */
export class RegionFinder {
  readonly #space: SpacePartition;
  /** Of `#region`: the least corner, then the greatest. */
  readonly #box = new Float32Array(6);
  #region = 0;

  constructor(space: SpacePartition) {
    this.#space = space;
  }

  regionOf(point: Float32Array): number {
    const box = this.#box;
    const isInside =
      point[0] >= box[0] &&
      point[1] >= box[1] &&
      point[2] >= box[2] &&
      point[0] < box[3] &&
      point[1] < box[4] &&
      point[2] < box[5];
    if (!isInside) this.#descendTo(point);
    return this.#region;
  }

  #descendTo(point: Float32Array): void {
    const {axes, planes} = this.#space;
    const box = this.#box;
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = -Infinity;
      box[axis + 3] = Infinity;
    }
    let low = 0;
    let high = axes.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      const isBelow = point[axes[middle]] < planes[middle];
      box[axes[middle] + (isBelow ? 3 : 0)] = planes[middle];
      if (isBelow) high = middle;
      else low = middle;
    }
    this.#region = low;
  }
}

/** `splitSpatially` for objects. */
export function splitItems<Item>(
  items: readonly Item[],
  centerOf: (item: Item) => ArrayLike<number>,
  maxSize: number
): Item[][] {
  const points = new Float32Array(items.length * 3);
  for (const [index, item] of items.entries()) {
    const center = centerOf(item);
    points.set([center[0], center[1], center[2]], index * 3);
  }
  return splitSpatially(points, maxSize).map(part => Array.from(part, index => items[index]));
}
