import {locate} from '#platform/byte-files';
import {isSameHost, type Permissions, permitted} from './access.ts';
import {readRest, withStored} from './byte-reader.ts';
import {Companions} from './companions.ts';
import type {SizeLimit} from './limits.ts';
import {decodePath, escapeLonePercents, lastSegment, pathOf} from './paths.ts';
import {fetchWithin} from './redirects.ts';
import {
  type FileRequest,
  type OpenedFile,
  type RequestOptions,
  Transfer,
  type TransferOptions
} from './transfer.ts';

/** A URL, a path in Node, or the file's contents. */
export type ModelSource = string | URL | Blob | Uint8Array | ArrayBuffer;

/** Within the package, a file that another has named can be read as any source is. */
export type FileSource = ModelSource | ModelFile;

export interface AccessOptions extends Permissions, RequestOptions, TransferOptions {
  /** What a model given as a Blob or bytes may name, matched by the ends of their paths. */
  files?: readonly File[] | FileList;
}

/** A model's file, or one that it names. */
export interface ModelFile {
  /** Without its folder. */
  name: string;
  location: URL | Blob;
  /** What goes with each request for it. */
  request?: FileRequest;
  open(): Promise<OpenedFile>;
  /** The file that a URI reference in this one names. Rejects if the model may not read it. */
  resolve(reference: string): Promise<ModelFile>;
}

/** What a source shares with all the files that it leads to. */
interface Context {
  root: URL | undefined;
  options: AccessOptions;
  transfer: Transfer;
  /** That of the root, and that to which the root was redirected. */
  origins: Set<string>;
  companions: Companions;
}

/** The caller's own address may lead anywhere, but what a file names stays where that has led. */
function requestFor(url: URL, {root, options, origins}: Context): FileRequest | undefined {
  if (!isSameHost(url, root)) return undefined;
  const {headers, credentials, allowNetwork} = options;
  const fetchRoot: FileRequest['fetch'] = async (address, init) => {
    const response = await fetch(address, init);
    if (response.redirected) origins.add(new URL(response.url).origin);
    return response;
  };
  const fetchNamed: FileRequest['fetch'] = (address, init) => fetchWithin(origins, address, init);
  return {
    headers,
    credentials,
    ...(!allowNetwork && {fetch: url === root ? fetchRoot : fetchNamed})
  };
}

/** What a file names is relative to its own `url`, not to the `location` where a link leads. */
function fileAtUrl(url: URL, location: URL, context: Context): ModelFile {
  const {root, options, transfer} = context;
  const request = requestFor(url, context);
  return {
    name: url.pathname.startsWith('/') ? decodePath(lastSegment(url.pathname)) : 'model',
    location,
    request,
    open: () => transfer.open(location, request),
    async resolve(reference) {
      const escaped = escapeLonePercents(reference);
      if (!URL.canParse(escaped, url)) {
        throw new Error(`it cannot be found from a ${url.protocol} URL`);
      }
      const target = new URL(escaped, url);
      return fileAtUrl(target, await permitted(target, {root, parent: url}, options), context);
    }
  };
}

function fileOfBlob(blob: Blob, context: Context): ModelFile {
  const {options, transfer} = context;
  return {
    name: lastSegment(pathOf(blob)),
    location: blob,
    open: () => transfer.open(blob),
    async resolve(reference) {
      if (/^(https?|data):/i.test(reference)) {
        const url = await permitted(
          new URL(reference),
          {root: undefined, parent: undefined},
          options
        );
        return fileAtUrl(url, url, context);
      }
      const companion = context.companions.find(reference, blob);
      if (!companion) throw new Error('a Blob has no folder; pass what it names in "files"');
      return fileOfBlob(companion, context);
    }
  };
}

/** Whether a source is a JSON scene as a plain object. */
export function isDescription(source: unknown): source is object {
  const isPlain = Object.prototype.toString.call(source) === '[object Object]';
  return isPlain && !isModelFile(source);
}

function isModelFile(source: unknown): source is ModelFile {
  return typeof (source as ModelFile | undefined)?.resolve === 'function';
}

function contextOf(root: URL | undefined, options: AccessOptions): Context {
  const origins = new Set(root && [root.origin]);
  const companions = new Companions(options.files);
  return {root, options, transfer: new Transfer(options), origins, companions};
}

export function modelFile(source: FileSource, options: AccessOptions): ModelFile {
  if (isModelFile(source)) return source;
  if (typeof source === 'string' || source instanceof URL) {
    const root = locate(source);
    return fileAtUrl(root, root, contextOf(root, options));
  }
  const isBytes = source instanceof ArrayBuffer || source instanceof Uint8Array;
  if (!isBytes && !(source instanceof Blob)) {
    throw new Error(`A source must be a URL, a path, a Blob or bytes, not ${source}.`);
  }
  const blob = isBytes ? new Blob([source as BlobPart]) : source;
  return fileOfBlob(blob, contextOf(undefined, options));
}

/** Stands for the file of a description that has none, so that its references have a folder. */
export function fileOfDescription(base: string | URL | undefined, options: AccessOptions) {
  if (options.files && !base) return modelFile(new File([], 'scene'), options);
  return {...modelFile(base ?? './', options), name: 'scene'};
}

/** As it is stored, since raw data may start as gzip does by chance. */
export async function readWhole(
  file: ModelFile,
  limit?: SizeLimit
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = await withStored(await file.open(), input => readRest(input, limit));
  return bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice();
}

/** Calls `read` once for each file, in however many ways that is named. */
export function oncePerFile<Result>(
  read: (file: ModelFile) => Result
): (file: ModelFile) => Result {
  const results = new Map<string | Blob, Result>();
  return file => {
    const key = file.location instanceof URL ? file.location.href : file.location;
    if (!results.has(key)) results.set(key, read(file));
    return results.get(key) as Result;
  };
}
