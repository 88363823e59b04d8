import {symlinkSync} from 'node:fs';
import {createServer} from 'node:http';
import {pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';
import {openModel} from 'lumanari/scene';
import {expect, onTestFinished, test} from 'vitest';
import {modelFile} from '../../src/scene/input/model-file.ts';
import {folderWith, read, readText, terrainPly} from './files.ts';

const objNaming = library => `mtllib ${library}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n`;
const RED = 'newmtl a\nKd 1 0 0\n';
const isRed = ({surfaces}) => String(surfaces[0].material.parameters.baseColor) === '1,0,0';

async function serve(files) {
  const requests = [];
  const keys = [];
  const server = createServer(({url, headers}, response) => {
    requests.push(url);
    keys.push(headers['x-key']);
    response.statusCode = url in files ? 200 : 404;
    response.end(files[url]);
  });
  await new Promise<void>(resolve => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return {origin: `http://127.0.0.1:${server.address().port}`, requests, keys};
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
    [path('notes.txt'), 'not a PLY, OBJ, STL or glTF file'],
    [path('wide.obj'), 'not ASCII or UTF-8'],
    [path('cut.gltf'), 'not valid glTF'],
    [path('package.json'), 'JSON, but not glTF'],
    [path('pointer.glb'), 'Git LFS pointer'],
    [path('cut.ply.gz'), 'cut.ply.gz: its gzip data is damaged or cut short'],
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

test('progress comes to its end although the file goes on after the model', async () => {
  const files = {'/a.ply': Buffer.concat([terrainPly(20), new Uint8Array(1 << 24)])};
  for (const folder of [(await serve(files)).origin, folderWith(files)()]) {
    const reports = [];
    await read(`${folder}/a.ply`, {onProgress: (...report) => reports.push(report)});
    const [bytesRead, size] = reports.at(-1);
    expect(bytesRead).toBeGreaterThanOrEqual(terrainPly(20).length);
    expect(size).toBe(bytesRead);
  }
});

test('progress counts the files that a model names, over HTTP too', async () => {
  const files = {'/a.obj': objNaming('a.mtl'), '/a.mtl': RED};
  const total = files['/a.obj'].length + RED.length;
  for (const folder of [(await serve(files)).origin, folderWith(files)()]) {
    const reports = [];
    await read(`${folder}/a.obj`, {onProgress: (...report) => reports.push(report)});
    expect([reports[0][1], reports.at(-1)]).toEqual([files['/a.obj'].length, [total, total]]);
  }
});

test('aborting ends a download that has stalled', async () => {
  const server = createServer((_, response) => response.write('v 0 0 0\n'));
  await new Promise<void>(resolve => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const controller = new AbortController();
  const options = {
    signal: controller.signal,
    onProgress: () => setTimeout(() => controller.abort())
  };
  await expect(
    read(`http://127.0.0.1:${server.address().port}/a.obj`, options)
  ).rejects.toMatchObject({name: 'AbortError'});
});

test("headers go to the source's origin alone", async () => {
  const other = await serve({'/b.mtl': RED});
  const own = await serve({'/a.obj': objNaming(`a.mtl ${other.origin}/b.mtl`), '/a.mtl': RED});
  const options = {headers: {'x-key': 'secret'}, allowNetwork: true};
  await read(`${own.origin}/a.obj`, options);
  await expect(openModel(`${own.origin}/a.clusters`, options)).rejects.toThrow('404');
  expect([own.keys, other.keys]).toEqual([['secret', 'secret', 'secret'], [undefined]]);
});

test('a file from the web does not read the disk for a local model either', async () => {
  const path = folderWith({'a.png': 'bytes'});
  const {origin} = await serve({'/a.mtl': RED});
  const model = modelFile(path('a.obj'), {allowNetwork: true, allowOutsideFolder: true});
  const library = await model.resolve(`${origin}/a.mtl`);
  await expect(library.resolve(pathToFileURL(path('a.png')).href)).rejects.toThrow(
    'may not read from there'
  );
});

test('among Files of one name, the folder decides', async () => {
  const files = [new File(['newmtl a'], 'top/old/a.mtl'), new File([RED], 'top/New/a.mtl')];
  const model = new File([objNaming('..\\new\\a.mtl')], 'top/models/a.obj');
  expect(isRed(await read(model, {files}))).toBe(true);
});
