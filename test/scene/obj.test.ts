import fc from 'fast-check';
import {expect, test} from 'vitest';
import {areaOf, corners, folderWith, inChunks, quadrantsPng, read, readText} from './files.ts';

const VERTICES = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n';

test('corners take their own coordinates and normals, and share a vertex where equal', async () => {
  const {mesh} = await readText(
    `${VERTICES}vt 0 0\nvt 1 0.25 0\nvn 0 0 1\nvn 0 1 0\nf 1/1/1 2/2/1 3/2/1\nf 1/1/1 3/2/2 4/1/2`
  );
  expect(mesh.positions).toHaveLength(5 * 3);
  expect(corners(mesh, 'uv0').join(' ')).toBe('0,1 1,0.75 1,0.75 0,1 1,0.75 0,1');
  expect(corners(mesh, 'normals').join(' ')).toBe('0,0,1 0,0,1 0,0,1 0,0,1 0,1,0 0,1,0');
});

test('negative indices count back from the face', async () => {
  const {mesh} = await readText(`${VERTICES}f -4 -3 -2\nv 5 5 5\nf -1 -2 1\n`);
  expect(corners(mesh).join(' ')).toBe('0,0,0 1,0,0 1,1,0 5,5,5 0,1,0 0,0,0');
});

test('faces with and without normals become separate meshes', async () => {
  const {surfaces} = await readText(`${VERTICES}vn 0 0 1\nf 1//1 2//1 3//1\nf 1 3 4\n`);
  expect(surfaces.map(({mesh}) => mesh.normals?.length)).toEqual([undefined, 9]);
});

test('numbers are read to the nearest double, in any notation', async () => {
  const number = fc.double({min: -1e9, max: 1e9, noNaN: true});
  const text = fc.oneof(
    number.map(String),
    number.map(value => value.toExponential(7).toUpperCase()),
    fc.tuple(number, fc.nat(12)).map(([value, digits]) => value.toFixed(digits)),
    fc.constantFrom('+1.5', '.5', '-.25', '7.', '4500000.123456')
  );
  const property = fc.asyncProperty(fc.tuple(text, text, text), async point => {
    const {mesh} = await readText(`v ${point.join(' ')}\nf 1 1 1`);
    expect([...mesh.positions]).toEqual(point.map(Number));
  });
  await fc.assert(property, {seed: 1, numRuns: 300});
});

test.each([1, 255])('vertex colours up to %i are sRGB, and white where missing', async white => {
  const {mesh} = await readText(`v 0 0 0\nv 1 0 0 ${white} ${white / 2} 0\nv 0 1 0 1\nf 1 2 3`);
  expect(corners(mesh, 'colors')).toEqual([
    [1, 1, 1, 1],
    [1, expect.closeTo(0.21404, 5), 0, 1],
    [1, 1, 1, 1]
  ]);
});

test('a concave polygon keeps its area', async () => {
  const outline = ['0 0', '3 0', '3 3', '2 3', '2 1', '1 1', '1 3', '0 3'];
  const {mesh} = await readText(`${outline.map(xy => `v ${xy} 0\n`).join('')}f 1 2 3 4 5 6 7 8`);
  expect(areaOf(mesh)).toBe(7);
});

test('comments, continued lines and any line ends change nothing, however the stream is cut', async () => {
  const {mesh} = await readText(`${VERTICES}f 1 2 3 4\n`);
  const untidy = `\ufeff# é\no thing\n  ${VERTICES.replaceAll(' ', '\t')}\ns off\nf 1 2 \\\n3 4 # quad`;
  for (const lineEnd of ['\n', '\r\n', '\r']) {
    const bytes = Buffer.from(`${'#'.padEnd(5000)}\n${untidy.slice(1)}`.replaceAll('\n', lineEnd));
    for (const size of [1, 3, 4096]) {
      const blob = Object.assign(inChunks(bytes, size), {name: 'A.OBJ'});
      expect(await read(blob)).toMatchObject({mesh, warnings: []});
    }
  }
  expect(await readText(untidy)).toMatchObject({mesh, warnings: []});
});

test('materials gather their faces and read their maps', async () => {
  const path = folderWith({
    'model.obj': `mtllib Looks/my looks.mtl\n${VERTICES}vt 0 0
      usemtl red paint\nf 1 2 3\nusemtl leaf\nf 1/1 3/1 4/1\nusemtl red paint\nf 2 3 4`,
    'Looks/my looks.mtl': `newmtl red paint\r\nKd 1 0 0\r\nKs 0.5 0.5 0.5\r\nNs 30\r\nd 0.5
      newmtl leaf\nKd 0 0 0\nmap_Kd -s 2 4 1 -clamp on maps\\leaf 100%.png\nmap_d maps\\leaf 100%.png
      newmtl unused\nmap_Kd absent.png`,
    'Looks/maps/leaf 100%.png': await quadrantsPng()
  });
  const {surfaces, warnings} = await read(path('model.obj'));
  const [paint, leaf] = surfaces;
  expect(warnings).toEqual([]);
  expect(surfaces.map(({mesh}) => mesh.indices.length)).toEqual([6, 3]);
  expect(paint.material.parameters).toMatchObject({
    baseColor: [1, 0, 0],
    roughness: 0.5,
    opacity: 0.5,
    alphaMode: 'blend'
  });
  expect(leaf.material.parameters).toMatchObject({baseColor: [1, 1, 1], alphaMode: 'mask'});
  expect(Object.keys(leaf.material.samplers)).toEqual(['baseColorTexture']);
  expect(leaf.material.samplers.baseColorTexture).toMatchObject({inOffset: [0, -3, 0, 0]});
  expect(leaf.material.samplers.baseColorTexture.wrapMode1).toBeUndefined();
});

test('what is missing or skipped is a warning, once', async () => {
  const path = folderWith({
    'a.obj': `mtllib a.mtl gone.mtl\n${VERTICES}l 1 2\nl 2 3\nf 1 2\nusemtl a\nf 1 2 3\nusemtl b\nf 1 3 4`,
    'a.mtl': 'newmtl a\nKd 0 1 0\nmap_Kd gone.png'
  });
  const {surfaces, warnings} = await read(path('a.obj'));
  expect(surfaces[0].material.parameters.baseColor).toEqual([0, 1, 0]);
  expect(warnings).toEqual([
    'a.obj: its lines are skipped.',
    'a.obj: 1 faces with fewer than 3 corners are skipped.',
    'a.obj: the material library "gone.mtl" is left out: there is no such file.',
    'a.obj: the texture "gone.png" is left out: there is no such file.',
    'a.obj: the material "b" is not defined, so it is grey.'
  ]);
});

test.each([
  ['f 1 2 5', 'line 5: a face names vertex 5, but 4 come before it'],
  ['f 0 1 2', 'line 5: a face names vertex 0'],
  ['vn 0 0 1\nf 1//2 2//1 3//1', 'line 6: a face names normal 2'],
  ['v 1 2', 'line 5: 3 numbers are needed'],
  ['v 1 2 0x10', 'line 5: "0x10" is not a number']
])('%j is refused with its line', async (line, message) => {
  await expect(readText(VERTICES + line)).rejects.toThrow(message);
});

test('smooth normals are shared across a texture seam', async () => {
  const roof = 'v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 2/2 1/2 4/2';
  const normals = corners((await readText(roof, {smoothNormals: true})).mesh, 'normals');
  for (const ridge of [0, 1, 3, 4]) expect(normals[ridge]).toEqual([0, 1, 0]);
  expect(normals[2]).toEqual([expect.closeTo(Math.SQRT1_2), expect.closeTo(Math.SQRT1_2), 0]);
});

test("a material is found however its name's accents and spaces are stored", async () => {
  const library = new File(['newmtl chêne clair\nKd 1 0 0'.normalize('NFD')], 'a.mtl');
  const text = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl\u00a0chêne\u00a0clair\nf 1 2 3';
  const {surfaces, warnings} = await readText(text, {files: [library]});
  expect([surfaces[0].material.parameters.baseColor, warnings]).toEqual([[1, 0, 0], []]);
});

test('a texture that is spelled in several ways is one image', async () => {
  const faces = ['a', 'b'].map(name => `usemtl ${name}\nf 1/1 2/1 3/1\n`).join('');
  const pathOf = folderWith({
    'a.obj': `mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n${faces}`,
    'a.mtl': 'newmtl a\nmap_Kd a.png\nnewmtl b\nmap_Kd ./A.png',
    'a.png': 'bytes'
  });
  const [one, other] = (await read(pathOf('a.obj'))).surfaces.map(
    ({material}) => material.samplers
  );
  expect(one.baseColorTexture.image).toBe(other.baseColorTexture.image);
});
