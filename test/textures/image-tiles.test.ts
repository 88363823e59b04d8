import {tileCountOf, tileImage} from 'lumanari/clusters';
import {expect, test} from 'vitest';
import {linearFromSrgb, srgbFromLinear} from '../support/numbers.ts';
import {imageOf, mipsOf, noise} from './images.ts';

test.each([
  [1, 1, 1],
  [64, 64, 1],
  [65, 1, 2],
  [256, 256, 6],
  [257, 129, 8],
  [8192, 8192, 5462]
])('a %i × %i image has %i tiles', (width, height, count) => {
  expect(tileCountOf({width, height})).toBe(count);
});

test.each([
  [256, 256, true],
  [256, 128, false],
  [301, 135, true],
  [3, 523, false],
  [1, 1, true]
])(
  'the tiles of %i × %i hold the area means of the levels (sRGB: %s)',
  async (width, height, srgb) => {
    const image = imageOf(width, height, noise);
    const tiled = tileImage({...image, srgb});
    const tiles = await Promise.all(
      Array.from({length: tileCountOf(image)}, (_, tile) => tiled.readTile(tile))
    );
    let firstTile = 0;
    let tailX = 0;
    let worst = 0;
    for (const level of mipsOf(image, srgb)) {
      const across = Math.ceil(level.width / 128);
      for (const [index, linear] of level.values.entries()) {
        const [x, y] = [(index >> 2) % level.width, Math.floor(index / 4 / level.width)];
        const tile = tiles[firstTile + (y >> 7) * across + (x >> 7)];
        const byte = tile[((y % 128) * 128 + (x % 128) + tailX) * 4 + (index % 4)];
        const expected = 255 * (srgb && index % 4 < 3 ? srgbFromLinear(linear) : linear);
        worst = Math.max(worst, Math.abs(byte - expected));
      }
      if (Math.max(level.width, level.height) <= 64) tailX += level.width;
      else firstTile += across * Math.ceil(level.height / 128);
    }
    expect(firstTile).toBe(tiles.length - 1);
    expect(worst).toBeLessThan(1.25);
  }
);

test.each([2, 64, 1024])(
  'the mean of a checker of %i texels a side is taken in linear light',
  side => {
    const checker = imageOf(side, side, (x, y) => [(x + y) % 2, x % 2, y % 2, 1].map(v => v * 255));
    const {meanColor} = tileImage({...checker, srgb: true});
    for (const byte of meanColor.slice(0, 3))
      expect(linearFromSrgb(byte / 255)).toBeCloseTo(0.5, 1);
    expect(meanColor[3]).toBe(255);
  }
);

test('filtering hands the thread back, stops when aborted, and goes on later', async () => {
  const size = {width: 2048, height: 2048};
  const tiled = tileImage({...size, texels: new Uint8Array(4 * 2048 ** 2).fill(90), srgb: true});
  const last = tileCountOf(size) - 1;
  const controller = new AbortController();
  const aborted = tiled.readTile(last, controller.signal);
  for (let turn = 0; turn < 3; turn++) await new Promise(resolve => setTimeout(resolve));
  controller.abort(new Error('not wanted'));
  await expect(aborted).rejects.toThrow('not wanted');
  expect(new Set(await tiled.readTile(last))).toEqual(new Set([90]));
});

test('bad input is refused with its cause', async () => {
  const good = {width: 2, height: 2, texels: new Uint8Array(16), srgb: false};
  expect(() => tileImage({...good, width: 0})).toThrow('whole numbers above 0');
  expect(() => tileImage({...good, height: 3})).toThrow('needs 24 RGBA bytes, not 16');
  expect(() => tileImage({...good, texels: new Float32Array(16)})).toThrow('Uint8Array');
  expect(() => tileImage({...good, srgb: undefined})).toThrow('"srgb"');
  await expect(tileImage(good).readTile(1)).rejects.toThrow('has no tile 1');
});
