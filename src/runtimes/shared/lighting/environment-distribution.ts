// A piecewise constant density over an image, as in Pharr et al., "Physically Based Rendering".

import type {LightState} from '../../../device/index.ts';

export type Environment = NonNullable<LightState['environment']>;

const channelOf = (texel: number, channel: number) =>
  ((texel >>> (channel * 9)) & 0x1ff) * ((1 << (texel >>> 27)) >>> 0);

/** Finer cells would lengthen every search, and a sun already covers several of these. */
const MOST_CELLS = [2048, 1024];
/** Coarser cells would follow neither the filtering nor the narrowing towards the poles. */
const FEWEST_CELLS = [64, 32];
/** Spread evenly, so that no direction has a density that rounds to nothing. */
const EVEN_SHARE = 0.01;

export interface Distribution {
  cells: number[];
  /** Running sums that end at 1: over the rows, and then along each row. */
  sums: Float32Array;
  /** The mean over the sphere of red, green and blue together, in the image's `unit`. */
  meanBrightness: number;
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

/**
 * The integral over each cell of a grid, in solid angle, of a value of the texels as bilinear
 * filtering spreads it.
 */
export function integrateCells(
  {width, height, texels}: Environment,
  [columns, rows]: readonly number[],
  valueOfTexel: (texel: number) => number
): Float64Array {
  const across = stepsAcross(width, columns, true);
  const narrowed = new Float32Array(columns * height);
  const values = new Float64Array(width);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) values[x] = valueOfTexel(texels[y * width + x]);
    for (let step = 0; step < across.count; step++) {
      const before = values[across.before[step]];
      narrowed[y * columns + across.cell[step]] +=
        before + across.fraction[step] * (values[across.after[step]] - before);
    }
  }

  const down = stepsAcross(height, rows, false);
  const integrals = new Float64Array(columns * rows);
  const cosineAt = (step: number) => Math.cos((Math.PI * step) / down.count);
  for (let step = 0; step < down.count; step++) {
    const solidAngle = ((cosineAt(step) - cosineAt(step + 1)) * 2 * Math.PI) / across.count;
    const ofAfter = solidAngle * down.fraction[step];
    const before = down.before[step] * columns;
    const after = down.after[step] * columns;
    const row = down.cell[step] * columns;
    for (let x = 0; x < columns; x++) {
      integrals[row + x] +=
        (solidAngle - ofAfter) * narrowed[before + x] + ofAfter * narrowed[after + x];
    }
  }
  return integrals;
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

export function distributionOf(environment: Environment): Distribution {
  const cells = [environment.width, environment.height].map((texels, axis) =>
    Math.min(Math.max(texels, FEWEST_CELLS[axis]), MOST_CELLS[axis])
  );
  const [columns, rows] = cells;
  const weights = integrateCells(
    environment,
    cells,
    texel => channelOf(texel, 0) + channelOf(texel, 1) + channelOf(texel, 2)
  );
  const sums = new Float32Array(rows + rows * columns);
  const ofRows = Float64Array.from({length: rows}, (_, row) =>
    accumulate(
      weights.subarray(row * columns, (row + 1) * columns),
      sums.subarray(rows + row * columns)
    )
  );
  return {cells, sums, meanBrightness: accumulate(ofRows, sums) / (4 * Math.PI)};
}
