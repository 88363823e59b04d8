import {constants, deflateRawSync, inflateRawSync} from 'node:zlib';

/** Pieces of one raw DEFLATE stream, in which each run has Huffman codes of its own. */
export function deflateRuns(runs: readonly Uint8Array[]): Uint8Array[] {
  return runs.map((run, index) =>
    deflateRawSync(run, {
      // Short matches in residuals are chance, and cost more than the literals.
      strategy: constants.Z_FILTERED,
      finishFlush: index < runs.length - 1 ? constants.Z_SYNC_FLUSH : constants.Z_FINISH
    })
  );
}

/** Gives at most `length` bytes, or throws. */
export function inflate(bytes: Uint8Array, length: number): Uint8Array {
  const chunkSize = Math.max(length + 1, constants.Z_MIN_CHUNK);
  const inflated = inflateRawSync(bytes, {maxOutputLength: length, chunkSize});
  return new Uint8Array(inflated.buffer, inflated.byteOffset, inflated.length);
}
