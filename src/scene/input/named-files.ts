import {messageOf, quote} from '../errors.ts';
import type {ModelImage, Warn} from '../model.ts';
import type {SizeLimit} from './limits.ts';
import {type ModelFile, readWhole} from './model-file.ts';

export interface NamedFile {
  file: ModelFile;
  bytes: Uint8Array;
}

/**
 * Reads a file that OBJ, MTL or PLY names by a path. That is often a path on the author's machine,
 * so a file of the same name beside `from` stands in for it.
 */
export async function readNamedFile(
  from: ModelFile,
  path: string,
  limit?: SizeLimit
): Promise<NamedFile> {
  const readAt = async (reference: string) => {
    const file = await from.resolve(reference);
    return {file, bytes: await readWhole(file, limit)};
  };
  if (/^https?:\/\//i.test(path)) return readAt(path);
  const segments = path
    .replace(/^"(.*)"$/, '$1')
    .split(/[\\/]+/)
    .map(encodeURIComponent);
  try {
    return await readAt(segments.join('/'));
  } catch (error) {
    if (segments.length === 1) throw error;
    return readAt(segments[segments.length - 1]).catch(() => Promise.reject(error));
  }
}

export function missingTextureMessage(name: string, cause: unknown): string {
  return `the texture ${quote(name)} is left out: ${messageOf(cause)}`;
}

export async function readNamedImage(
  from: ModelFile,
  path: string,
  warn: Warn
): Promise<ModelImage | undefined> {
  try {
    return {name: path, bytes: (await readNamedFile(from, path)).bytes};
  } catch (error) {
    warn(missingTextureMessage(path, error));
    return undefined;
  }
}
