// Keyframe interpolation, as in appendix C of the glTF 2.0 specification.

import {quat} from '@math.gl/core';

export interface Keyframes {
  /** In seconds, in rising order. At least one. */
  times: ArrayLike<number>;
  /**
   * The same count of numbers for each time. In a cubic spline each time has three such values:
   * the tangent that arrives, the value, and the tangent that leaves.
   */
  values: ArrayLike<number>;
  interpolation: 'step' | 'linear' | 'cubicSpline';
  /** Whether the values are quaternions (x, y, z, w), which turn the short way at a steady rate. */
  isRotation?: boolean;
}

/** The last key that is at or before `time`, or else the first. */
function keyAt(times: ArrayLike<number>, time: number): number {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

function interpolate({times, values, interpolation, isRotation}: Keyframes, time: number) {
  const slots = interpolation === 'cubicSpline' ? 3 : 1;
  const size = values.length / (times.length * slots);
  const element = (index: number): number[] =>
    Array.prototype.slice.call(values, index * size, (index + 1) * size);
  const valueAt = (key: number) => element(key * slots + (slots >> 1));

  const key = keyAt(times, time);
  const from = valueAt(key);
  if (interpolation === 'step' || time <= times[key] || key === times.length - 1) return from;
  const to = valueAt(key + 1);
  const span = times[key + 1] - times[key];
  const t = (time - times[key]) / span;
  if (interpolation === 'linear') {
    // In this form, a value that does not change keeps its bits, and so commits nothing.
    if (!isRotation) return from.map((value, at) => value + t * (to[at] - value));
    if (from.every((value, at) => value === to[at])) return from;
    quat.slerp(from, from, to, t);
    return from;
  }
  const leaving = element(key * 3 + 2);
  const arriving = element(key * 3 + 3);
  return from.map(
    (value, at) =>
      value +
      t * t * (3 - 2 * t) * (to[at] - value) +
      span * t * (1 - t) * ((1 - t) * leaving[at] - t * arriving[at])
  );
}

/** The value at a time. Before the first key and after the last, it is theirs. */
export function sampleKeyframes(keyframes: Keyframes, time: number): number[] {
  const value = interpolate(keyframes, time);
  if (keyframes.isRotation) quat.normalize(value, value);
  return value;
}
