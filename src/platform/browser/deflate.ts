import {Deflate, inflateSync} from 'fflate';

/** Pieces of one raw DEFLATE stream, in which each run has Huffman codes of its own. */
export function deflateRuns(runs: readonly Uint8Array[]): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  for (const [index, run] of runs.entries()) {
    const isLast = index === runs.length - 1;
    const stream = new Deflate(piece => void pieces.push(piece));
    stream.push(run, isLast);
    if (!isLast) stream.flush(true);
  }
  return pieces;
}

/** Gives at most `length` bytes, or throws. */
export function inflate(bytes: Uint8Array, length: number): Uint8Array {
  return inflateSync(bytes, {out: new Uint8Array(length)});
}
