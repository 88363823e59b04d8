// The library never returns from a header that it loses its place in, and sets memory aside for any
// size that one gives.

import {viewOf} from '../../../common/view-of.ts';
import {quote} from '../../errors.ts';
import {checkSize} from '../radiance-image.ts';

const FLAGS_OFFSET = 5;
const MANY_PARTS = 0x10;
const FIRST_ATTRIBUTE = 8;
/** After a channel's name: its type, three reserved bytes and one flag, and its sampling. */
const CHANNEL_BYTES = 16;
const HALF = 1;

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
    if (type === 'chlist') readChannels(bytes.subarray(value, end));
    names.add(name);
    attributes.set(`${type} ${name}`, bytes.subarray(value, end));
    at = end;
  }
  return {attributes, end: at + 1};
}

function readChannels(list: Uint8Array) {
  const channels: {name: string; words: number}[] = [];
  let at = 0;
  while (list[at] > 0 && list.includes(0, at)) {
    const nameEnd = list.indexOf(0, at);
    const name = decoder.decode(list.subarray(at, nameEnd));
    channels.push({name, words: list[nameEnd + 1] === HALF ? 1 : 2});
    at = nameEnd + 1 + CHANNEL_BYTES;
  }
  if (at !== list.length - 1) throw new Error('its list of channels is damaged');
  return channels;
}

/** In words of 16 bits, the library takes every channel to be as long as the colours are. */
function texelSizeOf(channels: ReturnType<typeof readChannels>) {
  const colors = channels.filter(({name}) => /^[RGBY]$/.test(name));
  if (colors.some(({words}) => words !== colors[0].words)) {
    throw new Error('its colour channels differ in type; save them alike');
  }
  return {
    bytesATexel: channels.reduce((sum, {words}) => sum + 2 * words, 0),
    wordsATexel: channels.length * (colors[0]?.words ?? 1)
  };
}

function readPart(attributes: Attributes, fileBytes: number) {
  const required = (key: string) => {
    const value = attributes.get(key);
    if (!value) throw new Error(`its header has no "${key.split(' ')[1]}"`);
    return value;
  };
  const texelSize = texelSizeOf(readChannels(required('chlist channels')));
  const compression = COMPRESSIONS[required('compression compression')[0]];
  if (!compression) {
    throw new Error('its compression is too new, as HTJ2K is; save it with ZIP, PIZ or DWA');
  }
  const window = viewOf(required('box2i dataWindow'));
  const [left, top, right, bottom] = [0, 4, 8, 12].map(at => window.getInt32(at, true));
  const [width, height] = [right - left + 1, bottom - top + 1];
  checkSize(width, height, (width * height) / compression.texelsAByte, fileBytes);
  const tiles = attributes.get('tiledesc tiles');
  const tile = tiles && [0, 4].map(at => viewOf(tiles).getUint32(at, true));
  if (tile?.includes(0)) throw new Error('its tiles have no size');
  return {top, width, height, compression, tile, ...texelSize};
}

export type Part = ReturnType<typeof readPart>;

export interface Header {
  /** The first, which is the one that is read. */
  part: Part;
  hasParts: boolean;
  /** Where the table of chunks starts. */
  table: number;
}

export function readHeader(bytes: Uint8Array): Header {
  const hasParts = Boolean(bytes[FLAGS_OFFSET] & MANY_PARTS);
  const first = readAttributes(bytes, FIRST_ATTRIBUTE);
  let {end} = first;
  while (hasParts && bytes[end] !== 0) ({end} = readAttributes(bytes, end));
  const part = readPart(first.attributes, bytes.length);
  return {part, hasParts, table: hasParts ? end + 1 : end};
}
