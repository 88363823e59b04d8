// The paths in URLs, and those of Files.

/** A `%` that starts no escape stands for itself, as some exporters write it. */
export function escapeLonePercents(reference: string): string {
  return reference.replace(/%(?![\da-f]{2})/gi, '%25');
}

/** Decoded as a query is, since `decodeURIComponent` throws on an escape that is not UTF-8. */
export function decodePath(path: string): string {
  const query = `path=${path.replace(/[+&]/g, encodeURIComponent)}`;
  return new URLSearchParams(query).get('path') as string;
}

export const lastSegment = (path: string) => path.slice(path.lastIndexOf('/') + 1);

export function pathOf(blob: Blob): string {
  const {webkitRelativePath, name = 'model'} = blob as File;
  return webkitRelativePath || name;
}
