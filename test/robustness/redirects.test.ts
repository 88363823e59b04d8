import {encodeClusters} from 'lumanari/clusters';
import {loadScene, openModel} from 'lumanari/scene';
import {expect, onTestFinished, test} from 'vitest';
import {terrain} from '../clusters/meshes.ts';
import {build} from '../files/models.ts';
import {read, squareDocument} from '../scene/files.ts';
import {serveFiles} from '../support/file-server.ts';
import {useDevice} from '../support/gpu.ts';

const context = useDevice();

const {document, io} = squareDocument();
document.getRoot().listBuffers()[0].setURI('a.bin');
const {json, resources} = await io.writeJSON(document);
const scene = {version: 1, models: {a: {source: 'a.clusters'}}};
const FILES = {
  'a.gltf': Buffer.from(JSON.stringify(json)),
  'a.bin': resources['a.bin'],
  'moved/a.bin': resources['a.bin'],
  'a.json': Buffer.from(JSON.stringify(scene)),
  'a.clusters': await encodeClusters({meshes: [await build(terrain(4))]})
};

/** Two hosts with the same files. The first sends the paths in `moves` on. */
async function serveTwo(movesTo: (other) => Record<string, string>) {
  const other = await serveFiles(FILES);
  const moves = movesTo(other);
  const own = await serveFiles(FILES, ({path}) =>
    moves[path] ? {status: 302, headers: {location: moves[path]}} : undefined
  );
  onTestFinished(() => void Promise.all([own.close(), other.close()]));
  return {own, other};
}

test.each([
  ['a.gltf', 'a.bin'],
  ['a.json', 'a.clusters']
])(
  'what %s names is not followed to another host, unless that is allowed',
  async (first, named) => {
    const {own, other} = await serveTwo(other => ({[named]: other.url(named)}));
    await expect(loadScene(context.anari, own.url(first))).rejects.toThrow('--allow-network');
    expect(other.requests).toEqual([]);
    expect(own.requests).toHaveLength(2);
    await loadScene(context.anari, own.url(first), {allowNetwork: true});
  }
);

test('a redirect within the host is followed with its headers, but not for ever', async () => {
  const {own} = await serveTwo(() => ({'a.bin': 'moved/a.bin'}));
  await read(own.url('a.gltf'), {headers: {key: 'secret'}});
  expect(own.requests.at(-1)).toMatchObject({path: 'moved/a.bin', headers: {key: 'secret'}});
  const looping = await serveTwo(() => ({'a.bin': 'a.bin'}));
  await expect(read(looping.own.url('a.gltf'))).rejects.toThrow('redirected over 20 times');
});

test("the caller's own address may lead anywhere, and what it names may follow it there", async () => {
  const {own, other} = await serveTwo(other =>
    Object.fromEntries(Object.keys(FILES).map(path => [path, other.url(path)]))
  );
  await read(own.url('a.gltf'), {headers: {key: 'secret'}});
  expect(other.requests.at(-1).path).toBe('a.bin');
  expect(other.requests.at(-1).headers).not.toHaveProperty('key');
  expect((await openModel(own.url('a.clusters'))).parts).toHaveLength(1);
  await loadScene(context.anari, own.url('a.json'));
  expect(other.requests.at(-1)).toMatchObject({path: 'a.clusters', status: 206});
});
