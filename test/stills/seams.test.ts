import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {CAMERA, newStage, stitch} from './stage.ts';

const context = useDevice({portable: true});
const GLOWING = {ambientRadiance: 0.5, bloomIntensity: 1, bloomThreshold: 0.3};
/** Long enough that neither tile's margin reaches the far end. */
const LENGTH = 400;
const BREADTH = 24;

/** The largest mean difference, of 255, along any line of pixels that is parallel to the seam. */
function worstLine(tiled, whole) {
  const sums = new Array(LENGTH).fill(0);
  for (const [at, value] of whole.data.entries()) {
    const [x, y] = [(at >> 2) % whole.width, Math.floor(at / 4 / whole.width)];
    sums[whole.width === LENGTH ? x : y] += Math.abs(value - tiled.data[at]);
  }
  return Math.max(...sums) / (3 * BREADTH);
}

// Equal pictures also show that samples follow the whole picture's pixels, and so do not repeat.
test.each([
  ['nanite', {shadows: true, temporalAntialiasing: true, ambientOcclusion: true}],
  ['raytrace', {denoise: true}]
])('%s with all its filters gives one picture, whole or in tiles', async (subtype, parameters) => {
  const {anari} = context;
  const world = newStage(anari);
  const renderer = anari.newRenderer(subtype, {...GLOWING, ...parameters});
  for (const [width, height] of [
    [LENGTH, BREADTH],
    [BREADTH, LENGTH]
  ]) {
    const camera = anari.newCamera('perspective', {...CAMERA, fovy: (0.8 * height) / LENGTH});
    const frame = anari.newFrame({world, camera, renderer, size: [width, height]});
    await frame.settle({frames: 3});
    const tiled = await stitch(frame, {width, height, tileSize: 210, frames: 3});
    expect(tiled.tiles.length).toBe(2);
    expect(worstLine(tiled, await frame.map('color'))).toBeLessThan(0.1);
  }
});
