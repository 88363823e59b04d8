// The motions that follow a formula in place of keyframes.

import {Vector3} from '@math.gl/core';
import type {Motion} from '../format/animation.ts';

export interface Moving {
  animation?: Motion;
  animations?: Motion[];
}

export interface Displacement {
  offset: Vector3;
  /** Radians about x, y and z. */
  turn: Vector3;
  /** Multiplies a size or a strength. */
  gain: number;
}

const AMPLITUDES = {bob: 1, pulse: 0.5, wobble: 0.25};

export function motionsOf({animation, animations = []}: Moving): Motion[] {
  return animation ? [animation, ...animations] : animations;
}

/** The seconds after which a motion repeats, or 0 if it has no rhythm of its own. */
export function periodOf(motion: Motion): number {
  const speed = motion['@@type'] === 'follow' ? 0 : (motion.speed ?? 1);
  return speed === 0 ? 0 : (2 * Math.PI) / Math.abs(speed);
}

function pointOnOrbit(orbit: Motion & {'@@type': 'orbit'}, [x, y, z]: Vector3, angle: number) {
  const {center = [0, y, 0], height = 0, verticalFrequency = 1, inclination = 0} = orbit;
  const {radius = Math.hypot(x - center[0], z - center[2])} = orbit;
  const across = radius * Math.sin(angle);
  const rise = across * Math.sin(inclination) + height * Math.sin(angle * verticalFrequency);
  return new Vector3(radius * Math.cos(angle), rise, across * Math.cos(inclination)).add(center);
}

/**
 * @param position Where it is at rest.
 * @param locate Gives the position of an instance.
 */
export function displacementOf(
  moving: Moving,
  position: readonly number[],
  time: number,
  locate: (id: string) => readonly number[]
): Displacement {
  let at = new Vector3(position);
  const turn = new Vector3();
  let gain = 1;
  for (const motion of motionsOf(moving)) {
    if (motion['@@type'] === 'follow') {
      at = new Vector3(locate(motion.target)).add(motion.offset ?? Vector3.ZERO);
      continue;
    }
    const angle = time * (motion.speed ?? 1) + (motion.phase ?? 0);
    if (motion['@@type'] === 'orbit') at = pointOnOrbit(motion, at, angle);
    else if (motion['@@type'] === 'spin') turn['xyz'.indexOf(motion.axis ?? 'y')] += angle;
    else {
      const swing = (motion.amplitude ?? AMPLITUDES[motion['@@type']]) * Math.sin(angle);
      if (motion['@@type'] === 'wobble') turn['xyz'.indexOf(motion.axis ?? 'y')] += swing;
      else if (motion['@@type'] === 'bob') at.y += swing;
      else gain *= Math.max(1 + swing, 0);
    }
  }
  return {offset: at.subtract(position), turn, gain};
}
