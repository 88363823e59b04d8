import {messageOf, quote} from '../errors.ts';
import type {ModelImage, Warn} from '../model.ts';
import {type ModelFile, oncePerFile, readWhole} from './model-file.ts';

/**
 * Reads a file that OBJ, MTL or PLY names by a path. That is often a path on the author's machine,
 * so a file of the same name beside `from` stands in for it.
 */
export async function readNamedFile<Contents>(
  from: ModelFile,
  path: string,
  read: (file: ModelFile) => Promise<Contents>
): Promise<Contents> {
  const readAt = async (reference: string) => read(await from.resolve(reference));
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

/** The function returned gives the same object for the same file, so that it is decoded once. */
export function namedImageReader(warn: Warn) {
  const readOnce = oncePerFile(readWhole);
  const images = new Map<Uint8Array, ModelImage>();
  return async (from: ModelFile, path: string): Promise<ModelImage | undefined> => {
    try {
      const bytes = await readNamedFile(from, path, readOnce);
      if (!images.has(bytes)) images.set(bytes, {name: path, bytes});
      return images.get(bytes);
    } catch (error) {
      warn(missingTextureMessage(path, error));
      return undefined;
    }
  };
}
