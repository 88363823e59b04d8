import {gzipSync} from 'node:zlib';
import {loadEnvironment} from 'lumanari/scene';
import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {folderWith, QUADRANT_COLORS, quadrantsPng} from './files.ts';
import {exrFile, hdrFile, STEPS_EXR} from './images.ts';

const context = useDevice({portable: true});

const grid = (width, height, texelAt) =>
  Array.from({length: height}, (_, y) => Array.from({length: width}, (_, x) => texelAt(x, y)));

/** Red counts the columns, green the rows, and each row is twice as bright as the one above. */
const RGBE = grid(300, 3, (x, y) => [x % 256, y, 128, 136 + y]);
const RADIANCE = grid(300, 3, (x, y) => [x % 256, y, 128].map(value => value * 2 ** y));

async function rowsOf(source) {
  const {data, dimensions} = (await loadEnvironment(context.anari, source)).state;
  const [width, height] = dimensions;
  const size = data.length / (width * height);
  return grid(width, height, (x, y) => [...data.slice((y * width + x) * size).slice(0, 3)]);
}

test('HDR, packed or flat, and EXR give the same radiance, gzipped or not', async () => {
  const path = folderWith({'Ciel d’été.HDR': hdrFile(RGBE)});
  const sources = [
    hdrFile(RGBE, {isPacked: false}),
    exrFile(RADIANCE),
    gzipSync(exrFile(RADIANCE))
  ];
  for (const source of [path('Ciel d’été.HDR'), ...sources]) {
    expect(await rowsOf(source)).toEqual(RADIANCE);
  }
  expect(context.statuses).toEqual([]);
});

test.each(Object.entries(STEPS_EXR))('an EXR file with %s keeps its texels', async (_, bytes) => {
  const {data} = (await loadEnvironment(context.anari, bytes)).getParameters();
  const at = (14 * 32 + 12) * 4;
  const expected = [1 + 1 / 64, 1 + 3 / 64, 1].map(value => expect.closeTo(value, 1.7));
  expect([...data.subarray(at, at + 3)]).toEqual(expected);
});

test('an HDR file may store its rows in any order', async () => {
  const columns = grid(3, 300, (y, x) => RGBE[y][x]);
  for (const [rows, size] of [
    [RGBE.toReversed(), '+Y 3 +X 300'],
    [RGBE.map(row => row.toReversed()), '-Y 3 -X 300'],
    [columns, '+X 300 -Y 3']
  ]) {
    expect(await rowsOf(hdrFile(rows, {size, isPacked: false}))).toEqual(RADIANCE);
  }
});

test('an ordinary image is an environment too', async () => {
  expect((await rowsOf(await quadrantsPng(2))).flat()).toEqual(QUADRANT_COLORS);
});

test('a sun that has overflowed becomes the brightest texel, with a warning', async () => {
  const file = exrFile([
    [
      [Infinity, 7, Number.NaN],
      [-0.5, 1, 2]
    ]
  ]);
  expect((await rowsOf(file)).flat(2)).toEqual([7, 7, 0, 0, 1, 2]);
  expect(context.statuses[0].message).toMatch('2 values are not finite');
});

test('a file that is cut short anywhere is refused', async () => {
  const texels = grid(16, 2, (x, y) => [x >> 2, y, 200, 128]);
  for (const file of [hdrFile(texels), hdrFile(texels, {isPacked: false}), exrFile(texels)]) {
    for (let length = 4; length < file.length; length++) {
      await expect(rowsOf(file.subarray(0, length))).rejects.toThrow(
        /cut short|no line that gives/
      );
    }
  }
});

test('what is no environment is refused with the cause', async () => {
  for (const [source, cause] of [
    [hdrFile(RGBE, {size: '-Y 8000 +X 16000'}), 'claims 16000 × 8000 texels, which'],
    [hdrFile(RGBE, {size: '-Y 3 +X 299'}), 'row 0 has 300 texels'],
    [exrFile(RADIANCE, [2e9, 2e9]), 'claims 2000000000 × 2000000000 texels'],
    [Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nabcd'), 'save it as RGBE'],
    [Buffer.from('hello'), 'not HDR, EXR or another readable image'],
    [folderWith()('sky.hdr'), 'Cannot read sky.hdr: there is no such file.']
  ]) {
    await expect(rowsOf(source)).rejects.toThrow(cause);
  }
});

test('the top of the image is overhead', async () => {
  const {anari} = context;
  const sky = grid(16, 8, (_, y) => (y < 4 ? [0, 0, 4] : [2, 0, 0]));
  const light = anari.newLight('hdri', {radiance: await loadEnvironment(anari, exrFile(sky))});
  const frame = anari.newFrame({
    world: anari.newWorld({light}),
    camera: anari.newCamera('perspective', {fovy: 2}),
    renderer: anari.newRenderer('nanite'),
    size: [1, 8]
  });
  const {data} = await frame.map('radiance');
  expect([...data.subarray(0, 3), ...data.subarray(28, 31)]).toEqual(
    [0, 0, 4, 2, 0, 0].map(value => expect.closeTo(value, 2))
  );
});
