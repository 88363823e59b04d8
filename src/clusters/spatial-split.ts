import type {Steps} from './steps.ts';

/** About this many points decide an axis. */
const AXIS_SAMPLES = 64;

/** The axis along which the points have the most variance. */
function widestAxis(points: Float32Array, start: number, end: number): number {
  const stride = 3 * (Math.floor((end - start) / AXIS_SAMPLES) | 1);
  let widest = 0;
  let greatestSpread = -1;
  for (let axis = 0; axis < 3; axis++) {
    let count = 0;
    let sum = 0;
    let squares = 0;
    for (let at = start * 3 + axis; at < end * 3; at += stride) {
      const offset = points[at] - points[start * 3 + axis];
      count++;
      sum += offset;
      squares += offset * offset;
    }
    const spread = squares - (sum * sum) / count;
    if (spread <= greatestSpread) continue;
    widest = axis;
    greatestSpread = spread;
  }
  return widest;
}

export function countingTo(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let index = 0; index < count; index++) numbers[index] = index;
  return numbers;
}

/** Hoare's selection: moves the points that are least along `axis` in front of `middle`. */
function select(
  points: Float32Array,
  order: Uint32Array,
  axis: number,
  [start, middle, end]: [number, number, number]
): void {
  let low = start;
  let high = end - 1;
  while (low < high) {
    const pivot = points[middle * 3 + axis];
    let i = low;
    let j = high;
    while (i <= j) {
      while (points[i * 3 + axis] < pivot) i++;
      while (points[j * 3 + axis] > pivot) j--;
      if (i > j) break;
      for (let component = 0; component < 3; component++) {
        const value = points[i * 3 + component];
        points[i * 3 + component] = points[j * 3 + component];
        points[j * 3 + component] = value;
      }
      const index = order[i];
      order[i++] = order[j];
      order[j--] = index;
    }
    if (j < middle) low = i;
    if (middle < i) high = j;
  }
}

/**
 * Divides points into the fewest compact parts of at most `maxSize`, by median splits.
 * Neighbouring parts come one after another. `points` is reordered.
 *
 * @returns The indices of each part's points.
 */
export function splitSpatially(points: Float32Array, maxSize: number): Uint32Array[] {
  const order = countingTo(points.length / 3);
  const parts: Uint32Array[] = [];
  const split = (start: number, end: number) => {
    const partCount = Math.ceil((end - start) / maxSize);
    if (partCount === 1) parts.push(order.subarray(start, end));
    if (partCount <= 1) return;
    const share = ((end - start) * (partCount >> 1)) / partCount;
    const middle = start + Math.ceil(share);
    select(points, order, widestAxis(points, start, end), [start, middle, end]);
    split(start, middle);
    split(middle, end);
  };
  split(0, order.length);
  return parts;
}

/** A k-d tree that halves its range of regions at each step. Plane i lies just below region i. */
export interface SpacePartition {
  axes: Uint8Array;
  planes: Float32Array;
  /** The indices of the points that each region was made for. */
  parts: Uint32Array[];
}

/** Divides space into regions with equal shares of the points, which are reordered. */
export function* partitionSpace(points: Float32Array, regionCount: number): Steps<SpacePartition> {
  const order = countingTo(points.length / 3);
  const startOf = (region: number) => Math.floor((region * order.length) / regionCount);
  const axes = new Uint8Array(regionCount);
  const planes = new Float32Array(regionCount);
  function* split(low: number, high: number): Steps {
    if (high - low === 1) return;
    const middle = (low + high) >> 1;
    const axis = widestAxis(points, startOf(low), startOf(high));
    select(points, order, axis, [startOf(low), startOf(middle), startOf(high)]);
    axes[middle] = axis;
    planes[middle] = points[startOf(middle) * 3 + axis];
    yield;
    yield* split(low, middle);
    yield* split(middle, high);
  }
  yield* split(0, regionCount);
  const parts = Array.from(axes, (_, region) =>
    order.subarray(startOf(region), startOf(region + 1))
  );
  return {axes, planes, parts};
}

export function regionOf({axes, planes}: SpacePartition, point: Float32Array): number {
  let low = 0;
  let high = axes.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (point[axes[middle]] < planes[middle]) high = middle;
    else low = middle;
  }
  return low;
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
