// Environments that need no file, as functions of a direction for which y is up.

import {lerp, Vector3} from '@math.gl/core';
import type {ANARIArray, ANARIDevice} from 'lumanari';

export type Sky = (direction: Vector3) => number[];

const WIDTH = 256;
const HEIGHT = 128;

function smoothStep(from: number, to: number, value: number): number {
  const share = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return share * share * (3 - 2 * share);
}

function gradient(ground: number[], horizon: number[], zenith: number[]): Sky {
  return ({y}) => {
    const above = lerp(horizon, zenith, 1 - (1 - Math.max(y, 0)) ** 4);
    return lerp(above, ground, smoothStep(0, -0.12, y)) as number[];
  };
}

/** `base`, with a round light towards `axis` that fades between two angles. */
function withGlow(base: Sky, axis: number[], [inner, outer]: number[], radiance: number[]): Sky {
  return direction => {
    const share = smoothStep(outer, inner, direction.angle(axis));
    return base(direction).map((value, channel) => value + share * radiance[channel]);
  };
}

const room = gradient([0.1, 0.1, 0.1], [0.2, 0.2, 0.21], [0.3, 0.31, 0.33]);
const keyLit = withGlow(room, [-0.6, 0.7, 0.5], [0.3, 0.45], [2.6, 2.5, 2.35]);
const dusk = gradient([0.05, 0.04, 0.045], [0.62, 0.36, 0.27], [0.07, 0.13, 0.3]);

export const SKIES: Record<string, Sky> = {
  studio: withGlow(keyLit, [0.8, 0.3, -0.6], [0.25, 0.42], [2.2, 2.45, 2.9]),
  daylight: gradient([0.16, 0.15, 0.13], [0.72, 0.8, 0.9], [0.17, 0.33, 0.75]),
  dusk: withGlow(dusk, [-0.7, 0.05, 0.7], [0, 0.9], [1.3, 0.6, 0.2]),
  even: () => [0.5, 0.5, 0.5]
};

/** The `radiance` of an `hdri` light whose `direction` is +x. */
export function newPanorama(anari: ANARIDevice, sky: Sky): ANARIArray {
  const data = new Float32Array(WIDTH * HEIGHT * 3);
  for (let texel = 0; texel < WIDTH * HEIGHT; texel++) {
    const azimuth = 2 * Math.PI * (((texel % WIDTH) + 0.5) / WIDTH - 0.5);
    const fromZenith = (Math.PI * (Math.floor(texel / WIDTH) + 0.5)) / HEIGHT;
    const across = Math.sin(fromZenith);
    const direction = [
      across * Math.cos(azimuth),
      Math.cos(fromZenith),
      across * Math.sin(azimuth)
    ];
    data.set(sky(new Vector3(direction)), texel * 3);
  }
  return anari.newArray({data, dimensions: [WIDTH, HEIGHT]});
}
