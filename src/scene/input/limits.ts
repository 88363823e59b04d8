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

export function checkSize(size: number, {bytes, kind}: SizeLimit): void {
  if (size > bytes) throw new Error(`it is over ${bytes} bytes, the limit for ${kind}`);
}
