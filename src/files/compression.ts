// Compressed bytes are their plain length and then a raw DEFLATE stream.

import {deflateRuns} from '#platform/deflate';
import {inflateExactly} from '../common/inflate.ts';
import {checkLimit, type Limit} from './limits.ts';
import {byteLengthOf, concatenate, viewOf} from './sources/byte-source.ts';

const LENGTH_BYTES = 4;
/** Huffman codes of their own do not pay for fewer bytes. */
const SHORTEST_RUN = 256;

export function encodeLengths(...lengths: number[]): Uint8Array {
  const bytes = new Uint8Array(lengths.length * LENGTH_BYTES);
  for (const [index, length] of lengths.entries()) {
    viewOf(bytes).setUint32(index * LENGTH_BYTES, length, true);
  }
  return bytes;
}

function checkHasLengths(bytes: Uint8Array, count: number): void {
  if (bytes.length < count * LENGTH_BYTES) throw new Error('It ends within its list of lengths.');
}

/** Cuts up what `encodeLengths` leads: a section for each length, and one of all the rest. */
export function splitSections(bytes: Uint8Array, lengthCount: number): Uint8Array[] {
  checkHasLengths(bytes, lengthCount);
  let at = lengthCount * LENGTH_BYTES;
  const sections = Array.from({length: lengthCount}, (_, index) => {
    const start = at;
    at += viewOf(bytes).getUint32(index * LENGTH_BYTES, true);
    return bytes.subarray(start, at);
  });
  if (at > bytes.length) throw new Error('Its sections are longer than it is.');
  return [...sections, bytes.subarray(at)];
}

function joinShortRuns(runs: readonly Uint8Array[]): Uint8Array[] {
  const groups: Uint8Array[][] = [];
  let wasShort = false;
  for (const run of runs.filter(({length}) => length > 0)) {
    const isShort = run.length < SHORTEST_RUN;
    if (isShort && wasShort) groups[groups.length - 1].push(run);
    else groups.push([run]);
    wasShort = isShort;
  }
  return groups.map(group => (group.length === 1 ? group[0] : concatenate(group)));
}

/** @param runs Bytes of different kinds, which `decompress` gives back joined. */
export function compress(runs: readonly Uint8Array[], limit: Limit): Uint8Array {
  const length = byteLengthOf(runs);
  checkLimit(limit, length);
  return concatenate([encodeLengths(length), ...deflateRuns(joinShortRuns(runs))]);
}

export function decompress(bytes: Uint8Array, limit: Limit): Uint8Array {
  checkHasLengths(bytes, 1);
  const length = viewOf(bytes).getUint32(0, true);
  checkLimit(limit, length);
  return inflateExactly(bytes.subarray(LENGTH_BYTES), length);
}
