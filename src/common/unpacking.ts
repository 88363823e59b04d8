// How far compressed bytes may unpack. docs/models.md lists these limits for users.

/** Up to this, a file may unpack from however few bytes. */
const FREE_BYTES = 2 ** 26;
/** Meshes and panoramas pack up to about 30 to 1. A file made to exhaust memory, by 1,000 a layer. */
const MOST_RATIO = 256;
/** `fetch` unpacks a reply without telling how much has really come. */
const MOST_REPLY_BYTES = 2 ** 30;

/** Throws if a file has unpacked to too many bytes. */
export type UnpackingCheck = (unpackedBytes: number) => void;

export function checkUnpacked(unpackedBytes: number, packedBytes: number): void {
  if (unpackedBytes <= Math.max(FREE_BYTES, MOST_RATIO * packedBytes)) return;
  throw new Error(
    `it unpacks to over ${MOST_RATIO} times its size; if you trust it, unpack it first`
  );
}

export function contentLengthOf({headers}: Response): number | undefined {
  const length = headers.get('content-length');
  return length === null ? undefined : Number(length);
}

/** For a body that `fetch` may be unpacking. */
export function unpackingCheckOf(response: Response): UnpackingCheck {
  const sentBytes = contentLengthOf(response);
  const encoding = response.headers.get('content-encoding') ?? 'identity';
  // A host on another origin may hide its encoding from a page.
  const mayBePacked = encoding !== 'identity' || (response.type === 'cors' && !sentBytes);
  return unpackedBytes => {
    checkUnpacked(unpackedBytes, sentBytes ?? Infinity);
    if (!mayBePacked || unpackedBytes <= MOST_REPLY_BYTES) return;
    throw new Error(
      `it is over ${MOST_REPLY_BYTES} bytes, the limit for a reply that the server compresses; ` +
        'serve it as it is stored, with its length'
    );
  };
}
