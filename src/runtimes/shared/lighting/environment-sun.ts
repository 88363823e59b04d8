// Raster frames have shadows only for analytic lights, so they take the sun out of an environment
// and draw it as one. Paths sample the whole image.

import type {LightState, Vector3} from '../../../device/index.ts';
import {type Flux, solidAngleOf} from './environment-distribution.ts';
import {directionOf} from './environment-prefilter.ts';

/** In radians: the cone in which a sun is sought. The ring out to twice that is its sky. */
const SUN_REACH = 0.07;
/** What is brighter than this many times that sky belongs to the sun. */
const CEILING_OVER_SKY = 2;
/** Of all the light. A weaker sun's shadows would hardly show. */
const LEAST_SHARE = 0.05;

/** In the image's own axes and unit. */
export interface Sun {
  toSun: number[];
  /** Half its angular diameter. */
  radius: number;
  irradiance: number[];
  /** Within this cosine of it, radiance above the ceiling is the sun's. */
  reachCosine: number;
  ceiling: number[];
}

const CHANNELS = [0, 1, 2];
const dot = (a: readonly number[], b: readonly number[]) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const sum = (values: ArrayLike<number>, at = 0) => values[at] + values[at + 1] + values[at + 2];

function brightestCell({rows, values}: Flux): number {
  let brightest = {cell: 0, radiance: 0};
  for (let first = 0; first < 2 * rows ** 2; first += 2 * rows) {
    const solidAngle = solidAngleOf(first, rows);
    for (let cell = first; cell < first + 2 * rows; cell++) {
      const radiance = sum(values, 3 * cell) / solidAngle;
      if (radiance > brightest.radiance) brightest = {cell, radiance};
    }
  }
  return brightest.cell;
}

/** The cells within an angle of one. */
function cellsAround({rows}: Flux, center: number, angle: number) {
  const axis = directionOf(center, rows);
  const cellsAway = (Math.ceil((angle / Math.PI) * rows) + 1) * 2 * rows;
  const end = Math.min(center + cellsAway, 2 * rows ** 2);
  const cells = [];
  for (let cell = Math.max(center - cellsAway, 0); cell < end; cell++) {
    const direction = directionOf(cell, rows);
    const cosine = dot(direction, axis);
    if (cosine < Math.cos(angle)) continue;
    cells.push({at: 3 * cell, direction, cosine, solidAngle: solidAngleOf(cell, rows)});
  }
  return cells;
}

/** Takes the brightest spot out of `flux`, if that is small and strong enough to be a sun. */
export function extractSun(flux: Flux): Sun | undefined {
  const {values} = flux;
  const cells = cellsAround(flux, brightestCell(flux), 2 * SUN_REACH);
  const reachCosine = Math.cos(SUN_REACH);
  const ring = cells.filter(({cosine}) => cosine < reachCosine);
  const ringAngle = ring.reduce((total, {solidAngle}) => total + solidAngle, 0);
  const ceiling = CHANNELS.map(
    channel =>
      (CEILING_OVER_SKY * ring.reduce((total, {at}) => total + values[at + channel], 0)) / ringAngle
  );
  const parts = cells
    .filter(({cosine}) => cosine >= reachCosine)
    .map(({at, direction, solidAngle}) => ({
      at,
      direction,
      excess: CHANNELS.map(channel =>
        Math.max(values[at + channel] - ceiling[channel] * solidAngle, 0)
      )
    }));
  const irradiance = CHANNELS.map(channel =>
    parts.reduce((total, {excess}) => total + excess[channel], 0)
  );
  if (sum(irradiance) <= LEAST_SHARE * values.reduce((total, value) => total + value, 0))
    return undefined;

  const mean = [0, 0, 0];
  for (const {at, direction, excess} of parts) {
    for (const part of CHANNELS) {
      values[at + part] -= excess[part];
      mean[part] += (direction[part] * sum(excess)) / sum(irradiance);
    }
  }
  // The mean of the directions in a disc falls short of 1 by a quarter of its radius squared.
  const length = Math.hypot(...mean);
  const radius = 2 * Math.sqrt(Math.max(1 - length, 0));
  return {toSun: mean.map(part => part / length), radius, irradiance, reachCosine, ceiling};
}

/** The directional light that stands for the sun of an hdri light. */
export function lightOfSun(image: LightState, {toSun, radius, irradiance}: Sun): LightState {
  const {edge1, edge2, direction, emission, environment} = image;
  const triple = (partAt: (at: number) => number): Vector3 => [partAt(0), partAt(1), partAt(2)];
  return {
    ...image,
    kind: 'directional',
    visible: false,
    radius,
    direction: triple(axis => -dot(toSun, [edge1[axis], edge2[axis], direction[axis]])),
    emission: triple(channel => emission[channel] * irradiance[channel] * (environment?.unit ?? 1)),
    environment: undefined
  };
}
