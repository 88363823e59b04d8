import {locate} from '#platform/byte-files';
import {openFileUrl, realFileUrl} from '#platform/model-files';

/** A URL, a path in Node, or the file's contents. */
export type ModelSource = string | URL | Blob | Uint8Array | ArrayBuffer;

/** Within the package, a file that another has named can be read as any source is. */
export type FileSource = ModelSource | ModelFile;

export interface AccessOptions {
  /** Lets the model name files outside its folder, on the same disk or host. Default false. */
  allowOutsideFolder?: boolean;
  /** Lets the model name files on other hosts. Default false. */
  allowNetwork?: boolean;
  /** What a model given as a Blob or bytes may name, matched by file name. */
  files?: readonly File[] | FileList;
  /** Sent with each request to the origin of the source, and never to another. */
  headers?: HeadersInit;
  /** As in `fetch`, for the same requests. */
  credentials?: RequestCredentials;
  /** Follows the reading of all files. `size` is of those opened so far, where all have told theirs. */
  onProgress?: (bytesRead: number, size: number | undefined) => void;
  signal?: AbortSignal;
}

export interface OpenedFile {
  stream: ReadableStream<Uint8Array>;
  /** In bytes, where that is certain. */
  size?: number;
}

/** A model's file, or one that it names. */
export interface ModelFile {
  /** Without its folder. */
  name: string;
  location: URL | Blob;
  open(): Promise<OpenedFile>;
  /** The file that a URI reference in this one names. Rejects if the model may not read it. */
  resolve(reference: string): Promise<ModelFile>;
}

const WEB_PROTOCOLS = ['http:', 'https:'];

/** A `%` that starts no escape stands for itself, as some exporters write it. */
function escapeLonePercents(reference: string): string {
  return reference.replace(/%(?![\da-f]{2})/gi, '%25');
}

/** Decoded as a query is, since `decodeURIComponent` throws on an escape that is not UTF-8. */
function lastSegment(path: string): string {
  const segment = path.slice(path.lastIndexOf('/') + 1).replace(/[+&]/g, encodeURIComponent);
  return new URLSearchParams(`name=${segment}`).get('name') as string;
}

async function openUrl(url: URL, signal?: AbortSignal): Promise<OpenedFile> {
  if (url.protocol === 'file:') return openFileUrl(url);
  const response = await fetch(url, {signal});
  if (response.ok && response.body) return {stream: response.body};
  await response.body?.cancel();
  throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
}

function checkInside(url: URL, folder: URL): void {
  const asFolder = folder.href.replace(/\/?$/, '/');
  // Some servers decode an escaped slash before they resolve dots.
  const hidesSlash = /%2f|%5c/i.test(url.pathname.slice(folder.pathname.length));
  if (url.href.startsWith(asFolder) && !hidesSlash) return;
  throw new Error(
    "it is outside the model's folder; allow that with allowOutsideFolder or --allow-outside-folder"
  );
}

/** `url`, or where it really leads, if the model at `model` may read it. */
async function permitted(url: URL, model: URL | undefined, options: AccessOptions): Promise<URL> {
  if (url.protocol !== model?.protocol || url.host !== model.host) {
    if (!WEB_PROTOCOLS.includes(url.protocol)) throw new Error('a model may not read from there');
    if (options.allowNetwork) return url;
    throw new Error('it is on the network; allow that with allowNetwork or --allow-network');
  }
  const folder = new URL('.', model);
  if (!options.allowOutsideFolder) checkInside(url, folder);
  if (url.protocol !== 'file:') return url;
  const real = await realFileUrl(url);
  if (!options.allowOutsideFolder) checkInside(real, await realFileUrl(folder));
  return real;
}

function fileAtUrl(url: URL, model: URL | undefined, options: AccessOptions): ModelFile {
  return {
    name: url.pathname.startsWith('/') ? lastSegment(url.pathname) : 'model',
    location: url,
    open: () => openUrl(url, options.signal),
    async resolve(reference) {
      const target = new URL(escapeLonePercents(reference), url);
      const real = await permitted(target, model, options);
      // What the file names in turn is relative to its name, not to where a link leads.
      return {...fileAtUrl(target, model, options), open: () => openUrl(real, options.signal)};
    }
  };
}

function fileOfBlob(blob: Blob, companions: File[], options: AccessOptions): ModelFile {
  return {
    name: (blob as File).name ?? 'model',
    location: blob,
    open: async () => ({stream: blob.stream(), size: blob.size}),
    async resolve(reference) {
      if (/^https?:/i.test(reference)) {
        const url = await permitted(new URL(reference), undefined, options);
        return fileAtUrl(url, undefined, options);
      }
      const fold = (name: string) => name.normalize().toLowerCase();
      const wanted = lastSegment(reference);
      const companion =
        companions.find(({name}) => name === wanted) ??
        companions.find(({name}) => fold(name) === fold(wanted));
      if (!companion) throw new Error('a Blob has no folder; pass what it names in "files"');
      return fileOfBlob(companion, companions, options);
    }
  };
}

export function modelFile(source: FileSource, options: AccessOptions): ModelFile {
  if (typeof (source as ModelFile)?.resolve === 'function') return source as ModelFile;
  if (typeof source === 'string' || source instanceof URL) {
    const url = locate(source);
    return fileAtUrl(url, url, options);
  }
  const isBytes = source instanceof ArrayBuffer || source instanceof Uint8Array;
  if (!isBytes && !(source instanceof Blob)) {
    throw new Error(`A model's source must be a URL, a path, a Blob or bytes, not ${source}.`);
  }
  const blob = isBytes ? new Blob([source as BlobPart]) : source;
  return fileOfBlob(blob, [...(options.files ?? [])], options);
}

/** Stands for the file of a description that has none, so that its references have a folder. */
export function fileOfDescription(base: string | URL | undefined, options: AccessOptions) {
  if (options.files && !base) return modelFile(new File([], 'scene'), options);
  return {...modelFile(base ?? './', options), name: 'scene'};
}

export async function readWhole(file: ModelFile): Promise<Uint8Array<ArrayBuffer>> {
  const {stream} = await file.open();
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
