import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {pixelOf} from '../support/scenes.ts';
import {imageOf} from '../textures/images.ts';
import {arrayOf, framing, gridOf, showing} from '../textures/square.ts';
import {tracedFrameOf} from './traced.ts';

const context = useDevice({portable: true});

/** Under a white sky, one path finds a flat square's colour exactly. */
function radianceOf(images, across, side, sampler = {}) {
  const {anari} = context;
  const materials = images.map(image => showing(anari, arrayOf(anari, image, 'unorm8x4'), sampler));
  const world = anari.newWorld(gridOf(anari, materials, across));
  const renderer = {ambientRadiance: 1, maxBounces: 0};
  return tracedFrameOf(anari, world, framing([0, 0, 1, 1]), renderer, [side, side]).map('radiance');
}

test('paths read 500 distinct images at once', async () => {
  const bytesOf = index => [index % 256, 100 * (index >> 8), (7 * index) % 256, 255];
  const images = Array.from({length: 500}, (_, index) => imageOf(2, 1, () => bytesOf(index)));
  const picture = await radianceOf(images, 25, 25);
  for (const index of images.keys()) {
    const shown = pixelOf(picture, index % 25, Math.floor(index / 25));
    expect(shown.map(value => Math.round(255 * value))).toEqual(bytesOf(index));
  }
  expect(context.statuses).toEqual([]);
});

test("a path reads an image at the level of its ray's cone", async () => {
  const checker = side => imageOf(side, side, (x, y) => [255 * ((x + y) % 2), 0, 0, 255]);
  const redsOf = async side => {
    const {data} = await radianceOf([checker(side)], 1, 16, {filter: 'nearest'});
    return [...data].filter((_, at) => at % 4 === 0);
  };
  for (const red of await redsOf(256)) expect(red).toBeCloseTo(0.5, 1);
  expect(new Set((await redsOf(8)).map(red => Math.round(8 * red)))).toEqual(new Set([0, 8]));
});
