// How much a file may make a reader hold. docs/models.md lists these for users.

export interface SizeLimit {
  bytes: number;
  /** What it holds for. */
  kind: string;
}

/** The most that GLB can describe, and that a typed array holds in Node 20. */
export const WHOLE_FILE: SizeLimit = {bytes: 2 ** 32 - 1, kind: 'a file that is read whole'};
/** A little under V8's longest string. */
export const JSON_TEXT: SizeLimit = {bytes: 500_000_000, kind: 'JSON'};
export const MATERIAL_LIBRARY: SizeLimit = {bytes: 2 ** 26, kind: 'a material library'};

/** Up to this, a file may unpack from however few bytes. */
const FREE_UNPACKED_BYTES = 2 ** 26;
/** Meshes and panoramas pack up to about 30 to 1. A file made to exhaust memory, by 1,000 a layer. */
const MOST_PACKING_RATIO = 256;

export function checkSize(size: number, {bytes, kind}: SizeLimit): void {
  if (size > bytes) throw new Error(`it is over ${bytes} bytes, the limit for ${kind}`);
}

export function checkUnpacked(unpackedBytes: number, packedBytes: number): void {
  if (unpackedBytes <= Math.max(FREE_UNPACKED_BYTES, MOST_PACKING_RATIO * packedBytes)) return;
  throw new Error(
    `it unpacks to over ${MOST_PACKING_RATIO} times its size; if you trust it, unpack it first`
  );
}
