// A piecewise constant density over an image, as in Pharr et al., "Physically Based Rendering".

import {channelOf, type Environment} from '../../../device/index.ts';

/** Finer cells would lengthen every search, and a sun already covers several of these. */
const MOST_ROWS = 1024;
/** Coarser cells would follow neither the filtering nor the narrowing towards the poles. */
const FEWEST_ROWS = 64;
/** Spread evenly, so that no direction has a density that rounds to nothing. */
const EVEN_SHARE = 0.01;
/**
 * Rays that the BSDF draws find the even part of a sky, so the mean is taken off each cell (Karlík
 * et al., "MIS Compensation", 2019), down to this share of its light.
 */
const LEAST_KEPT_SHARE = 0.25;

/** Red, green and blue over the cells of a grid twice as wide as high, times their solid angles. */
export interface Flux {
  rows: number;
  values: Float32Array;
}

export interface Distribution {
  cells: number[];
  /** Running sums that end at 1: over the rows, and then along each row. */
  sums: Float32Array;
  /** The mean over the sphere of red, green and blue together, in the image's `unit`. */
  meanBrightness: number;
}

/** Of a cell of a `Flux`. */
export function solidAngleOf(cell: number, rows: number): number {
  const sine = Math.sin((Math.PI * (Math.floor(cell / (2 * rows)) + 0.5)) / rows);
  return ((2 * Math.PI) / rows) * sine * Math.sin(Math.PI / (2 * rows));
}

/** Where each of `count` even steps falls between two texels, and in which cell. */
function stepsAcross(texels: number, cells: number, wraps: boolean) {
  const count = Math.max(texels, cells) * 2;
  const inside = (texel: number) =>
    wraps ? (texel + texels) % texels : Math.min(Math.max(texel, 0), texels - 1);
  const places = Float64Array.from({length: count}, (_, at) => ((at + 0.5) * texels) / count - 0.5);
  return {
    count,
    before: Uint32Array.from(places, place => inside(Math.floor(place))),
    after: Uint32Array.from(places, place => inside(Math.floor(place) + 1)),
    fraction: places.map(place => place - Math.floor(place)),
    cell: Uint32Array.from(places, (_, at) => ((at + 0.5) * cells) / count)
  };
}

/** Adds a line's value at each step to every third number of `cells`. */
function addSteps(line: Float32Array, steps: ReturnType<typeof stepsAcross>, cells: Float32Array) {
  const {count, before, after, fraction, cell} = steps;
  for (let step = 0; step < count; step++) {
    const start = line[before[step]];
    cells[3 * cell[step]] += start + fraction[step] * (line[after[step]] - start);
  }
}

/** Integrates an image as bilinear filtering spreads it. The grid's sides are powers of two. */
export function fluxOf({width, height, texels}: Environment): Flux {
  const fitting = 2 ** Math.ceil(Math.log2(Math.max(height, width / 2)));
  const rows = Math.min(Math.max(fitting, FEWEST_ROWS), MOST_ROWS);
  const rowLength = 2 * rows * 3;
  const across = stepsAcross(width, 2 * rows, true);
  const narrowed = new Float32Array(rowLength * height);
  const line = new Float32Array(width);
  for (let y = 0; y < height; y++) {
    for (let channel = 0; channel < 3; channel++) {
      for (let x = 0; x < width; x++) line[x] = channelOf(texels[y * width + x], channel);
      addSteps(line, across, narrowed.subarray(y * rowLength + channel));
    }
  }

  const down = stepsAcross(height, rows, false);
  const values = new Float32Array(rowLength * rows);
  const cosineAt = (step: number) => Math.cos((Math.PI * step) / down.count);
  for (let step = 0; step < down.count; step++) {
    const solidAngle = ((cosineAt(step) - cosineAt(step + 1)) * 2 * Math.PI) / across.count;
    const ofAfter = solidAngle * down.fraction[step];
    const before = down.before[step] * rowLength;
    const after = down.after[step] * rowLength;
    const row = down.cell[step] * rowLength;
    for (let at = 0; at < rowLength; at++) {
      values[row + at] +=
        (solidAngle - ofAfter) * narrowed[before + at] + ofAfter * narrowed[after + at];
    }
  }
  return {rows, values};
}

/** Writes the running sums of `weights` as shares of their total, and returns that. */
function accumulate(weights: Float64Array, sums: Float32Array): number {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  let sum = 0;
  for (let at = 0; at < weights.length; at++) {
    sum += total > 0 ? weights[at] / total : 1 / weights.length;
    sums[at] = (1 - EVEN_SHARE) * sum + (EVEN_SHARE * (at + 1)) / weights.length;
  }
  sums[weights.length - 1] = 1;
  return total;
}

export function distributionOf({rows, values}: Flux): Distribution {
  const columns = 2 * rows;
  const sums = new Float32Array(rows + rows * columns);
  const weights = new Float64Array(columns);
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  const meanBrightness = total / (4 * Math.PI);
  const ofRows = Float64Array.from({length: rows}, (_, row) => {
    const even = meanBrightness * solidAngleOf(row * columns, rows);
    for (let x = 0, at = row * columns * 3; x < columns; x++, at += 3) {
      const own = values[at] + values[at + 1] + values[at + 2];
      weights[x] = Math.max(own - even, LEAST_KEPT_SHARE * own);
    }
    return accumulate(weights, sums.subarray(rows + row * columns));
  });
  accumulate(ofRows, sums);
  return {cells: [columns, rows], sums, meanBrightness};
}
