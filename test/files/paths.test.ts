import {execFile} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {mkdtemp, readdir, rm, writeFile} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {basename, join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {promisify} from 'node:util';
import {encodeClusters, openClusters, saveClusters} from 'lumanari/clusters';
import {afterEach, beforeEach, expect, test} from 'vitest';
import {serveFiles} from '../support/file-server.ts';
import {isWhole, smallModel} from './models.ts';

const [first, second] = [await smallModel(1), await smallModel(2)];
let folder;
let path;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'lumanari-files-'));
  path = join(folder, 'a 100% #1 ❤.clusters');
});
afterEach(() => rm(folder, {recursive: true}));

test('a saved file opens by its path or its URL, with its parts', async () => {
  const {paths, parts} = await saveClusters(first, path, {maxPartBytes: 20_000});
  expect(parts.length).toBeGreaterThan(2);
  expect((await readdir(folder)).sort()).toEqual(paths.map(part => basename(part)).sort());
  for (const source of [path, pathToFileURL(path), pathToFileURL(path).href, paths]) {
    expect(await isWhole(await openClusters(source), first)).toBe(true);
  }
});

test('the old file stands whole until the new one does, and then only its parts go', async () => {
  const before = await saveClusters(first, path, {maxPartBytes: 10_000});
  await writeFile(`${path}.backup.1`, '');
  const old = await openClusters(path);
  let standing;
  const onProgress = () => {
    standing = before.paths.map(part => readFileSync(part));
  };
  const {paths} = await saveClusters(second, path, {maxPartBytes: 30_000, onProgress});
  expect(await isWhole(await openClusters(standing), first)).toBe(true);

  const names = [...paths, `${path}.backup.1`].map(part => basename(part));
  expect((await readdir(folder)).sort()).toEqual(names.sort());
  expect(await isWhole(await openClusters(path), second)).toBe(true);
  await expect(old.meshes[1].readPage(3)).rejects.toMatchObject({code: 'changed'});
});

test('an aborted save leaves the old file and nothing else', async () => {
  await saveClusters(first, path, {maxPartBytes: 30_000});
  const before = await readdir(folder);
  const control = new AbortController();
  const onProgress = ({stage, done, total}) =>
    stage === 'write' && done > total / 2 && control.abort();
  const options = {maxPartBytes: 10_000, signal: control.signal, onProgress};
  await expect(saveClusters(second, path, options)).rejects.toMatchObject({name: 'AbortError'});
  expect(await readdir(folder)).toEqual(before);
  expect(await isWhole(await openClusters(path), first)).toBe(true);
});

test('a path that cannot be written fails before any mesh is taken', async () => {
  await writeFile(path, '');
  const meshes = {[Symbol.iterator]: () => expect.fail('A mesh was taken.')};
  await expect(saveClusters({meshes}, join(path, 'inside.clusters'))).rejects.toThrow(
    /EEXIST|ENOTDIR/
  );
  await expect(saveClusters({meshes}, folder)).rejects.toThrow('is a folder');
});

test('a missing file or part is named', async () => {
  await expect(openClusters(path)).rejects.toMatchObject({
    code: 'missing',
    message: `${path} does not exist.`
  });
  const {paths} = await saveClusters(first, path, {maxPartBytes: 30_000});
  await rm(paths[1]);
  await expect(isWhole(await openClusters(path), first)).rejects.toThrow(
    `${paths[1]} does not exist`
  );
});

test('files that are never closed let Node end, even in mid-download', async () => {
  await saveClusters(first, path);
  const bytes = Buffer.concat([await encodeClusters(first)], 128 << 20);
  const server = await serveFiles({ranged: bytes, whole: bytes}, ({path}) => ({
    ignoreRange: path === 'whole'
  }));
  const script = `
    import {openClusters} from 'lumanari/clusters';
    for (const source of process.argv.slice(1)) {
      const {meshes} = await openClusters(source);
      console.log((await meshes[0].readPage(1)).words.length);
    }`;
  const flags = ['--conditions=lumanari-source', '--import=tsx', '--input-type=module'];
  const sources = [path, server.url('ranged'), server.url('whole')];
  const {stdout} = await promisify(execFile)(
    process.execPath,
    [...flags, '-e', script, ...sources],
    {timeout: 30_000}
  ).finally(() => server.close());
  expect(stdout).toBe(`${first.meshes[0].pages[1].length}\n`.repeat(3));
  expect(server.bytesServed).toBeLessThan(bytes.length / 2);
});

test.runIf(process.platform === 'linux')('a folder that cannot be made is an error', async () => {
  await expect(saveClusters({meshes: []}, '/proc/none/a.clusters')).rejects.toThrow('/proc/none');
});
