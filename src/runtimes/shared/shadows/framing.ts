import type {Bounds, Vector3} from '../../../device/index.ts';
import type {View} from '../view/view.ts';

export function centerAndSize({min, max}: Bounds) {
  return {
    center: min.map((low, axis) => (low + max[axis]) / 2),
    halfSize: min.map((low, axis) => (max[axis] - low) / 2)
  };
}

/** A point near what a view shows. Without perspective, the camera itself may be anywhere. */
export function originNear({origin, forward, perspective}: View, center: number[]): Vector3 {
  if (perspective) return origin;
  const depth = forward.reduce((sum, part, axis) => sum + part * (center[axis] - origin[axis]), 0);
  return origin.map((value, axis) => value + depth * forward[axis]) as never;
}

/** A view, but for its jitter, which needs the same pages. */
export function poseOfView({
  origin,
  forward,
  imagePerX,
  imagePerY,
  imageOffset,
  size,
  near,
  far
}: View): unknown[] {
  return [origin, forward, imagePerX, imagePerY, imageOffset, size, near, far];
}
