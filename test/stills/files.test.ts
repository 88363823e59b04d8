import {readdirSync, readFileSync} from 'node:fs';
import Alea from 'alea';
import {decode} from 'fast-png';
import parseExr from 'parse-exr';
import sharp from 'sharp';
import {expect, test} from 'vitest';
import {formatOf} from '../../src/node/stills/formats.ts';
import {saveStill} from '../../src/node/stills/save-still.ts';
import {folderWith} from '../scene/files.ts';

const [width, height] = [37, 41];
const FLOAT_TYPE = 1015;

function pixelsOf(Type, valueAt, {x = 0, y = 0, columns = width, rows = height} = {}) {
  return Type.from({length: columns * rows * 4}, (_, at) =>
    valueAt(x + ((at >> 2) % columns), y + Math.floor((at >> 2) / columns), at & 3)
  );
}

/** In four unequal tiles, the last one first. */
async function save(name, Type, valueAt) {
  const path = folderWith({});
  await saveStill(path(name), {format: formatOf(name), width, height}, async still => {
    for (const [x, columns] of [
      [30, 7],
      [0, 30]
    ]) {
      for (const [y, rows] of [
        [20, 21],
        [0, 20]
      ]) {
        const data = pixelsOf(Type, valueAt, {x, y, columns, rows});
        await still.write({x, y, width: columns, height: rows, data});
      }
    }
  });
  expect(readdirSync(path())).toEqual([name]);
  return readFileSync(path(name));
}

const byteAt = (x, y, component) => [3 * x, 5 * y, x + y, 255 - x][component];

test('a PNG holds every byte of its tiles', async () => {
  const png = decode(await save('a.png', Uint8Array, byteAt));
  expect(png).toMatchObject({width, height, data: pixelsOf(Uint8Array, byteAt)});
});

test.each([
  ['a.TIF', 0],
  ['a.jpg', 3],
  ['a.webp', 3]
])('%s shows its tiles', async (name, tolerance) => {
  const opaque = (x, y, component) => (component === 3 ? 255 : byteAt(x, y, component));
  const read = await sharp(await save(name, Uint8Array, opaque))
    .ensureAlpha()
    .raw()
    .toBuffer();
  const error = pixelsOf(Uint8Array, opaque).reduce(
    (sum, byte, at) => sum + Math.abs(byte - read[at]),
    0
  );
  expect(error / read.length).toBeLessThanOrEqual(tolerance);
});

const random = Alea(1);
const noise = new Float32Array(
  Uint32Array.from({length: width * height * 4}, () => random.uint32() & 0xbfffffff).buffer
);

test.each([
  ['a ramp', (x, y, component) => [1e6 * x, 1e-6 * y, Math.PI, x < 9 ? 0.5 : 1][component]],
  ['noise, which does not compress', (x, y, component) => noise[(y * width + x) * 4 + component]]
])('an EXR holds every float of %s', async (_, valueAt) => {
  const file = await save('a.exr', Float32Array, valueAt);
  const exr = parseExr(Uint8Array.from(file).buffer, FLOAT_TYPE);
  // This reader puts the last row first.
  const expected = (x, row, component) => valueAt(x, height - 1 - row, component);
  expect(exr).toMatchObject({width, height, data: pixelsOf(Float32Array, expected)});
});

test.each([
  ['fails', {width, height}, 'lost'],
  ['has no room', {width: 1e6, height: 1e8}, /needs 400000.00 GB/]
])('a picture that %s leaves the old file alone', async (_, size, message) => {
  const path = folderWith({'a.png': 'old'});
  const saving = saveStill(path('a.png'), {format: formatOf('a.png'), ...size}, () =>
    Promise.reject(new Error('lost'))
  );
  await expect(saving).rejects.toThrow(message);
  expect(readdirSync(path())).toEqual(['a.png']);
  expect(readFileSync(path('a.png'), 'utf8')).toBe('old');
});
