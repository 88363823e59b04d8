import {existsSync} from 'node:fs';
import {open, readdir, realpath, stat} from 'node:fs/promises';
import {basename, dirname, join} from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {isPartName} from '../../files/container/part-names.ts';

const CHUNK_BYTES = 1 << 20;
/** Progress is told, and an abort is heard, between reads. */
const MOST_BYTES_A_READ = 1 << 24;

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

export async function openFileUrl(url: URL) {
  if (!existsSync(url)) throw new Error('there is no such file');
  const status = await stat(url);
  if (!status.isFile()) throw new Error('it is not a file');
  const file = await open(url);
  const next = async (room: Uint8Array) => {
    const target = room.length > 0 ? room : new Uint8Array(Math.min(status.size + 1, CHUNK_BYTES));
    const {bytesRead} = await file.read(target, 0, Math.min(target.length, MOST_BYTES_A_READ));
    return bytesRead > 0 ? target.subarray(0, bytesRead) : undefined;
  };
  return {chunks: {next, close: () => file.close()}, size: status.size};
}
