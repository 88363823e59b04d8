// Whatever kind of reference a file holds, it stays in its folder and off the network.

import {renameSync, symlinkSync} from 'node:fs';
import {pathToFileURL} from 'node:url';
import {encodeClusters, saveClusters} from 'lumanari/clusters';
import {describeScene, loadScene} from 'lumanari/scene';
import {expect, onTestFinished, test, vi} from 'vitest';
import {reportFailure, reportStatus} from '../../src/node/commands/reporting.ts';
import {terrain} from '../clusters/meshes.ts';
import {build} from '../files/models.ts';
import {folderWith, plyFile} from '../scene/files.ts';
import {serveFiles} from '../support/file-server.ts';
import {useDevice} from '../support/gpu.ts';

const context = useDevice();
const content = {meshes: [await build(terrain(40))]};

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n';
const scene = parts => ({a: JSON.stringify({version: 1, ...parts})});
const gltf = parts => ({a: JSON.stringify({asset: {version: '2.0'}, ...parts})});
const PLY_ELEMENTS = {
  vertex: [[...'xyzst'].map(name => `float ${name}`), [[0, 0, 0, 0, 0]]],
  face: [['list uchar int vertex_indices'], [[[0, 0, 0]]]]
};

const NAMING = {
  'a glTF buffer': uri => gltf({buffers: [{uri, byteLength: 1}]}),
  'a glTF image': uri => gltf({images: [{uri}]}),
  'a material library': path => ({a: `mtllib ${path}\n${TRIANGLE}`}),
  'an MTL map': path => ({a: `mtllib b\n${TRIANGLE}`, b: `newmtl a\nmap_Kd ${path}`}),
  'a PLY texture': path => ({a: plyFile('ascii', PLY_ELEMENTS, [`TextureFile ${path}`])}),
  "a scene's model": source => scene({models: {a: {source}}}),
  "a scene's array": source => scene({arrays: {a: {source}}}),
  "a scene's texture": source => scene({textures: {a: {source}}}),
  "a scene's clusters": source => scene({geometries: {a: {'@@type': 'clusters', source}}}),
  "a scene's environment": source => scene({lights: [{'@@id': 'a', '@@type': 'hdri', source}]}),
  'an array of an inner scene': source =>
    scene({models: {a: {scene: {version: 1, arrays: {a: {source}}}}}}),
  "the buffer of a scene's model": uri => ({
    ...scene({models: {a: {source: 'b'}}}),
    b: gltf({buffers: [{uri, byteLength: 1}]}).a
  })
};

/** All that loading says. */
async function messagesOf(path: string): Promise<string> {
  context.statuses.length = 0;
  const {message = ''} = await loadScene(context.anari, path).catch(error => error);
  return [message, ...context.statuses.map(status => status.message)].join();
}

test.each(Object.entries(NAMING))('%s cannot lead outside', async (_, filesNaming) => {
  const server = await serveFiles({secret: Buffer.from('Secret')});
  onTestFinished(() => server.close());
  const outside = folderWith({secret: 'Secret'});
  const messagesFor = reference => {
    const pathOf = folderWith(filesNaming(reference));
    symlinkSync(outside('secret'), pathOf('link'));
    symlinkSync(outside(), pathOf('folder'));
    return messagesOf(pathOf('a'));
  };
  const relative = `../${outside().split(/[\\/]/).at(-1)}/secret`;
  const absolute = pathToFileURL(outside('secret')).pathname;
  for (const reference of [relative, absolute, 'link', 'LINK', 'folder/secret']) {
    expect(await messagesFor(reference)).toContain('--allow-outside-folder');
  }
  expect(await messagesFor(server.url('secret'))).toContain('--allow-network');
  expect(server.requests).toEqual([]);
});

test('a later part of a .clusters file may not be a link that leads outside', async () => {
  const [pathOf, outside] = [folderWith(), folderWith()];
  const {paths} = await saveClusters(content, pathOf('a.clusters'), {maxPartBytes: 4096});
  await loadScene(context.anari, paths[0]);
  renameSync(paths[1], outside('part'));
  symlinkSync(outside('part'), paths[1]);
  await expect(loadScene(context.anari, paths[0])).rejects.toThrow('--allow-outside-folder');
  await loadScene(context.anari, paths[0], {allowOutsideFolder: true});
});

test('a scene whose folder is reached by a link loads, and is saved with the same names', async () => {
  const models = {a: {source: 'parts/a.clusters'}};
  const pathOf = folderWith({
    'real/a.json': scene({models}).a,
    'real/parts/a.clusters': await encodeClusters(content)
  });
  symlinkSync(pathOf('real'), pathOf('link'));
  const loaded = await loadScene(context.anari, pathOf('link/a.json'));
  expect((await describeScene(loaded, {base: pathOf('link/b.json')})).models).toEqual(models);
});

test('text from a file cannot drive the terminal', () => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const {exitCode} = process;
  const message = `a\x1b]0;b\x07\r\nc\x9b2J\u202ed${' '.repeat(1e6)}`;
  reportStatus({severity: 'warning', message});
  reportFailure(new Error(message));
  const lines = write.mock.calls.flat();
  write.mockRestore();
  process.exitCode = exitCode;
  expect(lines).toEqual(['warning', 'error'].map(kind => `lumanari: ${kind}: a ]0;b c 2J d\n`));
});
