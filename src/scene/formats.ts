// Tells formats apart by their contents, since Blobs and many URLs have no extension.

import {isClusterFile} from 'lumanari/clusters';
import {isBinaryStl} from './stl/binary.ts';

export type Format = 'clusters' | 'ply' | 'obj' | 'textStl' | 'binaryStl' | 'glb' | 'json';

export const HEAD_BYTES = 4096;

export function headText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes.subarray(0, HEAD_BYTES));
}

/** Refuses what often arrives in place of a file, and text that no reader takes. */
export function checkIsContent(head: string): void {
  if (head === '') throw new Error('the file is empty');
  if (head.startsWith('version https://git-lfs')) {
    throw new Error('it is a Git LFS pointer; fetch the file with "git lfs pull"');
  }
  if (/^\s*<(!doctype )?html/i.test(head)) throw new Error('it is a web page');
  if (/^(\ufffd\ufffd)?\0?([\t-~]\0){4}/.test(head)) {
    throw new Error('its text is UTF-16, not ASCII or UTF-8; save it as UTF-8');
  }
}

export function formatOf(bytes: Uint8Array, name: string, size: number | undefined): Format {
  const head = headText(bytes);
  const isNamed = (extension: string) => new RegExp(`\\.${extension}(\\.gz)?$`, 'i').test(name);
  if (isClusterFile(bytes)) return 'clusters';
  if (head.startsWith('glTF') && !isNamed('stl')) return 'glb';
  // Its first 80 bytes are free text, which may look like any other format's.
  if (isBinaryStl(bytes, size)) return 'binaryStl';
  checkIsContent(head);
  if (/^\s*ply\s/i.test(head)) return 'ply';
  if (/^\s*(\{|\/[/*])/.test(head) || isNamed('jsonc?')) return 'json';
  const isText = !head.includes('\0');
  // Some writers pad a solid's name, or the file, with zeros.
  if ((isText ? /^\s*(solid|facet\s+normal)/im : /outer\s+loop\s+vertex/i).test(head))
    return 'textStl';
  if (isNamed('obj') || /^(v|mtllib)[ \t]/m.test(head)) return 'obj';
  if (isNamed('stl')) return isText ? 'textStl' : 'binaryStl';
  if (/^(#\?|v\/1)/.test(head)) throw new Error('it is an environment; use "loadEnvironment"');
  throw new Error('it is not a PLY, OBJ, STL or glTF file');
}

/** Whether a JSON file is glTF, and not a scene. */
export function isGltf(text: string): boolean {
  try {
    return text.includes('"asset"') && 'asset' in JSON.parse(text);
  } catch {
    return false;
  }
}
