// Images, and what sampling them should give, worked out in double precision.

import {linearFromSrgb} from '../support/numbers.ts';

export function imageOf(width, height, texelAt, Kind = Uint8Array) {
  const texels = new Kind(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) texels.set(texelAt(x, y), (y * width + x) * 4);
  }
  return {width, height, texels};
}

/** Four bytes that have nothing to do with those of any neighbour. */
export function noise(x, y) {
  let bits = Math.imul(x + 1, 0x9e3779b1) ^ Math.imul(y + 1, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 12), 0x297a2d39);
  bits ^= bits >>> 15;
  return [bits & 255, (bits >>> 8) & 255, (bits >>> 16) & 255, bits >>> 24];
}

export const opaqueNoise = (x, y) => noise(x, y).with(3, 255);

function halve({width, height, values}) {
  const level = {width: Math.max(width >> 1, 1), height: Math.max(height >> 1, 1)};
  const sums = new Float64Array(level.width * level.height * 4);
  // Each source texel is shared out among the one or two that it lies under, along each axis.
  const shares = (from, to) =>
    Array.from({length: from}, (_, index) => {
      const first = Math.floor((index * to) / from);
      const inFirst = Math.min((first + 1) * from - index * to, to);
      return [
        [first, inFirst / from],
        [first + 1, (to - inFirst) / from]
      ].filter(([, share]) => share > 0);
    });
  const columns = shares(width, level.width);
  for (const [y, rows] of shares(height, level.height).entries()) {
    for (const [row, rowShare] of rows) {
      for (let x = 0; x < width; x++) {
        for (const [column, share] of columns[x]) {
          for (let channel = 0; channel < 4; channel++) {
            sums[(row * level.width + column) * 4 + channel] +=
              values[(y * width + x) * 4 + channel] * share * rowShare;
          }
        }
      }
    }
  }
  return {...level, values: sums};
}

/** All levels of an image, as linear values. */
export function mipsOf({width, height, texels}, srgb = false) {
  const unit = texels instanceof Float32Array ? 1 : 255;
  const values = new Float64Array(texels).map((value, index) =>
    srgb && index % 4 < 3 ? linearFromSrgb(value / unit) : value / unit
  );
  const levels = [{width, height, values}];
  while (levels.at(-1).values.length > 4) levels.push(halve(levels.at(-1)));
  return levels;
}

function wrap(index, size, mode = 'clampToEdge') {
  if (mode === 'clampToEdge') return Math.min(Math.max(index, 0), size - 1);
  const period = Math.floor(index / size);
  const within = index - period * size;
  return mode === 'mirrorRepeat' && period % 2 !== 0 ? size - 1 - within : within;
}

/** One level's value at a coordinate, under a sampler's parameters. */
export function sample({width, height, values}, [u, v], {filter, wrapMode1, wrapMode2} = {}) {
  const texel = (x, y) => 4 * (wrap(y, height, wrapMode2) * width + wrap(x, width, wrapMode1));
  const snap = position => (filter === 'nearest' ? Math.floor(position) : position - 0.5);
  const [x, y] = [snap(u * width), snap(v * height)];
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const mix = (a, b, share) => a + (b - a) * share;
  return [0, 1, 2, 3].map(channel => {
    const row = at =>
      mix(values[texel(left, at) + channel], values[texel(left + 1, at) + channel], x - left);
    return mix(row(top), row(top + 1), y - top);
  });
}

/** The value between the two levels around a fractional one. */
export function sampleLevels(levels, level, uv, sampler = {}) {
  const [fine, coarse] = [Math.floor, Math.ceil].map(round =>
    sample(levels[Math.min(round(level), levels.length - 1)], uv, sampler)
  );
  return fine.map((value, channel) => value + (coarse[channel] - value) * (level % 1));
}
