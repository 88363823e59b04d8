import {randomUUID} from 'node:crypto';
import {existsSync} from 'node:fs';
import {type FileHandle, mkdir, open, readdir, rename, rm, stat} from 'node:fs/promises';
import {basename, dirname, join} from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';
import PQueue from 'p-queue';
import {messageOf} from '../../common/messages.ts';
import {isPartName} from '../../files/container/part-names.ts';
import {ClusterFileError} from '../../files/errors.ts';
import type {ByteSource} from '../../files/sources/byte-source.ts';
import type {PartSink} from '../../files/write.ts';

const URL_START = /^(https?|file|blob|data):/i;

/** A longer read first looks whether the file has that much, as its header may claim anything. */
const TRUSTED_BYTES = 1 << 20;

/** Thousands of reads at once would run out of descriptors. */
const fileReads = new PQueue({concurrency: 16});

export function locate(address: string | URL): URL {
  if (typeof address !== 'string' || URL_START.test(address)) return new URL(address);
  return pathToFileURL(address);
}

async function readRange(path: string, offset: number, length: number): Promise<Uint8Array> {
  const file = await open(path);
  try {
    const left = length > TRUSTED_BYTES ? Math.max((await file.stat()).size - offset, 0) : length;
    const bytes = new Uint8Array(Math.min(length, left));
    let filled = 0;
    while (filled < bytes.length) {
      const {bytesRead} = await file.read(bytes, filled, bytes.length - filled, offset + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
  } finally {
    await file.close();
  }
}

/** Opens the file for each read, so that there is nothing to leak. */
export function fileSource(url: URL): ByteSource {
  const path = fileURLToPath(url);
  const fail = (cause: NodeJS.ErrnoException): never => {
    if (cause.code === 'ENOENT') throw new ClusterFileError('missing', `${path} does not exist.`);
    const message = `${path} cannot be read: ${messageOf(cause)}`;
    throw new ClusterFileError('unavailable', message, {cause});
  };
  return {
    name: path,
    read: (offset, length, signal) =>
      fileReads.add(() => {
        signal?.throwIfAborted();
        return readRange(path, offset, length).catch(fail);
      })
  };
}

function durableStream(path: string): WritableStream<Uint8Array> {
  let file: FileHandle;
  return new WritableStream({
    async start() {
      file = await open(path, 'wx');
    },
    write: bytes =>
      file.writeFile(bytes).catch(async error => {
        await file.close();
        throw error;
      }),
    close: () => file.sync().finally(() => file.close()),
    abort: () => file.close()
  });
}

/** Node's recursive `mkdir` never ends where a folder exists but takes no entries, as /proc does. */
async function makeFolder(folder: string): Promise<void> {
  if (existsSync(folder)) return;
  if (dirname(folder) !== folder) await makeFolder(dirname(folder));
  await mkdir(folder).catch(error => {
    if (error.code !== 'EEXIST') throw error;
  });
}

/**
 * Writes parts under other names, then moves them into place, the first one last. That one rename
 * turns readers from the old file to the new, since later parts of the two differ in name.
 */
export async function replaceFiles<Result>(
  path: string | URL,
  write: (sink: PartSink) => Promise<Result>
): Promise<{result: Result; paths: string[]}> {
  const first = fileURLToPath(locate(path));
  const folder = dirname(first);
  const draftId = randomUUID();
  const draftOf = (part: number) => join(folder, `.${draftId}.${part}.tmp`);
  const paths: string[] = [];
  // Before the work, so that a path that cannot be written is reported at once.
  const existing = await stat(first).catch(() => undefined);
  if (existing?.isDirectory()) throw new Error(`${first} is a folder.`);
  await makeFolder(folder);
  await (await open(draftOf(0), 'wx')).close();
  await rm(draftOf(0));
  try {
    const result = await write(({index, suffix}) => {
      paths.push(first + suffix);
      return durableStream(draftOf(index));
    });
    for (let part = paths.length - 1; part >= 0; part--) await rename(draftOf(part), paths[part]);
    const current = new Set(paths);
    for (const name of await readdir(folder)) {
      const isStale = isPartName(name, basename(first)) && !current.has(join(folder, name));
      if (isStale) await rm(join(folder, name), {force: true});
    }
    return {result, paths};
  } catch (error) {
    for (const part of paths.keys()) await rm(draftOf(part), {force: true});
    throw error;
  }
}
