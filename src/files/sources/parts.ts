// Turns whatever an application names as a file into a byte source for each of its parts.

import pMap from 'p-map';
import {fileSource, locate} from '#platform/byte-files';
import {untilAborted} from '../../building/signals.ts';
import {decodeHeader, HEADER_BYTES, type Header, partCountOf} from '../container/header.ts';
import {partName} from '../container/part-names.ts';
import {ClusterFileError} from '../errors.ts';
import {type ByteSource, blobSource, localUrlSource, memorySource} from './byte-source.ts';
import {HttpClient, type HttpOptions} from './http-client.ts';
import {HttpSource} from './http-source.ts';

type PartSource = ArrayBuffer | ArrayBufferView | Blob | URL | string | ByteSource;

/**
 * A `.clusters` file: its bytes, a Blob, a URL, a path in Node, or an application's own source.
 * Later parts are found beside a URL or a path. Otherwise list all the parts, in any order.
 */
export type ClusterSource = PartSource | readonly PartSource[];

export interface Parts {
  name: string;
  header: Header;
  sourceOf(part: number): ByteSource;
  close(): void;
}

const HEADERS_AT_ONCE = 16;

function isAddress(source: unknown): source is string | URL {
  return typeof source === 'string' || source instanceof URL;
}

function toByteSource(source: PartSource, client: HttpClient): ByteSource {
  if (isAddress(source)) {
    const url = locate(source);
    if (['blob:', 'data:'].includes(url.protocol)) return localUrlSource(url);
    return url.protocol === 'file:' ? fileSource(url) : new HttpSource(url, client);
  }
  if (source instanceof Blob) return blobSource(source);
  if (source instanceof ArrayBuffer) return memorySource(new Uint8Array(source));
  if (ArrayBuffer.isView(source)) {
    return memorySource(new Uint8Array(source.buffer, source.byteOffset, source.byteLength));
  }
  if (typeof source?.read === 'function') return source;
  throw new TypeError(
    'The source of a .clusters file must be bytes, a Blob, a URL, a path, an object with a ' +
      '"read" method, or a list of those.'
  );
}

function nameOf({name}: ByteSource): string {
  return name ?? 'The file';
}

export async function readHeader(source: ByteSource, signal?: AbortSignal): Promise<Header> {
  const bytes = await untilAborted(source.read(0, HEADER_BYTES, signal), signal);
  return decodeHeader(bytes, nameOf(source));
}

/** Puts sources in their places, by what their headers say. */
function sortParts(sources: readonly ByteSource[], headers: readonly Header[]) {
  const first = headers.findIndex(({part}) => part === 0);
  if (first < 0) {
    throw new ClusterFileError(
      'format',
      `${nameOf(sources[0])} is part ${headers[0].part} of a .clusters file. Open the first ` +
        'part, whose name ends in ".clusters".'
    );
  }
  const name = nameOf(sources[first]);
  const byPart = new Map<number, ByteSource>();
  for (const [index, {fileId, part}] of headers.entries()) {
    if (fileId !== headers[first].fileId) {
      const message = `The parts given with ${name} belong to different .clusters files.`;
      throw new ClusterFileError('format', message);
    }
    byPart.set(part, sources[index]);
  }
  return {name, header: headers[first], byPart};
}

export async function openParts(
  source: ClusterSource,
  {signal, ...http}: HttpOptions & {signal?: AbortSignal}
): Promise<Parts> {
  const given: readonly PartSource[] = Array.isArray(source) ? source : [source];
  if (given.length === 0) throw new TypeError('The list of parts of a .clusters file is empty.');
  const client = new HttpClient(http);
  const opened = given.map(part => toByteSource(part, client));
  const close = () => {
    for (const part of opened) part.close?.();
  };
  try {
    const concurrency = HEADERS_AT_ONCE;
    const headers = await pMap(opened, part => readHeader(part, signal), {concurrency});
    const {name, header, byPart} = sortParts(opened, headers);
    const base = given.length === 1 && isAddress(given[0]) ? locate(given[0]) : undefined;
    // `blob:` and `data:` URLs have no siblings.
    if (!base?.pathname.startsWith('/') && byPart.size < partCountOf(header)) {
      const count = `${partCountOf(header)} parts, but ${byPart.size} of them`;
      throw new ClusterFileError('missing', `${name} has ${count} came. Give all as a list.`);
    }
    const sourceOf = (part: number) => {
      let found = byPart.get(part);
      if (found) return found;
      const url = new URL(base as URL);
      url.pathname = partName(url.pathname, {...header, part});
      found = toByteSource(url, client);
      byPart.set(part, found);
      opened.push(found);
      return found;
    };
    return {name, header, sourceOf, close};
  } catch (error) {
    close();
    throw error;
  }
}
