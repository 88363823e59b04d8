import {encodeClusters, openClusters, TILE_SIZE, tileImage} from 'lumanari/clusters';
import {expect, test} from 'vitest';
import {decodeTileBlock} from '../../src/files/tile-block.ts';
import {randomNumbers} from '../clusters/meshes.ts';
import {paint, photograph, readTiles} from './models.ts';

/** The file's size, and each tile's differences from the original. */
async function store(bitmap, srgb: boolean, {own = {}, ...options} = {}) {
  const image = tileImage({...bitmap, srgb});
  const bytes = await encodeClusters({meshes: [], images: [{...image, ...own}]}, options);
  const [stored] = (await openClusters(bytes)).images;
  const {width, height, meanColor} = image;
  expect(stored).toMatchObject({width, height, srgb, meanColor: [...meanColor]});
  const [before, after] = await Promise.all([image, stored].map(it => Promise.all(readTiles(it))));
  const errors = before.map((tile, index) =>
    Int16Array.from(tile, (byte, at) => after[index][at] - byte)
  );
  return {size: bytes.length, errors};
}

function worst(tiles: Int16Array[], counts = (_at: number) => true): number {
  let most = 0;
  for (const errors of tiles) {
    for (let at = 0; at < errors.length; at++) {
      if (counts(at)) most = Math.max(most, Math.abs(errors[at]));
    }
  }
  return most;
}

function rms(errors: Int16Array): number {
  return Math.sqrt(errors.reduce((sum, error) => sum + error * error, 0) / errors.length);
}

const photo = photograph(384, 200);

test('colour is lossy by default, within a few levels, and exact on request', async () => {
  const lossy = await store(photo, true);
  const exact = await store(photo, true, {images: {lossless: true}});
  expect(Math.max(...lossy.errors.map(rms))).toBeLessThan(2.5);
  expect(worst(lossy.errors.slice(-1))).toBe(0);
  expect(worst(exact.errors)).toBe(0);
  expect(lossy.size).toBeLessThan(exact.size / 2);
});

test("an image's own options come before the file's", async () => {
  const rough = await store(photo, true, {
    images: {lossless: true},
    own: {lossless: false, quality: 30}
  });
  expect(rough.size).toBeLessThan((await store(photo, true)).size);
});

test('tiles meet without a seam', async () => {
  const {errors} = await store(photo, true);
  const column = (tile, x) =>
    errors[tile].filter((_, at) => at % 4 < 3 && (at >> 2) % TILE_SIZE === x);
  const jump = (left, right) => rms(left.map((error, at) => error - right[at]));
  const inside = jump(column(0, 63), column(0, 64));
  expect(jump(column(0, TILE_SIZE - 1), column(1, 0))).toBeLessThan(1.25 * inside);
});

test('alpha is exact, and colour survives where alpha is 0', async () => {
  const {errors} = await store(
    photograph(384, 200, (x, y) => (x < 150 ? 0 : (x * y) % 256)),
    true
  );
  expect(worst(errors, at => at % 4 === 3)).toBe(0);
  expect(Math.max(...errors.map(rms))).toBeLessThan(2.5);
});

test('a normal map keeps slopes that change with every texel', async () => {
  const random = randomNumbers(1);
  const bumps = paint(384, 200, () => [40 + 170 * random(), 40 + 170 * random(), 220, 255]);
  const {errors} = await store(bumps, false);
  expect(worst(errors)).toBeLessThanOrEqual(6);
});

test.each([
  ['a small palette', photograph(200, 90)],
  ['flat art', paint(512, 256, (x, y) => [(x >> 6) * 31, (y >> 6) * 80, x & 64 ? 255 : 0, 255])],
  ['one texel', paint(1, 1, () => [1, 2, 3, 4])]
])('%s is exact by default', async (_, bitmap) => {
  expect(worst((await store(bitmap, true)).errors.slice(0, 8))).toBe(0);
});

test('a tile of one colour takes a few bytes', async () => {
  const {size, errors} = await store(
    paint(512, 512, () => [128, 128, 255, 255]),
    false
  );
  expect(size).toBeLessThan(300 + 30 * errors.length + 1000);
  expect(worst(errors.slice(0, -1))).toBe(0);
});

test('a tile in any other image format never reaches a decoder', async () => {
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128"/>');
  const payload = Buffer.concat([Uint8Array.of(svg.length, 0, 0, 0), svg, Uint8Array.of(255)]);
  await expect(decodeTileBlock(payload)).rejects.toThrow('neither a JPEG nor a PNG');
});
