import {symlinkSync} from 'node:fs';
import {createServer} from 'node:http';
import {pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';
import {expect, onTestFinished, test} from 'vitest';
import {folderWith, read, readText, terrainPly} from './files.ts';

const objNaming = library => `mtllib ${library}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n`;
const RED = 'newmtl a\nKd 1 0 0\n';
const isRed = ({surfaces}) => String(surfaces[0].material.parameters.baseColor) === '1,0,0';

async function serve(files) {
  const requests = [];
  const server = createServer(({url}, response) => {
    requests.push(url);
    response.writeHead(url in files ? 200 : 404).end(files[url]);
  });
  await new Promise<void>(resolve => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return {origin: `http://127.0.0.1:${server.address().port}`, requests};
}

test('a path, a file URL, an HTTP URL and Files all find what the model names', async () => {
  const name = 'café #1.mtl';
  const path = folderWith({
    'é 50%/a.obj': objNaming(name),
    [`é 50%/${name.normalize('NFD')}`]: RED
  });
  const {origin} = await serve({
    '/m/a.obj?v=2': objNaming(name),
    [`/m/${encodeURIComponent(name)}`]: RED
  });
  for (const source of [
    path('é 50%/a.obj'),
    pathToFileURL(path('é 50%/a.obj')),
    `${origin}/m/a.obj?v=2`
  ]) {
    expect(isRed(await read(source))).toBe(true);
  }
  expect(isRed(await readText(objNaming(name), {files: [new File([RED], name)]}))).toBe(true);
});

test('a model reads outside its folder only if allowed', async () => {
  const path = folderWith({
    'model-other/a.mtl': RED,
    'model/up.obj': objNaming('../model-other/a.mtl'),
    'model/link.obj': objNaming('link.mtl')
  });
  symlinkSync(path('model-other/a.mtl'), path('model/link.mtl'));
  for (const name of ['model/up.obj', 'model/link.obj']) {
    const refused = await read(path(name));
    expect(isRed(refused)).toBe(false);
    expect(refused.warnings[0]).toMatch(/outside the model's folder; .*--allow-outside-folder/);
    expect(isRed(await read(path(name), {allowOutsideFolder: true}))).toBe(true);
  }
});

test('a model reaches the network only if allowed', async () => {
  const {origin, requests} = await serve({'/a.mtl': RED});
  const text = objNaming(`${origin}/a.mtl`);
  for (const source of [folderWith({'a.obj': text})('a.obj'), new Blob([text])]) {
    requests.length = 0;
    expect((await read(source)).warnings[0]).toMatch(/on the network; .*--allow-network/);
    expect(requests).toEqual([]);
    expect(isRed(await read(source, {allowNetwork: true}))).toBe(true);
  }
});

test('a model from the web never reads the disk', async () => {
  const uri = pathToFileURL(folderWith({'a.bin': 'data'})('a.bin')).href;
  const gltf = JSON.stringify({asset: {version: '2.0'}, buffers: [{uri, byteLength: 4}]});
  const {origin} = await serve({'/a.gltf': gltf});
  await expect(
    read(`${origin}/a.gltf`, {allowNetwork: true, allowOutsideFolder: true})
  ).rejects.toThrow('a model may not read from there');
});

test('what is no model is refused with the cause', async () => {
  const {origin} = await serve({'/page.obj': '<!DOCTYPE html><p>Sign in'});
  const path = folderWith({
    'empty.ply': '',
    'notes.txt': 'hello',
    'wide.obj': Buffer.from('v 10 20 30', 'utf16le'),
    'cut.gltf': '{"asset": {',
    'package.json': '{"name": "a"}',
    'pointer.glb': 'version https://git-lfs.github.com/spec/v1\n',
    'cut.ply.gz': gzipSync(terrainPly(20)).subarray(0, 500)
  });
  for (const [source, cause] of [
    [path('absent.ply'), 'absent.ply: there is no such file'],
    [path(), 'it is not a file'],
    [path('empty.ply'), 'the file is empty'],
    [path('notes.txt'), 'not a PLY, OBJ or glTF file'],
    [path('wide.obj'), 'not ASCII or UTF-8'],
    [path('cut.gltf'), 'not valid glTF'],
    [path('package.json'), 'JSON, but not glTF'],
    [path('pointer.glb'), 'Git LFS pointer'],
    [path('cut.ply.gz'), 'cut.ply.gz: unexpected end of file'],
    [`${origin}/absent.glb`, 'the server answered 404'],
    [`${origin}/page.obj`, 'a web page']
  ]) {
    await expect(read(source)).rejects.toThrow(cause);
  }
});

test('reading reports progress, and stops when aborted', async () => {
  const bytes = terrainPly(20);
  const path = folderWith({'a.ply': bytes})('a.ply');
  const reports = [];
  await read(path, {onProgress: (...report) => reports.push(report)});
  expect(reports.at(-1)).toEqual([bytes.length, bytes.length]);

  const controller = new AbortController();
  const options = {signal: controller.signal, onProgress: () => controller.abort()};
  await expect(read(path, options)).rejects.toMatchObject({name: 'AbortError'});
});
