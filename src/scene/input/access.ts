// What a file may read. Files come from strangers, and a picture can show whatever went into it.

import {realFileUrl} from '#platform/model-files';

export interface Permissions {
  /** Lets the model name files outside its folder, on the same disk or host. Default false. */
  allowOutsideFolder?: boolean;
  /** Lets the model name files on other hosts. Default false. */
  allowNetwork?: boolean;
}

/** The files on the way to a reference. A Blob has no URL. */
export interface Referrers {
  /** The one that the caller gave, whose folder bounds all the others. */
  root: URL | undefined;
  /** The one that holds the reference. */
  parent: URL | undefined;
}

const WEB_PROTOCOLS = ['http:', 'https:'];

/** Unlike `origin`, this also compares `file:` URLs. */
export function isSameHost(url: URL, other: URL | undefined): other is URL {
  return url.protocol === other?.protocol && url.host === other.host;
}

export function isInside(url: URL, folder: URL): boolean {
  const asFolder = folder.href.replace(/\/?$/, '/');
  // Some servers decode an escaped slash before they resolve dots.
  const hidesSlash = /%2f|%5c/i.test(url.pathname.slice(folder.pathname.length));
  return url.href.startsWith(asFolder) && !hidesSlash;
}

/** `url`, or where it really leads. Rejects if it may not be read. */
export async function permitted(
  url: URL,
  {root, parent}: Referrers,
  {allowNetwork, allowOutsideFolder}: Permissions
): Promise<URL> {
  if (url.protocol === 'data:') return url;
  const isOnWeb = WEB_PROTOCOLS.includes(url.protocol);
  if (!isOnWeb && !isSameHost(url, parent)) throw new Error('a model may not read from there');
  if (!isSameHost(url, root)) {
    if (allowNetwork) return url;
    throw new Error('it is on the network; allow that with allowNetwork or --allow-network');
  }
  const folder = new URL('.', root);
  const isOnDisk = url.protocol === 'file:';
  if (allowOutsideFolder) return isOnDisk ? realFileUrl(url) : url;
  const realFolder = isOnDisk ? await realFileUrl(folder) : folder;
  // First by its name, so that the answer does not tell which files exist outside.
  if (isInside(url, folder) || isInside(url, realFolder)) {
    const real = isOnDisk ? await realFileUrl(url) : url;
    if (isInside(real, realFolder)) return real;
  }
  throw new Error(
    "it is outside the model's folder; allow that with allowOutsideFolder or --allow-outside-folder"
  );
}
