// PIZ and DWA chunks hold Huffman codes. The library's decoder never returns from codes that give
// more words than it expects, so they are counted first.

import {viewOf} from '../../../common/view-of.ts';

const HEADER_BYTES = 20;
const BIT_COUNT_OFFSET = 12;
const LAST_SYMBOL = 65_536;
const LONGEST_CODE = 58;
/** In the table of lengths, those past the longest stand for runs of unused symbols. */
const SHORTEST_GAP = 2;
const LONG_GAP = 63;
const SHORTEST_LONG_GAP = 6;

class Bits {
  at = HEADER_BYTES * 8;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  next(): number {
    const at = this.at++;
    return (this.#bytes[at >>> 3] >> (7 - (at & 7))) & 1;
  }

  read(count: number): number {
    let value = 0;
    for (let bit = 0; bit < count; bit++) value = value * 2 + this.next();
    return value;
  }
}

/** The codes are canonical, with the longest lowest. That of the last symbol starts a repeat. */
function readTable(bits: Bits, firstSymbol: number, lastSymbol: number) {
  const counts = new Float64Array(LONGEST_CODE + 1);
  let length = 0;
  for (let symbol = firstSymbol; symbol <= lastSymbol; ) {
    length = bits.read(6);
    if (length === LONG_GAP) symbol += bits.read(8) + SHORTEST_LONG_GAP;
    else if (length > LONGEST_CODE) symbol += length - LONGEST_CODE - 1 + SHORTEST_GAP;
    else {
      counts[length]++;
      symbol++;
    }
  }
  bits.at = Math.ceil(bits.at / 8) * 8;
  const starts = new Float64Array(LONGEST_CODE + 1);
  for (let at = LONGEST_CODE; at > 0; at--) starts[at - 1] = (starts[at] + counts[at]) / 2;
  const isComplete = starts[0] === 1 && starts.every(Number.isInteger);
  return isComplete && {starts, repeat: {length, code: starts[length] + counts[length] - 1}};
}

/** How many words a block of codes gives, or undefined if it is damaged. */
export function countWords(block: Uint8Array): number | undefined {
  if (block.length < HEADER_BYTES) return undefined;
  const view = viewOf(block);
  const [firstSymbol, lastSymbol] = [0, 4].map(at => view.getUint32(at, true));
  const bits = new Bits(block);
  const table = lastSymbol <= LAST_SYMBOL && readTable(bits, firstSymbol, lastSymbol);
  const end = bits.at + view.getUint32(BIT_COUNT_OFFSET, true);
  if (!table || end > block.length * 8) return undefined;
  const {starts, repeat} = table;
  let count = 0;
  while (bits.at < end) {
    let code = 0;
    let length = 0;
    for (; code < starts[length]; length++) code = code * 2 + bits.next();
    count += length === repeat.length && code === repeat.code ? bits.read(8) : 1;
  }
  return bits.at === end ? count : undefined;
}
