import type {MappedChannel} from 'lumanari';

const MEASURE = {
  /** Pictures are compared by their means over a grid of cells, in which a reference's noise cancels. */
  cells: 32,
  /** In means of the reference. Past it, lamps and patches of sun would hide all other light. */
  brightestCell: 4
};

type Radiance = MappedChannel<'radiance'>;

function sumOf(values: Iterable<number>): number {
  let sum = 0;
  for (const value of values) sum += value;
  return sum;
}

function cellMeans({data, width, height}: Radiance, cells: number): number[] {
  const sums = new Array(cells * cells * 3).fill(0);
  const counts = new Array(cells * cells).fill(0);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const column = Math.floor(((pixel % width) * cells) / width);
    const cell = Math.floor((Math.floor(pixel / width) * cells) / height) * cells + column;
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
  measure: Partial<typeof MEASURE> = {}
) {
  const {cells, brightestCell} = {...MEASURE, ...measure};
  const uncapped = cellMeans(reference, cells);
  const cap = (brightestCell * sumOf(uncapped)) / uncapped.length;
  const truth = uncapped.map(value => Math.min(value, cap));
  const gaps = cellMeans(picture, cells).map((value, at) => Math.min(value, cap) - truth[at]);
  return {bias: sumOf(gaps) / sumOf(truth), error: sumOf(gaps.map(Math.abs)) / sumOf(truth)};
}

const luminancesOf = ({data}: Radiance) =>
  Float32Array.from(
    {length: data.length / 4},
    (_, at) => 0.2126 * data[4 * at] + 0.7152 * data[4 * at + 1] + 0.0722 * data[4 * at + 2]
  );

export function meanLuminanceOf(picture: Radiance): number {
  return sumOf(luminancesOf(picture)) / (picture.width * picture.height);
}

/** The mean change of a pixel's luminance, over the mean luminance. */
export function flickerBetween(first: Radiance, second: Radiance): number {
  const [before, after] = [first, second].map(luminancesOf);
  return sumOf(before.map((value, at) => Math.abs(value - after[at]))) / sumOf(before);
}
