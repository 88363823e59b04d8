import type {MappedChannel} from 'lumanari';

/** Pictures are compared by their means over a grid of cells, in which a reference's noise cancels. */
const CELLS = 32;
/** In means of the reference. Past it, lamps and patches of sun would hide all other light. */
const BRIGHTEST_CELL = 4;

type Radiance = MappedChannel<'radiance'>;

const sumOf = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0);

function cellMeans({data, width, height}: Radiance): number[] {
  const sums = new Array(CELLS * CELLS * 3).fill(0);
  const counts = new Array(CELLS * CELLS).fill(0);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const column = Math.floor(((pixel % width) * CELLS) / width);
    const cell = Math.floor((Math.floor(pixel / width) * CELLS) / height) * CELLS + column;
    counts[cell]++;
    for (let channel = 0; channel < 3; channel++)
      sums[cell * 3 + channel] += data[pixel * 4 + channel];
  }
  return sums.map((sum, at) => sum / Math.max(counts[Math.floor(at / 3)], 1));
}

/** The signed and the absolute difference of two pictures, as shares of the reference's light. */
export function differenceOf(
  picture: Radiance,
  reference: Radiance,
  brightestCell = BRIGHTEST_CELL
) {
  const uncapped = cellMeans(reference);
  const cap = (brightestCell * sumOf(uncapped)) / uncapped.length;
  const truth = uncapped.map(value => Math.min(value, cap));
  const gaps = cellMeans(picture).map((value, at) => Math.min(value, cap) - truth[at]);
  return {bias: sumOf(gaps) / sumOf(truth), error: sumOf(gaps.map(Math.abs)) / sumOf(truth)};
}
