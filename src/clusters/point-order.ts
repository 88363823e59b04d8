/** About this many points decide an axis. */
const AXIS_SAMPLES = 64;
/** A cut within this share of an end is reached sooner from a pivot that is near that end too. */
const NEAR_END = 0.2;

export function countingTo(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let index = 0; index < count; index++) numbers[index] = index;
  return numbers;
}

/** Of three keys, the one likeliest to lie just past a cut at this share of their range. */
function pivotFor(share: number, a: number, b: number, c: number): number {
  if (share < NEAR_END) return Math.min(a, b, c);
  if (share > 1 - NEAR_END) return Math.max(a, b, c);
  return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
}

/** An order of points, which median cuts refine. */
export class PointOrder {
  readonly indices: Uint32Array;
  readonly #points: Float32Array;
  readonly #bits: Int32Array;
  /** Beside `indices`: integers that compare as the coordinates being cut do. */
  readonly #keys: Int32Array;

  constructor(points: Float32Array) {
    this.indices = countingTo(points.length / 3);
    this.#points = points;
    this.#bits = new Int32Array(points.buffer, points.byteOffset, points.length);
    this.#keys = new Int32Array(this.indices.length);
  }

  /**
   * Moves the points that are least along a range's widest axis in front of `middle`, and the next
   * one to it. Returns that axis.
   */
  cut(start: number, middle: number, end: number): number {
    const axis = this.#widestAxis(start, end);
    this.#readKeys(start, end, axis);
    const keys = this.#keys;
    let low = start;
    let high = end;
    while (high - low > 1) {
      const quarter = (high - low) >> 2;
      const share = (middle - low) / (high - low);
      const pivot = pivotFor(share, keys[low + quarter], keys[middle], keys[high - 1 - quarter]);
      let boundary = this.#moveLesser(low, high, pivot);
      if (boundary === low) {
        boundary = this.#moveLesser(low, high, pivot + 1);
        if (middle < boundary) break;
      }
      if (middle < boundary) high = boundary;
      else low = boundary;
    }
    return axis;
  }

  /** The axis along which the points have the most variance. */
  #widestAxis(start: number, end: number): number {
    const {indices} = this;
    const points = this.#points;
    const stride = Math.floor((end - start) / AXIS_SAMPLES) | 1;
    let widest = 0;
    let greatestSpread = -1;
    for (let axis = 0; axis < 3; axis++) {
      const first = points[indices[start] * 3 + axis];
      let count = 0;
      let sum = 0;
      let squares = 0;
      for (let at = start; at < end; at += stride) {
        const offset = points[indices[at] * 3 + axis] - first;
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

  #readKeys(start: number, end: number, axis: number): void {
    const {indices} = this;
    const keys = this.#keys;
    const bits = this.#bits;
    for (let at = start; at < end; at++) {
      const float = bits[indices[at] * 3 + axis];
      keys[at] = float ^ ((float >> 31) >>> 1);
    }
  }

  /**
   * Lomuto's partition, which returns where the keys under `pivot` end. It swaps at every step,
   * since a branch on the key would be mispredicted half the time.
   */
  #moveLesser(start: number, end: number, pivot: number): number {
    const {indices} = this;
    const keys = this.#keys;
    let boundary = start;
    for (let at = start; at < end; at++) {
      const key = keys[at];
      const index = indices[at];
      keys[at] = keys[boundary];
      indices[at] = indices[boundary];
      keys[boundary] = key;
      indices[boundary] = index;
      boundary += +(key < pivot);
    }
    return boundary;
  }
}
