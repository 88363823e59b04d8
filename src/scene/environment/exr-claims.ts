// The library trusts a file. It never returns from a header that it loses its place in, sets memory
// aside for any size, and leaves rows black whose chunks it does not find.

import {viewOf} from '../../common/view-of.ts';
import {quote} from '../errors.ts';
import {checkSize} from './radiance-image.ts';

const FLAGS_OFFSET = 5;
const TILED = 0x02;
const MANY_PARTS = 0x10;
const FIRST_ATTRIBUTE = 8;
/** After a channel's name: its type, three reserved bytes and one flag, and its sampling. */
const CHANNEL_BYTES = 16;

/** By their numbers: the rows of a chunk, and the most texels of one colour that fit in a byte. */
const COMPRESSIONS = [
  {name: 'none', rows: 1, texelsAByte: 1},
  {name: 'RLE', rows: 1, texelsAByte: 32},
  {name: 'ZIPS', rows: 1, texelsAByte: 516},
  {name: 'ZIP', rows: 16, texelsAByte: 516},
  {name: 'PIZ', rows: 32, texelsAByte: 516},
  {name: 'PXR24', rows: 16, texelsAByte: 516},
  {name: 'B44', rows: 32, texelsAByte: 6},
  {name: 'B44A', rows: 32, texelsAByte: 6},
  {name: 'DWAA', rows: 32, texelsAByte: 16_384},
  {name: 'DWAB', rows: 256, texelsAByte: 16_384}
];

/** The library reads these types by what they should hold, whatever length the file gives. */
const TYPE_BYTES = new Map(
  Object.entries({
    ...{compression: 1, envmap: 1, lineOrder: 1, float: 4, int: 4, v2f: 8, rational: 8},
    ...{timecode: 8, tiledesc: 9, v3f: 12, box2i: 16, chromaticities: 32}
  })
);

/** By type and name, as in `box2i dataWindow`. */
type Attributes = Map<string, Uint8Array>;

const decoder = new TextDecoder();

/** Each is a name and a type that end in 0, a length, and a value. */
function readAttributes(bytes: Uint8Array, start: number) {
  const attributes: Attributes = new Map();
  const names = new Set<string>();
  let at = start;
  while (bytes[at] !== 0) {
    const nameEnd = bytes.indexOf(0, at);
    const value = bytes.indexOf(0, nameEnd + 1) + 5;
    const isWhole = nameEnd > at && value > nameEnd + 4 && value <= bytes.length;
    const end = isWhole ? value + viewOf(bytes).getUint32(value - 4, true) : bytes.length;
    if (end >= bytes.length) throw new Error('the file is cut short, in its header');
    const name = decoder.decode(bytes.subarray(at, nameEnd));
    const type = decoder.decode(bytes.subarray(nameEnd + 1, value - 5));
    const length = end - value;
    const isSound = name && /^[ -~]+$/.test(type) && (TYPE_BYTES.get(type) ?? length) === length;
    if (!isSound || names.has(name)) throw new Error(`${quote(name)} in its header is damaged`);
    if (type === 'chlist') checkChannels(bytes.subarray(value, end));
    names.add(name);
    attributes.set(`${type} ${name}`, bytes.subarray(value, end));
    at = end;
  }
  return {attributes, end: at + 1};
}

function checkChannels(list: Uint8Array): void {
  const colorTypes = new Set<number>();
  let at = 0;
  while (list[at] > 0 && list.includes(0, at)) {
    const nameEnd = list.indexOf(0, at);
    const name = decoder.decode(list.subarray(at, nameEnd));
    if (/^[RGB]$/.test(name)) colorTypes.add(list[nameEnd + 1]);
    at = nameEnd + 1 + CHANNEL_BYTES;
  }
  if (at !== list.length - 1) throw new Error('its list of channels is damaged');
  if (colorTypes.size > 1) throw new Error('its R, G and B differ in type; save them alike');
}

/** Checks the size of a part, and gives the rows that its chunks hold unless they are tiles. */
function checkPart(attributes: Attributes, fileBytes: number) {
  const required = (key: string) => {
    const value = attributes.get(key);
    if (!value) throw new Error(`its header has no "${key.split(' ')[1]}"`);
    return viewOf(value);
  };
  required('chlist channels');
  const compression = COMPRESSIONS[required('compression compression').getUint8(0)];
  if (!compression) {
    throw new Error('its compression is too new, as HTJ2K is; save it with ZIP, PIZ or DWA');
  }
  const window = required('box2i dataWindow');
  const [left, top, right, bottom] = [0, 4, 8, 12].map(at => window.getInt32(at, true));
  const [width, height] = [right - left + 1, bottom - top + 1];
  checkSize(width, height, (width * height) / compression.texelsAByte, fileBytes);
  const tile = attributes.has('tiledesc tiles') && required('tiledesc tiles');
  if (tile && [0, 4].some(at => tile.getUint32(at, true) === 0)) {
    throw new Error('its tiles have no size');
  }
  return {top, step: compression.rows, count: Math.ceil(height / compression.rows)};
}

/** A table of the chunks' offsets runs from the headers to the first chunk. */
function checkChunks(bytes: Uint8Array, table: number, rows: ReturnType<typeof checkPart>): void {
  const view = viewOf(bytes);
  const flags = bytes[FLAGS_OFFSET];
  const isByRows = !(flags & (TILED | MANY_PARTS));
  // Before its length, a chunk has the number of its part, and its row or its tile and level.
  const lengthOffset = (flags & MANY_PARTS ? 4 : 0) + (flags & TILED ? 16 : 4);
  const damaged = new Error('its table of chunks is blank or damaged');
  const endOf = (chunk: number) => {
    const data = chunk + lengthOffset + 4;
    const end = data > bytes.length ? data : data + view.getUint32(data - 4, true);
    if (end > bytes.length) throw new Error(`the file is cut short, at ${bytes.length} bytes`);
    return end;
  };
  let index = 0;
  for (let at = table, first = Infinity; at < first; at += 8, index++) {
    const chunk = at + 8 <= bytes.length ? Number(view.getBigUint64(at, true)) : Infinity;
    // A writer that stops early leaves the table blank. Rows still follow each other.
    if (chunk === 0 && isByRows) {
      for (let left = rows.count, next = table + 8 * left; left > 0; left--) next = endOf(next);
      return;
    }
    if (chunk < table) throw damaged;
    endOf(chunk);
    if (isByRows && view.getInt32(chunk, true) !== rows.top + index * rows.step) throw damaged;
    first = Math.min(first, chunk);
  }
  if (isByRows && index !== rows.count) throw damaged;
}

export function checkClaims(bytes: Uint8Array): void {
  const hasParts = bytes[FLAGS_OFFSET] & MANY_PARTS;
  const first = readAttributes(bytes, FIRST_ATTRIBUTE);
  const rows = checkPart(first.attributes, bytes.length);
  let {end} = first;
  while (hasParts && bytes[end] !== 0) {
    const part = readAttributes(bytes, end);
    checkPart(part.attributes, bytes.length);
    end = part.end;
  }
  checkChunks(bytes, hasParts ? end + 1 : end, rows);
}
