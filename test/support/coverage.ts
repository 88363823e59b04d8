import {change} from './scenes.ts';

/** Which pixels a frame covers at an error, with its statistics. */
export async function coverageAt(frame, pixelError) {
  change(frame, 'renderer', {pixelError});
  await frame.settle();
  const mask = Uint8Array.from((await frame.map('depth')).data, Number.isFinite);
  return {mask, ...(await frame.readStatistics())};
}

/** The farthest that a pixel covered in either mask is from those covered in the other. */
export function silhouetteShift(first, second, width) {
  const apart = (a, b) =>
    Math.hypot((a % width) - (b % width), Math.floor(a / width) - Math.floor(b / width));
  const farthest = (mask, other) => {
    const covered = [...other.keys()].filter(pixel => other[pixel]);
    const strays = [...mask.keys()].filter(pixel => mask[pixel] && !other[pixel]);
    return Math.max(
      0,
      ...strays.map(pixel =>
        covered.reduce((least, near) => Math.min(least, apart(pixel, near)), Infinity)
      )
    );
  };
  return Math.max(farthest(first, second), farthest(second, first));
}
