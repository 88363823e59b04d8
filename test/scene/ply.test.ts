import {gzipSync} from 'node:zlib';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {
  areaOf,
  areaVectors,
  corners,
  folderWith,
  inChunks,
  PLY_FORMATS,
  plyFile,
  quadrantsPng,
  read,
  readText
} from './files.ts';

const XYZ = ['float x', 'float y', 'float z'];
const INDICES = 'list uchar int vertex_indices';
const SQUARE = [
  [0, 0, 0],
  [1, 0, 0],
  [1, 1, 0],
  [0, 1, 0]
];
const square = (format, faces = [[[0, 1, 2, 3]]]) =>
  plyFile(format, {vertex: [XYZ, SQUARE], face: [[INDICES], faces]});

describe.each(PLY_FORMATS)('%s PLY', format => {
  test('gives normals, linear colours and top-down coordinates, past unknown data', async () => {
    const properties = [
      ...['short flags', ...XYZ, 'float nx', 'float ny', 'float nz', 'list uchar ushort views'],
      ...['uchar red', 'uchar green', 'uchar blue', 'float s', 'float t']
    ];
    const rows = SQUARE.map((p, n) => [
      -3,
      ...p,
      0,
      0,
      1,
      Array(n).fill(9),
      255,
      128,
      0,
      0.5,
      0.25
    ]);
    const {mesh, warnings} = await readText(
      plyFile(format, {
        camera: [['double focal'], [[35]]],
        vertex: [properties, rows],
        face: [['char group', INDICES], [[-1, [3, 1, 2]]]]
      })
    );
    expect(corners(mesh)).toEqual([SQUARE[3], SQUARE[1], SQUARE[2]]);
    expect(corners(mesh, 'normals')[0]).toEqual([0, 0, 1]);
    expect(corners(mesh, 'uv0')[0]).toEqual([0.5, 0.75]);
    expect(corners(mesh, 'colors')[0]).toEqual([1, expect.closeTo(0.21586, 5), 0, 1]);
    expect(warnings).toEqual([]);
  });

  test('keeps survey coordinates exactly', async () => {
    const points = SQUARE.map(([x, y]) => [4_500_000.123 + x, 5_400_000.456 + y, 312.789]);
    const vertex = [['double x', 'double y', 'double z'], points];
    const {mesh} = await readText(plyFile(format, {vertex, face: [[INDICES], [[[0, 1, 2]]]]}));
    expect(corners(mesh)).toEqual(points.slice(0, 3));
  });

  test('gives the same mesh however its stream is cut, and gzipped', async () => {
    const bytes = square(format, [[[0, 1, 2]], [[0, 1, 2, 3]], [[1, 2]], [[2, 3, 0]], [[2, 3, 1]]]);
    const {mesh} = await readText(bytes);
    expect(mesh.indices).toHaveLength(15);
    // The header fills all that the reader looks ahead, so the body really comes in pieces.
    const headerBytes = 1 << 20;
    const padding = 'ply\ncomment'.padEnd(headerBytes - bytes.indexOf('end_header') - 8);
    const padded = Buffer.concat([Buffer.from(padding), bytes.subarray('ply'.length)]);
    for (const size of [1, 2, 7, 50]) {
      expect((await read(inChunks(padded, size, headerBytes))).mesh).toEqual(mesh);
    }
    expect((await read(inChunks(gzipSync(bytes), 5))).mesh).toEqual(mesh);
  });

  test('splits vertices at seams of per-face coordinates, and faces by texture', async () => {
    const face = [
      [INDICES, 'list uchar float texcoord', 'int texnumber'],
      [
        [[0, 1, 2], [0, 0, 1, 0, 1, 1], 1],
        [[0, 2, 3], [0, 0, 0.5, 1, 0, 1], 1],
        [[1, 2, 3], [1, 0, 1, 1, 0, 1], 0],
        [[0, 1, 3], [], 0]
      ]
    ];
    const comments = ['TextureFile first one.png', 'TextureFile C:\\scans\\Second.PNG'];
    const png = await quadrantsPng();
    const path = folderWith({
      'scan.ply': plyFile(format, {vertex: [XYZ, SQUARE], face}, comments),
      'first one.png': png,
      'second.png': png
    });
    const {surfaces, warnings} = await read(path('scan.ply'));
    expect(surfaces.map(({material}) => material.samplers.baseColorTexture?.image.name)).toEqual([
      'C:\\scans\\Second.PNG',
      'first one.png',
      undefined
    ]);
    expect(surfaces[0].mesh.positions).toHaveLength(5 * 3);
    expect(corners(surfaces[0].mesh, 'uv0').flat()).toEqual([0, 1, 1, 1, 1, 0, 0, 1, 0.5, 0, 0, 0]);
    expect(corners(surfaces[1].mesh)).toEqual(SQUARE.slice(1));
    expect(warnings).toEqual([]);
  });

  test('gives each face its own colour', async () => {
    const face = [
      [INDICES, 'uchar red', 'uchar green', 'uchar blue'],
      [
        [[0, 1, 2], 255, 0, 0],
        [[0, 2, 3], 0, 0, 255]
      ]
    ];
    const {mesh} = await readText(plyFile(format, {vertex: [XYZ, SQUARE], face}));
    expect(corners(mesh, 'colors').map(String)).toEqual([
      ...Array(3).fill('1,0,0,1'),
      ...Array(3).fill('0,0,1,1')
    ]);
  });

  test('refuses a file that is cut anywhere in its body', async () => {
    const bytes = square(format);
    const end = format === 'ascii' ? bytes.length - 2 : bytes.length;
    for (let length = bytes.indexOf('end_header') + 11; length < end; length++) {
      await expect(readText(bytes.subarray(0, length))).rejects.toThrow(/cut short/);
    }
  });

  test('refuses a header that claims billions, also where the size is unknown', async () => {
    const text = square(format).toString('latin1').replace('vertex 4', 'vertex 4000000000');
    const bytes = Buffer.from(text, 'latin1');
    for (const file of [bytes, gzipSync(bytes)]) {
      await expect(readText(file)).rejects.toThrow(/claims 4000000000 of "vertex"/);
    }
  });

  test.each([4, -1])('refuses a face that names vertex %i', async vertex => {
    await expect(readText(square(format, [[[0, 1, 2]], [[0, 1, vertex]]]))).rejects.toThrow(
      `face 1 names vertex ${vertex}, but there are 4`
    );
  });

  test('reads a damaged file or refuses it by name, and never gives a stray index', async () => {
    const bytes = square(format, [[[0, 1, 2]], [[0, 1, 2, 3]]]);
    const edits = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), {maxLength: 3});
    const property = fc.asyncProperty(edits, async changes => {
      const damaged = Uint8Array.from(bytes);
      for (const [at, byte] of changes) damaged[at] = byte;
      const {mesh, cause} = await readText(damaged).catch(error => error);
      if (cause) expect(cause.constructor).toBe(Error);
      else if (mesh) expect(Math.max(...mesh.indices)).toBeLessThan(mesh.positions.length / 3);
    });
    await fc.assert(property, {seed: 1, numRuns: 300});
  });
});

test('polygons keep their area and winding, whichever way they face', async () => {
  const radii = fc.array(fc.integer({min: 1, max: 40}), {minLength: 4, maxLength: 24});
  const property = fc.asyncProperty(
    radii,
    fc.nat(2),
    fc.boolean(),
    async (star, axis, isFlipped) => {
      const step = (2 * Math.PI) / star.length;
      const points = star.map((radius, corner) => {
        const point = [5, 5, 5];
        point[(axis + 1) % 3] += radius * Math.cos(corner * step);
        point[(axis + 2) % 3] += radius * Math.sin(corner * step) * (isFlipped ? -1 : 1);
        return point;
      });
      const face = [[INDICES], [[[...star.keys()]]]];
      const {mesh} = await readText(plyFile('ascii', {vertex: [XYZ, points], face}));
      const products = star.reduce((sum, radius, at) => sum + radius * star.at(at - 1), 0);
      expect(areaOf(mesh)).toBeCloseTo((products * Math.sin(step)) / 2, 6);
      for (const area of areaVectors(mesh)) {
        expect(area[axis] * (isFlipped ? -1 : 1)).toBeGreaterThan(-1e-9);
      }
    }
  );
  await fc.assert(property, {seed: 1, numRuns: 200});
});

test.each([
  ['Windows line ends', text => text.replaceAll('\n', '\r\n')],
  ['old Mac line ends', text => text.replaceAll('\n', '\r')],
  ['a byte-order mark', text => `\ufeff${text}`],
  ['tabs and blank lines', text => text.replaceAll(' ', ' \t').replaceAll('\n', '\n\n')],
  ['no last line end', text => text.trimEnd()],
  ['a comment with accents', text => text.replace('element', 'comment end_header é ♥\nelement')]
])('text with %s reads as clean text does', async (_, resave) => {
  const text = square('ascii').toString();
  expect((await readText(resave(text))).mesh).toEqual((await readText(text)).mesh);
});

test('a word among the numbers is refused with its line', async () => {
  const text = square('ascii').toString().replace('1 1 0', '1 0,5 0');
  await expect(readText(text)).rejects.toThrow(/line 12: "0,5" is not a number; .* decimal points/);
});

test('a column that the header leaves out is refused', async () => {
  const text = square('ascii').toString().replace('3 \n', '3 7\n');
  await expect(readText(text)).rejects.toThrow(/more numbers than its header describes/);
});

test('points alone are skipped with a warning', async () => {
  const {parts, warnings} = await readText(plyFile('ascii', {vertex: [XYZ, SQUARE]}));
  expect(parts).toEqual([]);
  expect(warnings).toEqual(['model: it has no faces, so its 4 points are skipped.']);
});
