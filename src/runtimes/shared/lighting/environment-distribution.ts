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

/**
 * Along one axis, what each cell takes from the texels, as bilinear filtering spreads them.
 *
 * @param measureTo The measure from the axis's start to a share of its length.
 */
function sharesOf(
  texels: number,
  cells: number,
  wraps: boolean,
  measureTo: (share: number) => number
) {
  const steps = Math.max(texels, cells) * 2;
  const shares = Array.from({length: cells}, () => new Map<number, number>());
  for (let step = 0; step < steps; step++) {
    const ofCell = shares[Math.floor(((step + 0.5) * cells) / steps)];
    const measure = measureTo((step + 1) / steps) - measureTo(step / steps);
    const place = ((step + 0.5) * texels) / steps - 0.5;
    for (const beside of [Math.floor(place), Math.floor(place) + 1]) {
      const texel = wraps ? (beside + texels) % texels : Math.min(Math.max(beside, 0), texels - 1);
      ofCell.set(texel, (ofCell.get(texel) ?? 0) + measure * (1 - Math.abs(place - beside)));
    }
  }
  return shares;
}

function addRow(texels: Uint32Array, weight: number, line: Float64Array): void {
  for (let x = 0; x < texels.length; x++) {
    const texel = texels[x];
    line[3 * x] += weight * channelOf(texel, 0);
    line[3 * x + 1] += weight * channelOf(texel, 1);
    line[3 * x + 2] += weight * channelOf(texel, 2);
  }
}

/** Gives a function that sums a line of texels into a row of cells. */
function narrowing(shares: Map<number, number>[]) {
  const ends = Uint32Array.from(shares, ({size}) => size);
  for (let cell = 1; cell < ends.length; cell++) ends[cell] += ends[cell - 1];
  const texels = Uint32Array.from(shares.flatMap(ofCell => [...ofCell.keys()]));
  const weights = Float64Array.from(shares.flatMap(ofCell => [...ofCell.values()]));
  return (line: Float64Array, row: Float32Array) => {
    for (let cell = 0, at = 0; cell < ends.length; cell++) {
      let red = 0;
      let green = 0;
      let blue = 0;
      for (; at < ends[cell]; at++) {
        red += weights[at] * line[3 * texels[at]];
        green += weights[at] * line[3 * texels[at] + 1];
        blue += weights[at] * line[3 * texels[at] + 2];
      }
      row[3 * cell] = red;
      row[3 * cell + 1] = green;
      row[3 * cell + 2] = blue;
    }
  };
}

/** Integrates an image over the sphere. The grid's sides are powers of two. */
export function fluxOf({width, height, texels}: Environment): Flux {
  const fitting = 2 ** Math.ceil(Math.log2(Math.max(height, width / 2)));
  const rows = Math.min(Math.max(fitting, FEWEST_ROWS), MOST_ROWS);
  const narrow = narrowing(sharesOf(width, 2 * rows, true, share => 2 * Math.PI * share));
  const down = sharesOf(height, rows, false, share => -Math.cos(Math.PI * share));
  const values = new Float32Array(2 * rows ** 2 * 3);
  const line = new Float64Array(3 * width);
  for (const [row, shares] of down.entries()) {
    line.fill(0);
    for (const [y, weight] of shares)
      addRow(texels.subarray(y * width, (y + 1) * width), weight, line);
    narrow(line, values.subarray(row * 2 * rows * 3));
  }
  return {rows, values};
}

/** Writes the running sums of `weights` as shares of their total, and returns that. */
function accumulate(weights: Float64Array, sums: Float32Array): number {
  let total = 0;
  for (let at = 0; at < weights.length; at++) total += weights[at];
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
