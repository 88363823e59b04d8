// Box filters over RGBA texels, in linear light.

import {linearFromSrgb, srgbFromLinear} from '../common/srgb.ts';

/** RGBA. Floats are always linear. */
export type Texels = Uint8Array | Float32Array;

export interface Bitmap {
  width: number;
  height: number;
  texels: Texels;
}

/** Bytes are filtered in 8.8 fixed point, where even the darkest sRGB values are far apart. */
const FIXED_ONE = 0xff00;

/** Between the bytes of a channel and linear light in fixed point. */
interface Transfer {
  decode: Uint16Array;
  encode: Uint8ClampedArray;
}

const transfers: Transfer[] = [];

function transferOf(srgb: boolean): Transfer {
  transfers[Number(srgb)] ??= {
    decode: new Uint16Array(256).map((_, byte) =>
      srgb ? Math.round(linearFromSrgb(byte / 255) * FIXED_ONE) : byte * 256
    ),
    // A clamped array rounds halves to even, so levels do not drift upwards.
    encode: new Uint8ClampedArray(FIXED_ONE + 1).map((_, fixed) =>
      srgb ? srgbFromLinear(fixed / FIXED_ONE) * 255 : fixed / 256
    )
  };
  return transfers[Number(srgb)];
}

/** The common case, of bytes and even sides. */
function halveRow(source: Bitmap, target: Bitmap, row: number, srgb: boolean): void {
  const {decode, encode} = transferOf(srgb);
  const encodeAlpha = transferOf(false).encode;
  const from = source.texels;
  const to = target.texels;
  const stride = source.width * 4;
  const end = (row + 1) * target.width * 4;
  for (let at = row * target.width * 4, top = 2 * row * stride; at < end; at += 4, top += 8) {
    const low = top + stride;
    for (let channel = 0; channel < 3; channel++) {
      const upper = decode[from[top + channel]] + decode[from[top + channel + 4]];
      const lower = decode[from[low + channel]] + decode[from[low + channel + 4]];
      to[at + channel] = encode[(upper + lower + 2) >> 2];
    }
    to[at + 3] = encodeAlpha[(from[top + 3] + from[top + 7] + from[low + 3] + from[low + 7]) << 6];
  }
}

function addRow(sums: Float32Array, row: Texels, weight: number, srgb: boolean): void {
  if (row instanceof Float32Array) {
    for (let at = 0; at < row.length; at++) sums[at] += row[at] * weight;
    return;
  }
  const {decode} = transferOf(srgb);
  for (let at = 0; at < row.length; at += 4) {
    sums[at] += decode[row[at]] * weight;
    sums[at + 1] += decode[row[at + 1]] * weight;
    sums[at + 2] += decode[row[at + 2]] * weight;
    sums[at + 3] += row[at + 3] * 256 * weight;
  }
}

/** The share of a target texel that a source texel covers, where `scale` of those span one. */
function shareOf(sourceIndex: number, targetIndex: number, scale: number): number {
  const start = Math.max(sourceIndex, targetIndex * scale);
  return (Math.min(sourceIndex + 1, (targetIndex + 1) * scale) - start) / scale;
}

/** How many of the source's rows the first `rowCount` of the target's are made from. */
export function sourceRowsOf(source: {height: number}, target: {height: number}, rowCount: number) {
  return Math.ceil((rowCount * source.height) / target.height);
}

/** Makes a row of a smaller image, in which each texel is the mean of the source over its area. */
export function filterRow(source: Bitmap, target: Bitmap, row: number, srgb: boolean): void {
  const scaleX = source.width / target.width;
  const scaleY = source.height / target.height;
  const isBytes = source.texels instanceof Uint8Array;
  if (isBytes && scaleX === 2 && scaleY === 2) {
    halveRow(source, target, row, srgb);
    return;
  }

  const stride = source.width * 4;
  const sums = new Float32Array(stride);
  for (let y = Math.floor(row * scaleY); y < sourceRowsOf(source, target, row + 1); y++) {
    const texels = source.texels.subarray(y * stride, (y + 1) * stride);
    addRow(sums, texels, shareOf(y, row, scaleY), srgb);
  }
  const {encode} = transferOf(srgb);
  const encodeAlpha = transferOf(false).encode;
  const to = target.texels;
  for (let column = 0, at = row * target.width * 4; column < target.width; column++, at += 4) {
    let red = 0;
    let green = 0;
    let blue = 0;
    let alpha = 0;
    const end = Math.min((column + 1) * scaleX, source.width);
    for (let x = Math.floor(column * scaleX); x < end; x++) {
      const share = shareOf(x, column, scaleX);
      red += sums[x * 4] * share;
      green += sums[x * 4 + 1] * share;
      blue += sums[x * 4 + 2] * share;
      alpha += sums[x * 4 + 3] * share;
    }
    to[at] = isBytes ? encode[(red + 0.5) | 0] : red;
    to[at + 1] = isBytes ? encode[(green + 0.5) | 0] : green;
    to[at + 2] = isBytes ? encode[(blue + 0.5) | 0] : blue;
    to[at + 3] = isBytes ? encodeAlpha[(alpha + 0.5) | 0] : alpha;
  }
}

/** An empty image with texels of the same kind as `like`. */
export function blankBitmap(width: number, height: number, like: Texels): Bitmap {
  const Kind = like instanceof Float32Array ? Float32Array : Uint8Array;
  return {width, height, texels: new Kind(width * height * 4)};
}

const MEAN_SAMPLES = 4096;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** The mean texel, from a Fibonacci lattice of samples where the image has many. */
export function meanOf({width, height, texels}: Bitmap, srgb: boolean): number[] {
  const count = Math.min(width * height, MEAN_SAMPLES);
  const samples = blankBitmap(count, 1, texels);
  for (let sample = 0; sample < count; sample++) {
    // Both steps are irrational, so that no regular pattern lines up with them.
    const x = Math.floor(((sample * GOLDEN_RATIO) % 1) * width);
    const y = Math.floor(((sample + ((sample * Math.SQRT2) % 1)) / count) * height);
    const at = 4 * (count === width * height ? sample : y * width + x);
    for (let channel = 0; channel < 4; channel++) {
      samples.texels[sample * 4 + channel] = texels[at + channel];
    }
  }
  const mean = blankBitmap(1, 1, texels);
  filterRow(samples, mean, 0, srgb);
  return [...mean.texels];
}
