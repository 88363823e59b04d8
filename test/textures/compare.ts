import {expect} from 'vitest';

/** The largest difference from `expectedAt([u, v], [x, y])`, over the pixels where that is defined. */
export function worstError({data, width, height}, expectedAt, region = [0, 0, 1, 1]) {
  const components = data.length / (width * height);
  const errors = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const uv = [
        region[0] + ((x + 0.5) / width) * region[2],
        region[1] + ((y + 0.5) / height) * region[3]
      ];
      for (const [channel, value] of expectedAt(uv, [x, y])?.slice(0, 3).entries() ?? []) {
        errors.push(Math.abs(data[(y * width + x) * components + channel] - value));
      }
    }
  }
  expect(errors.length).toBeGreaterThan(0);
  return errors.reduce((worst, error) => Math.max(worst, error));
}

/** Hardware blends with 8-bit weights, and a stored level is rounded to a byte, of sRGB at worst. */
export const BYTE_TOLERANCE = 3 / 255;

export async function expectChannel(
  frame,
  channel,
  expectedAt,
  {region, tolerance = BYTE_TOLERANCE} = {}
) {
  expect(worstError(await frame.map(channel), expectedAt, region)).toBeLessThan(tolerance);
}

export function expectAlbedo(frame, expectedAt, options) {
  return expectChannel(frame, 'albedo', expectedAt, options);
}
