import {createReadStream, existsSync} from 'node:fs';
import {readdir, realpath, stat} from 'node:fs/promises';
import {basename, dirname, join} from 'node:path';
import {Readable} from 'node:stream';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {isPartName} from '../../files/container/part-names.ts';

const CHUNK_BYTES = 1 << 20;

/** Models made on Windows and macOS name their files in any case and Unicode form. */
async function asSpelledOnDisk(path: string): Promise<string> {
  if (existsSync(path) || dirname(path) === path) return path;
  const fold = (name: string) => name.normalize().toLowerCase();
  const folder = await asSpelledOnDisk(dirname(path));
  const names = await readdir(folder).catch(() => []);
  return join(folder, names.find(name => fold(name) === fold(basename(path))) ?? basename(path));
}

/** Where a `file:` URL leads once links are followed. */
export async function realFileUrl(url: URL): Promise<URL> {
  const path = await asSpelledOnDisk(fileURLToPath(url));
  if (!existsSync(path)) throw new Error('there is no such file');
  return pathToFileURL(await realpath(path));
}

/** The later parts that lie beside the first of a `.clusters` file. */
export async function partsBeside(url: URL): Promise<URL[]> {
  const path = fileURLToPath(url);
  const names = await readdir(dirname(path)).catch(() => []);
  const parts = names.filter(name => isPartName(name, basename(path)));
  return parts.map(name => pathToFileURL(join(dirname(path), name)));
}

export async function openFileUrl(
  url: URL
): Promise<{stream: ReadableStream<Uint8Array>; size: number}> {
  if (!existsSync(url)) throw new Error('there is no such file');
  const status = await stat(url);
  if (!status.isFile()) throw new Error('it is not a file');
  const stream = Readable.toWeb(createReadStream(url, {highWaterMark: CHUNK_BYTES}), {
    strategy: {highWaterMark: 2}
  });
  return {stream: stream as ReadableStream<Uint8Array>, size: status.size};
}
