import {readdirSync, readFileSync} from 'node:fs';
import parseExr from 'parse-exr';
import {expect, test, vi} from 'vitest';
import {folderWith, plyFile, squareDocument, terrainPly} from '../scene/files.ts';
import {lumanari, readPicture} from './command.ts';

/** Large enough for shaders to be compiled while it is read, but quick to build. */
function paddedPly(side) {
  const text = terrainPly(side).toString('latin1');
  const padding = 'element padding 300000\nproperty double value\nend_header';
  return Buffer.from(text.replace('end_header', padding) + '\0'.repeat(2_400_000), 'latin1');
}

test('a bare model is framed and lit, and --json prints only the statistics', async () => {
  const path = folderWith({'hills.ply': paddedPly(16)});
  const {code, stdout} = await lumanari(
    path(),
    'render hills.ply --renderer nanite --size 64x48 --frames 2 --out new/a.png --json'
  );
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({triangleCount: 512, instanceCount: 1});
  const {width, height, at} = await readPicture(path('new/a.png'));
  expect([width, height]).toEqual([64, 48]);
  expect(at(0, 47)).toEqual(at(63, 0));
  expect(at(32, 24)[0]).toBeGreaterThan(at(0, 0)[0] + 60);
  expect(at(32, 24)[0]).toBeLessThan(250);
});

test("the file's camera and lights win, whatever the lights' units", async () => {
  const {document, extension, material, scene, glb} = squareDocument();
  material.setMetallicFactor(0);
  const sun = extension('KHR_lights_punctual').createLight().setColor([0, 1, 0]).setIntensity(1e5);
  const camera = document.createCamera().setType('orthographic').setYMag(1);
  const rig = document.createNode().setTranslation([1, 0, 5]).setCamera(camera);
  scene.addChild(rig.setExtension('KHR_lights_punctual', sun));
  const path = folderWith({'a.glb': await glb()});
  await lumanari(path(), 'render a.glb --size 32x32 --set background=0,0,0');
  const {at} = await readPicture(path('a-render.png'));
  expect(at(15, 16)).toEqual([0, expect.toSatisfy(green => green > 150 && green < 240), 0]);
  expect(at(16, 16)).toEqual([0, 0, 0]);
});

test('options aim the camera and set renderer parameters', async () => {
  const {extension, material, glb} = squareDocument();
  material.setExtension('KHR_materials_unlit', extension('KHR_materials_unlit').createUnlit());
  const path = folderWith({'a.glb': await glb()});
  await lumanari(
    path(),
    'render a.glb -s 32x32 -o a.png --position -1,0,2 --look-at -1,0,0 --fov 90 ' +
      '--set toneMapMode=0 --set exposure=0.5 --set background=2,0,0'
  );
  const {at} = await readPicture(path('a.png'));
  const [half, red] = [
    [188, 188, 188],
    [255, 0, 0]
  ];
  expect([at(15, 16), at(16, 16), at(31, 8), at(31, 7)]).toEqual([red, half, half, red]);
});

test('a picture wider than any texture is saved as radiance', async () => {
  const {extension, material, glb} = squareDocument();
  material.setExtension('KHR_materials_unlit', extension('KHR_materials_unlit').createUnlit());
  const path = folderWith({'a.glb': await glb()});
  const {stdout} = await lumanari(
    path(),
    'render a.glb -s 9000x2 -o a.exr --position 0,0.5,1 --look-at 0,0.5,0 --fov 0.05 --portable ' +
      '--set exposure=0.5 --set background=20,0,0 --set temporalAntialiasing=false --json'
  );
  const {width, height, data} = parseExr(Uint8Array.from(readFileSync(path('a.exr'))).buffer, 1015);
  expect([width, height]).toEqual([9000, 2]);
  const pixelSide = Math.tan((0.025 * Math.PI) / 180);
  const expected = Float32Array.from({length: width * 4}, (_, at) => {
    const isSquare = Math.abs(((at >> 2) + 0.5 - width / 2) * pixelSide) < 1;
    return (isSquare ? [1, 1, 1, 1] : [20, 0, 0, 1])[at & 3];
  });
  expect(data.subarray(0, width * 4)).toEqual(expected);
  expect(JSON.parse(stdout).triangleCount).toBe(2);
});

test('Ctrl-C stops a long render, and leaves the old picture alone', async () => {
  const path = folderWith({'a.ply': terrainPly(2), 'old.png': 'old'});
  const running = lumanari(path(), 'render a.ply -s 8x8 -o old.png --frames 100000000');
  const hasScratch = () => readdirSync(path()).some(name => name.startsWith('.lumanari'));
  await vi.waitUntil(hasScratch, 60_000);
  running.child.kill('SIGINT');
  expect((await running).code).toBe(130);
  expect(readdirSync(path()).sort()).toEqual(['a.ply', 'old.png']);
  expect(readFileSync(path('old.png'), 'utf8')).toBe('old');
});

test('a model with nothing to draw gives a warning and clean JSON', async () => {
  const points = plyFile('ascii', {vertex: [['float x', 'float y', 'float z'], [[0, 0, 0]]]});
  const path = folderWith({'a.ply': points});
  const {code, stdout, stderr} = await lumanari(path(), 'render a.ply -s 8x8 -o a.jpg --json');
  expect([code, JSON.parse(stdout).triangleCount]).toEqual([0, 0]);
  expect(stderr).toContain('lumanari: warning: a.ply: it has no faces');
});

test.each([
  ['render cut.ply -o old.png', 1, 'Cannot read cut.ply: the file is cut short'],
  ['render a.ply -o old.png --size 0x9', 2, 'such as 1920x1080'],
  ['render a.ply -o a.webp --size 20000x9', 2, 'at most 16,383 pixels a side for WebP'],
  ['render a.ply -o a.ply', 2, '--out must end in one of .png'],
  ['render a.ply -o old.png --set pixelEror=2', 2, 'use "pixelError"'],
  ['render a.ply -o old.png --renderer nanit', 2, 'Unknown renderer subtype "nanit"']
])('"%s" exits with %i after one line, and changes no file', async (line, expected, cause) => {
  const files = {
    'a.ply': paddedPly(2),
    'cut.ply': terrainPly(2).subarray(0, -5),
    'old.png': 'old'
  };
  const path = folderWith(files);
  const {code, stdout, stderr} = await lumanari(path(), line);
  expect([code, stdout]).toEqual([expected, '']);
  // The graphics driver may have its own say.
  const ownLines = stderr.split('\n').filter(text => /^(lumanari|\s+at )/.test(text));
  expect(ownLines).toEqual([expect.stringContaining(cause)]);
  expect(readdirSync(path()).sort()).toEqual(Object.keys(files));
  expect(readFileSync(path('old.png'), 'utf8')).toBe('old');
});
