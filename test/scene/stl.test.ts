import {gzipSync} from 'node:zlib';
import {expect, test} from 'vitest';
import {areaOf, corners, folderWith, inChunks, read, readText} from './files.ts';

const FACETS = [
  [0, 0, 0, 2, 0, 0, 2, 1, 0],
  [0, 0, 0, 2, 1, 0, 0, 1, -0.5]
];

function binaryStl({
  header = 'a part',
  facets = FACETS,
  count = facets.length,
  attributes = [0, 0]
} = {}) {
  const records = facets.flatMap((facet, index) => [
    Float32Array.of(0, 0, 1, ...facet),
    Uint16Array.of(attributes[index])
  ]);
  const numbers = [Uint32Array.of(count), ...records].map(({buffer}) => Buffer.from(buffer));
  return Buffer.concat([Buffer.from(header.padEnd(80), 'latin1'), ...numbers]);
}

function solid(facet) {
  const vertices = Array.from({length: facet.length / 3}, (_, at) =>
    facet.slice(at * 3, at * 3 + 3)
  );
  const loop = vertices.map(
    vertex => `   vertex ${vertex.map(x => x.toExponential(6)).join(' ')}\n`
  );
  return `solid pièce 1\n facet normal 0 0 1\n  outer loop\n${loop.join('')}  endloop\n endfacet\nendsolid pièce 1\n`;
}

const TEXT = FACETS.map(solid).join('');

test.each([
  ['binary', binaryStl()],
  ['binary that starts with "solid"', binaryStl({header: 'solid part\nfacet normal'})],
  ['binary that starts as JSON does', binaryStl({header: '{"units": "mm"}'})],
  ['binary with no count', folderWith => folderWith({'A.STL': binaryStl({count: 0})})('A.STL')],
  ['binary of unknown size', gzipSync(binaryStl({header: 'solid part'}))],
  ['binary in pieces', inChunks(binaryStl(), 7)],
  ['text', Buffer.from(TEXT)],
  ['text in pieces', inChunks(Buffer.from(TEXT), 7)],
  ['text from Windows', Buffer.from(`\ufeff${TEXT.toUpperCase().replaceAll('\n', '\r\n')}`)],
  ['text padded with zeros', Buffer.from(`${TEXT.replace('1\n', '\0\0\n')}\0\0\0`)],
  ['text with tabs', Buffer.from(TEXT.replaceAll(' ', '\t').trim())],
  ['text with a facet a line', Buffer.from(TEXT.replace(/\n(?= {2}| end)/g, ' '))],
  ['text with normals of NaN', Buffer.from(TEXT.replaceAll('0 0 1', '-1.#IND00e+000 nan nan'))]
])('%s gives the same welded mesh', async (_, source) => {
  const {mesh, warnings} = await read(typeof source === 'function' ? source(folderWith) : source);
  expect(corners(mesh).flat()).toEqual(FACETS.flat());
  expect(mesh.positions.length).toBe(4 * 3);
  expect([mesh.colors, warnings]).toEqual([undefined, []]);
});

test('a concave loop keeps its area', async () => {
  const {mesh} = await readText(solid([2, 0, 0, 2, 1, 0, 1, 1, 0, 1, 2, 0, 0, 2, 0, 0, 0, 0]));
  expect(areaOf(mesh)).toBe(3);
});

test('facets have their colours in both conventions', async () => {
  const colorsOf = async options =>
    corners((await read(binaryStl(options))).mesh, 'colors')
      .filter((_, at) => at % 3 === 0)
      .flat();
  const visCam = {attributes: [0x8000 | (31 << 10), 0x8000 | (31 << 5)]};
  const materialise = {header: 'COLOR=\0\xff\0\xff', attributes: [31, 0x8000]};
  expect(await colorsOf(visCam)).toEqual([1, 0, 0, 1, 0, 1, 0, 1]);
  expect(await colorsOf(materialise)).toEqual([1, 0, 0, 1, 0, 1, 0, 1]);
});

test('a damaged file is refused with the cause', async () => {
  const greedy = binaryStl({count: 4e9});
  for (const [source, cause] of [
    [greedy, 'claims 4000000000 facets, but it holds 2'],
    [gzipSync(greedy), 'claims 4000000000 facets, but it holds 2'],
    [binaryStl().subarray(0, -1), 'claims 2 facets, but it holds 1'],
    [Buffer.from(TEXT.slice(0, TEXT.lastIndexOf('vertex'))), 'cut short, in a facet'],
    [
      Buffer.from(TEXT.replace('2.0', '2,0')),
      'line 5: "2,000000e+0" is not a number; save it with'
    ],
    [Buffer.from(TEXT.replace('vertex', 'vortex')), 'line 4: "vortex']
  ]) {
    await expect(read(source)).rejects.toThrow(cause);
  }
});

test('what may be missing or is left over is reported', async () => {
  expect((await read(binaryStl({count: 1}))).warnings[0]).toMatch('what follows the 1 facets');
  const unended = await readText(TEXT.slice(0, TEXT.lastIndexOf('endsolid')));
  expect(unended.warnings[0]).toMatch('may be cut short');
});

test('a large file has each position once, in whatever order its facets come', async () => {
  // So many corners span several batches and reads, and outgrow the first tables.
  const [facetCount, pointCount] = [30_000, 40_009];
  const pointAt = corner => {
    const point = (corner * 7919) % pointCount;
    return [point % 200, Math.floor(point / 200), corner % 2 ? 0 : -0];
  };
  const facets = Array.from({length: facetCount}, (_, facet) =>
    [0, 1, 2].flatMap(corner => pointAt(facet * 3 + corner))
  );
  const binary = binaryStl({facets});
  const path = folderWith({'binary.stl': binary, 'text.stl': facets.map(solid).join('')});
  for (const source of [path('binary.stl'), path('text.stl'), gzipSync(binary)]) {
    const {mesh} = await read(source);
    expect(mesh.positions.length).toBe(3 * pointCount);
    expect(corners(mesh).join()).toBe(facets.join());
  }
});
