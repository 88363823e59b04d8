// How a saved scene gets at its files: by name where it may, and otherwise by holding them.

import {fromByteArray} from 'base64-js';
import {deflateSync} from 'fflate';
import type {ArrayParameters} from 'lumanari';
import {encodeClusters, type StreamedMesh} from 'lumanari/clusters';
import pMap from 'p-map';
import {realFileUrl} from '#platform/model-files';
import {isInside, type Permissions, permitted} from '../../input/access.ts';
import {isList} from '../committed.ts';
import {type ArrayEntry, COMPONENT_TYPES, type ComponentType} from '../format/description.ts';

/** Longer lists are stored as bytes, since nobody would read them. */
export const LONGEST_READABLE = 256;
const PAGES_AT_ONCE = 16;
const FLOAT32_DIGITS = [6, 7, 8, 9];

/** Gives the reference by which a scene can name a file, or undefined if it cannot. */
export type Namer = (location: URL | Blob | undefined) => Promise<string | undefined>;

function relativeUrl(url: URL, base: URL): string {
  if (url.protocol !== base.protocol || url.host !== base.host) return url.href;
  const folders = base.pathname.split('/').slice(0, -1);
  const segments = url.pathname.split('/');
  let shared = 0;
  while (shared < folders.length && folders[shared] === segments[shared]) shared++;
  const path = '../'.repeat(folders.length - shared) + segments.slice(shared).join('/');
  // Before a slash, a colon would end a scheme.
  return path.replace(/^[^/]*:/, './$&') + url.search;
}

export function namerFor(base: URL | undefined, permissions: Permissions): Namer {
  return async location => {
    if (!base || !(location instanceof URL)) return undefined;
    const real = await permitted(location, {root: base, parent: base}, permissions).catch(() => {});
    if (!real) return undefined;
    const folder = new URL('.', base);
    if (isInside(location, folder) || location.protocol !== 'file:')
      return relativeUrl(location, base);
    // What a scene names is known by its real path, and a link may lead to the scene's folder.
    const realFolder = await realFileUrl(folder).catch(() => folder);
    return isInside(real, realFolder)
      ? relativeUrl(real, new URL(realFolder.href.replace(/\/?$/, '/')))
      : relativeUrl(location, base);
  };
}

export function dataUrlOf(bytes: Uint8Array): string {
  return `data:application/octet-stream;base64,${fromByteArray(bytes)}`;
}

/** A `.clusters` file of this mesh alone. */
export async function dataUrlOfMesh(mesh: StreamedMesh): Promise<string> {
  const indices = Array.from({length: mesh.pageCount}, (_, page) => page);
  const loaded = await pMap(indices, page => mesh.readPage(page), {concurrency: PAGES_AT_ONCE});
  const pages = loaded.map(({words}) => words);
  const dependencies = loaded.map(page => [...page.dependencies]);
  return dataUrlOf(await encodeClusters({meshes: [{...mesh, pages, dependencies}]}));
}

/** The shortest decimal that rounds to the same 32 bits. */
function shortFloat32(value: number): number {
  const candidates = FLOAT32_DIGITS.map(digits => Number(value.toPrecision(digits)));
  return candidates.find(candidate => Math.fround(candidate) === value) ?? value;
}

/** A copy as plain lists, or undefined if it holds a number that JSON cannot. */
export function plainList(list: ArrayLike<unknown>): unknown[] | undefined {
  const copy = [];
  for (let at = 0; at < list.length; at++) {
    const item = list[at];
    const plain = typeof item === 'object' && isList(item) ? plainList(item) : item;
    if (plain === undefined || (typeof plain === 'number' && !Number.isFinite(plain))) return;
    copy.push(plain);
  }
  return copy;
}

export function arrayEntryOf({data = [], elementType, dimensions}: ArrayParameters): ArrayEntry {
  const shape = {
    ...(elementType && {elementType}),
    ...(dimensions && {dimensions: Array.from(dimensions)})
  };
  if (!ArrayBuffer.isView(data)) {
    const rows = (data as unknown[]).map(item => (isList(item) ? Array.from(item) : Number(item)));
    if (plainList(rows)) return {...shape, data: rows as number[]};
    const rowType = isList(rows[0]) ? `float64x${rows[0].length}` : undefined;
    const flat = Float64Array.from(rows.flat() as number[]);
    return arrayEntryOf({data: flat, elementType: elementType ?? rowType, dimensions});
  }
  const types = Object.keys(COMPONENT_TYPES) as ComponentType[];
  // The only other kind is a Uint8ClampedArray.
  const componentType = types.find(type => data instanceof COMPONENT_TYPES[type]) ?? 'uint8';
  const list = data.length <= LONGEST_READABLE && (plainList(data) as number[] | undefined);
  if (list) {
    return {
      ...shape,
      componentType,
      data: componentType === 'float32' ? list.map(shortFloat32) : list
    };
  }
  const bytes = deflateSync(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), {
    level: 1
  });
  const stored = {compression: 'deflate', length: data.length, source: dataUrlOf(bytes)} as const;
  return {...shape, componentType, ...stored};
}
