import {frameDrawnBy} from '../support/scenes.ts';

/** A `raytrace` frame that is neither denoised nor scaled. */
export function tracedFrameOf(anari, world, camera, parameters = {}, size = [64, 48]) {
  const renderer = {denoise: false, adaptiveResolution: false, ...parameters};
  return frameDrawnBy(anari, 'raytrace', {world, camera, renderer, size});
}

/** The mean RGBA of a frame's radiance, after so many more frames. */
export async function meanRadianceOf(frame, frames = 1) {
  await frame.settle({frames});
  const {data} = await frame.map('radiance');
  const sums = [0, 0, 0, 0];
  for (const [at, value] of data.entries()) sums[at % 4] += value;
  return sums.map(sum => (4 * sum) / data.length);
}
