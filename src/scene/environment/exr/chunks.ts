// The library leaves rows black whose chunks it does not find, and trusts what those claim.

import {viewOf} from '../../../common/view-of.ts';
import type {Header, Part} from './header.ts';
import {countWords} from './huffman.ts';

const PIZ_BITMAP_OFFSET = 4;
/** Where a DWA chunk gives each of these, in 64 bits. Its rules and its blocks follow. */
const DWA = {unknownBytes: 16, codeBytes: 24, wordCount: 64, method: 80, rules: 88};
const DWA_HUFFMAN = 0;

function isSoundPiz(data: Uint8Array, wordCount: number): boolean {
  if (data.length < PIZ_BITMAP_OFFSET) return false;
  const view = viewOf(data);
  const bitmapBytes = Math.max(view.getUint16(2, true) - view.getUint16(0, true) + 1, 0);
  const start = PIZ_BITMAP_OFFSET + bitmapBytes + 4;
  if (start > data.length) return false;
  return countWords(data.subarray(start, start + view.getUint32(start - 4, true))) === wordCount;
}

function isSoundDwa(data: Uint8Array): boolean {
  if (data.length < DWA.rules + 2) return false;
  const view = viewOf(data);
  const field = (at: number) => Number(view.getBigUint64(at, true));
  // The library does not skip the block of channels that DWA has no rule for.
  if (field(DWA.unknownBytes) > 0) return false;
  if (field(DWA.codeBytes) === 0 || field(DWA.method) !== DWA_HUFFMAN) return true;
  const start = DWA.rules + view.getUint16(DWA.rules, true);
  return countWords(data.subarray(start, start + field(DWA.codeBytes))) === field(DWA.wordCount);
}

/** @param place The chunk's row, or its tile and level. */
function checkCodes(data: Uint8Array, place: DataView, part: Part): void {
  const {compression, width, height, top, tile} = part;
  const [first, second, levelX, levelY] = [0, 4, 8, 12].map(at =>
    at < place.byteLength ? place.getInt32(at, true) : 0
  );
  if (levelX !== 0 || levelY !== 0) return;
  const texelCount = tile
    ? Math.min(tile[0], width - first * tile[0]) * Math.min(tile[1], height - second * tile[1])
    : width * Math.min(compression.rows, height - (first - top));
  // What compression would not shorten is stored as it is.
  if (data.length >= texelCount * part.bytesATexel) return;
  const isSound =
    compression.name === 'PIZ'
      ? isSoundPiz(data, texelCount * part.wordsATexel)
      : !compression.name.startsWith('DWA') || isSoundDwa(data);
  if (isSound) return;
  throw new Error(
    `its ${compression.name} data is damaged, or it has extra channels of another type; save RGB alone`
  );
}

/** A table of the chunks' offsets runs from the headers to the first chunk. */
export function checkChunks(bytes: Uint8Array, {part, hasParts, table}: Header): void {
  const view = viewOf(bytes);
  const {top, height, compression, tile} = part;
  const rowChunkCount = Math.ceil(height / compression.rows);
  const isByRows = !tile && !hasParts;
  const damaged = new Error('its table of chunks is blank or damaged');
  const cutShort = new Error(`the file is cut short, at ${bytes.length} bytes`);

  /** A chunk has the number of its part, its place, and its length. Returns where it ends. */
  const checkChunk = (chunk: number) => {
    const place = chunk + (hasParts ? 4 : 0);
    const data = place + (tile ? 16 : 4) + 4;
    if (data > bytes.length) throw cutShort;
    if (hasParts && view.getUint32(chunk, true) !== 0) return data;
    const end = data + view.getUint32(data - 4, true);
    if (end > bytes.length) throw cutShort;
    checkCodes(bytes.subarray(data, end), viewOf(bytes.subarray(place, data - 4)), part);
    return end;
  };

  const chunks: number[] = [];
  for (let at = table, first = Infinity; at < first; at += 8) {
    if (at + 8 > bytes.length) throw cutShort;
    const chunk = Number(view.getBigUint64(at, true));
    // A writer that stops early leaves the table blank. Rows still follow each other.
    if (chunk === 0 && isByRows) {
      for (let left = rowChunkCount, next = table + 8 * left; left > 0; left--)
        next = checkChunk(next);
      return;
    }
    if (chunk < at + 8) throw damaged;
    chunks.push(chunk);
    first = Math.min(first, chunk);
  }
  // The library goes through a single part from one chunk to the next, without the table.
  let next = table + 8 * chunks.length;
  for (const chunk of chunks.toSorted((one, other) => one - other)) {
    if (hasParts ? chunk < next : chunk !== next) throw damaged;
    next = checkChunk(chunk);
  }
  const isInPlace = (chunk: number, index: number) =>
    view.getInt32(chunk, true) === top + index * compression.rows;
  if (isByRows && !(chunks.length === rowChunkCount && chunks.every(isInPlace))) throw damaged;
}
