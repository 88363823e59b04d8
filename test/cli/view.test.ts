import {once} from 'node:events';
import {symlinkSync} from 'node:fs';
import {get} from 'node:http';
import {pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';
import {expect, onTestFinished, test} from 'vitest';
import {serveViewer} from '../../src/node/commands/view/server.ts';
import {unlitGltf} from '../browser/viewer-page.ts';
import {folderWith, quadrantsPng} from '../scene/files.ts';
import {lumanari} from './command.ts';

const objNaming = library =>
  `mtllib ${library}\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n`;
const mtlNaming = image => `newmtl a\nmap_Kd ${image}\n`;

async function serve(files, model, options = {}) {
  const pathOf = folderWith({'page/index.html': 'The page', 'secret.txt': 'Secret', ...files});
  const server = await serveViewer(pathOf(model), {page: pathOf('page'), ...options});
  onTestFinished(() => server.close());
  const urlOf = name => `${server.url}files${pathToFileURL(pathOf(name)).pathname}`;
  const statusesOf = names =>
    Promise.all(names.map(async name => (await fetch(urlOf(name))).status));
  return {server, pathOf, urlOf, statusesOf};
}

/** Unlike `fetch`, this sends any path and host as they are. */
async function rawStatus({url}, path, headers = {}) {
  const [response] = await once(get(url, {path, headers}), 'response');
  return response.resume().statusCode;
}

test('leads to the page, with the model and the options', async () => {
  const options = {renderer: 'raytrace', set: {background: [1, 0, 0]}};
  const {server} = await serve({'Modèle #1.obj': 'v 0 0 0'}, 'Modèle #1.obj', options);
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\//);
  const page = await fetch(server.url);
  expect(await page.text()).toBe('The page');
  const {model, ...rest} = Object.fromEntries(new URL(page.url).searchParams);
  expect(rest).toEqual({renderer: 'raytrace', background: '1,0,0'});
  expect(await (await fetch(new URL(model, page.url))).text()).toBe('v 0 0 0');
});

test('serves what a scene names, and what that names in turn, and nothing beside it', async () => {
  const {statusesOf} = await serve(
    {
      'm/scene.json': JSON.stringify({version: 1, models: {a: {source: 'parts/a%20b.obj'}}}),
      'm/parts/a b.obj': objNaming('a.mtl'),
      'm/parts/a.mtl': mtlNaming('Wood.PNG'),
      'm/parts/wood.png': await quadrantsPng(),
      'm/parts/unused.png': await quadrantsPng(),
      'm/.env': 'Secret'
    },
    'm/scene.json'
  );
  const needed = ['m/scene.json', 'm/parts/a b.obj', 'm/parts/a.mtl', 'm/parts/Wood.PNG'];
  expect(await statusesOf(needed)).toEqual([200, 200, 200, 200]);
  const others = ['m/parts/unused.png', 'm/.env', 'm/parts', 'secret.txt'];
  expect(await statusesOf(others)).toEqual([404, 404, 404, 404]);
});

test("serves a glTF file's buffers and images through a gzipped scene", async () => {
  const gltf = {
    ...JSON.parse(unlitGltf([1, 1, 1])),
    buffers: [{byteLength: 68, uri: 'caf%C3%A9.bin'}],
    materials: [{pbrMetallicRoughness: {baseColorTexture: {index: 0}}}],
    textures: [{source: 0}],
    images: [{uri: '100% wool.png'}]
  };
  const scene = {version: 1, models: {a: {source: 'a.gltf'}}};
  const files = {
    'scene.json.gz': gzipSync(`\ufeff${JSON.stringify(scene)}`),
    'a.gltf': JSON.stringify(gltf),
    'café.bin': new Uint8Array(68),
    '100% wool.png': await quadrantsPng()
  };
  const {statusesOf} = await serve(files, 'scene.json.gz');
  expect(await statusesOf(Object.keys(files))).toEqual([200, 200, 200, 200]);
});

test.each([
  [false, 404],
  [true, 200]
])(
  'with allowOutsideFolder %s, answers %i for files outside',
  async (allowOutsideFolder, status) => {
    const buffers = ['../secret.txt', 'link.bin'].map(source => ({source}));
    const files = {'m/scene.json': JSON.stringify({version: 1, arrays: {...buffers}})};
    const {server, pathOf, statusesOf} = await serve(files, 'm/scene.json', {allowOutsideFolder});
    symlinkSync(pathOf('secret.txt'), pathOf('m/link.bin'));
    expect(await statusesOf(['secret.txt', 'm/link.bin'])).toEqual([status, status]);
    const absolute = pathToFileURL(pathOf('secret.txt')).pathname;
    expect(await rawStatus(server, absolute, {referer: server.url})).toBe(status);
    expect(await rawStatus(server, absolute)).toBe(404);
  }
);

test('serves ranges of a .clusters file and of its parts', async () => {
  const files = {
    'a.clusters': '0123456789',
    'a.clusters.0a1b2c3d.1': 'abcdefghij',
    'a.clusters.bak': ''
  };
  const {urlOf, statusesOf} = await serve(files, 'a.clusters');
  const read = async (name, range) => {
    const response = await fetch(urlOf(name), {headers: {range: `bytes=${range}`}});
    return [response.status, response.headers.get('content-range'), await response.text()];
  };
  expect(await read('a.clusters', '2-4')).toEqual([206, 'bytes 2-4/10', '234']);
  expect(await read('a.clusters.0a1b2c3d.1', '8-99')).toEqual([206, 'bytes 8-9/10', 'ij']);
  expect(await read('a.clusters', '7-')).toEqual([206, 'bytes 7-9/10', '789']);
  expect(await read('a.clusters', '-2')).toEqual([206, 'bytes 8-9/10', '89']);
  expect(await read('a.clusters', '0-1,5-6')).toEqual([200, null, '0123456789']);
  expect((await read('a.clusters', '10-12')).slice(0, 2)).toEqual([416, 'bytes */10']);
  expect(await statusesOf(['a.clusters.bak'])).toEqual([404]);
});

test('refuses other hosts, other methods and paths that leave the page', async () => {
  const {server, urlOf} = await serve({'a.html': '<script></script>'}, 'a.html');
  const {pathname: root, port} = new URL(server.url);
  expect(await rawStatus(server, `${root}index.html`, {host: `localhost:${port}`})).toBe(200);
  for (const host of ['other.test', `127.0.0.1.other.test:${port}`])
    expect(await rawStatus(server, `${root}index.html`, {host})).toBe(403);
  const escapes = [
    '../secret.txt',
    '..%2fsecret.txt',
    '%2e%2e/secret.txt',
    'files/%2f',
    'files/%',
    '%00'
  ];
  for (const path of ['/', '/index.html', ...escapes.map(rest => root + rest)])
    expect([400, 403, 404]).toContain(await rawStatus(server, path));
  expect((await fetch(urlOf('a.html'), {method: 'PUT'})).status).toBe(405);
  expect((await fetch(urlOf('a.html'))).headers.get('content-type')).toBe(
    'application/octet-stream'
  );
});

test('says when its port is taken', async () => {
  const {server, pathOf} = await serve({'a.obj': ''}, 'a.obj');
  const options = {page: pathOf('page'), port: Number(new URL(server.url).port)};
  await expect(serveViewer(undefined, options)).rejects.toThrow(/EADDRINUSE.*--port/);
});

test('as a command, names a missing file in one line', async () => {
  const {code, stderr} = await lumanari(folderWith()('.'), 'view gone.glb');
  expect([code, stderr]).toEqual([
    1,
    'lumanari: error: Cannot read gone.glb: there is no such file.\n'
  ]);
});
