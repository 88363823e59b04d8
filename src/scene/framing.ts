import {Vector3} from '@math.gl/core';
import type {Bounds} from 'lumanari';

export interface FramingOptions {
  /** The way the camera looks. Unset, at the front from a little above and to the right. */
  direction?: ArrayLike<number>;
  /** Default +y. */
  up?: ArrayLike<number>;
  /** Full vertical angle in radians. Default 35°. */
  fovy?: number;
  /** The frame's width over its height. Default 1. */
  aspect?: number;
  /** The share of the frame that the box may span. Default 0.92. */
  fill?: number;
}

/** Parameters of a perspective camera. */
export interface Framing {
  position: number[];
  direction: number[];
  up: number[];
  fovy: number;
}

const UNIT_BOX: Bounds = {min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5]};
const PARALLEL_SINE = 1e-6;

const toVector = (numbers: ArrayLike<number>) => new Vector3(numbers[0], numbers[1], numbers[2]);

/** The unit vector across `axis` that is nearest to +z or, where z is the axis, to -y. */
function frontAcross(axis: Vector3): Vector3 {
  const front = Math.abs(axis.z) > Math.SQRT1_2 ? new Vector3(0, -1, 0) : new Vector3(0, 0, 1);
  return front.addScaledVector(axis, -front.dot(axis)).normalize();
}

function threeQuarterView(up: Vector3): Vector3 {
  const front = frontAcross(up);
  const right = up.clone().cross(front);
  return front.addScaledVector(right, 0.45).addScaledVector(up, 0.35).negate();
}

/** `up`, unless a camera looks along it. Then the model's front is at the bottom of the picture. */
export function upAcross(direction: ArrayLike<number>, up: ArrayLike<number>): number[] {
  const axis = toVector(up).normalize();
  const isParallel = toVector(direction).normalize().cross(axis).len() < PARALLEL_SINE;
  return [...(isParallel ? frontAcross(axis).negate() : axis)];
}

/**
 * Aims a perspective camera at the middle of a box, from as near as shows all of it.
 *
 * @example
 * camera.setParameters(frameBounds(world.bounds, {aspect: 16 / 9})).commitParameters();
 */
export function frameBounds(bounds: Bounds | null, options: FramingOptions = {}): Framing {
  const {up: vertical = [0, 1, 0], fovy = (35 * Math.PI) / 180, aspect = 1, fill = 0.92} = options;
  const {min, max} = bounds ?? UNIT_BOX;
  const {direction = threeQuarterView(toVector(vertical).normalize())} = options;
  const forward = toVector(direction).normalize();
  const up = upAcross(forward, vertical);
  const right = forward.clone().cross(up).normalize();
  const above = right.clone().cross(forward);
  const center = toVector(min).add(max).scale(0.5);
  const slope = Math.tan(fovy / 2) * fill;

  let distance = 0;
  for (let corner = 0; corner < 8; corner++) {
    const offset = toVector([0, 1, 2].map(axis => ((corner >> axis) & 1 ? max : min)[axis]));
    offset.subtract(center);
    const reach = Math.max(Math.abs(offset.dot(right)) / aspect, Math.abs(offset.dot(above)));
    distance = Math.max(distance, reach / slope - offset.dot(forward));
  }
  const position = center.addScaledVector(forward, -(distance || 1));
  return {position: [...position], direction: [...forward], up, fovy};
}
