// @ts-expect-error: the package has no types.
import {EXRLoader} from 'three/examples/jsm/loaders/EXRLoader.js';
import {messageOf} from '../errors.ts';
import {checkSize, type RadianceImage} from './radiance-image.ts';

const FLOAT_TYPE = 1015;
const DWAB_COMPRESSION = 9;
const FLAGS_OFFSET = 5;
const TILED = 0x02;
const MANY_PARTS = 0x10;
const FIRST_ATTRIBUTE = 8;
/** No compression that is read packs more texels into a byte, even of a plain colour. */
const MOST_TEXELS_A_BYTE = 16_384;

/** Checks one part's header, and returns where it ends. */
function checkHeader(bytes: Uint8Array, start: number): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let hasWindow = false;
  let at = start;
  // Each attribute is a name and a type that end in 0, a length, and a value.
  while (bytes[at] !== 0) {
    const nameEnd = bytes.indexOf(0, at);
    const value = bytes.indexOf(0, nameEnd + 1) + 5;
    const isWhole = nameEnd > at && value > nameEnd + 4 && value <= bytes.length;
    const end = isWhole ? value + view.getUint32(value - 4, true) : bytes.length;
    if (end >= bytes.length) throw new Error('the file is cut short, in its header');
    const name = new TextDecoder().decode(bytes.subarray(at, nameEnd));
    if (name === 'compression' && bytes[value] > DWAB_COMPRESSION) {
      throw new Error('its compression is too new, as HTJ2K is; save it with ZIP, PIZ or DWA');
    }
    if (name === 'dataWindow') {
      const [left, top, right, bottom] = [0, 4, 8, 12].map(to => view.getInt32(value + to, true));
      const [width, height] = [right - left + 1, bottom - top + 1];
      checkSize(width, height, (width * height) / MOST_TEXELS_A_BYTE, bytes.length);
      hasWindow = true;
    }
    at = end;
  }
  if (!hasWindow) throw new Error('its header gives no size');
  return at + 1;
}

/** A table of the chunks' offsets runs from the headers to the first chunk. */
function checkChunks(bytes: Uint8Array, table: number): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const flags = bytes[FLAGS_OFFSET];
  // Before its length, a chunk has the number of its part, and its row or its tile and level.
  const lengthOffset = (flags & MANY_PARTS ? 4 : 0) + (flags & TILED ? 16 : 4);
  for (let at = table, first = Infinity; at < first; at += 8) {
    const chunk = at + 8 <= bytes.length ? Number(view.getBigUint64(at, true)) : Infinity;
    // A writer that stops early leaves the table blank. The chunks of one part are still in order.
    if (chunk === 0 && !(flags & MANY_PARTS)) return;
    if (chunk < table) throw new Error('its table of chunks is blank or damaged');
    const data = chunk + lengthOffset + 4;
    if (data > bytes.length || data + view.getUint32(data - 4, true) > bytes.length) {
      throw new Error(`the file is cut short, at ${bytes.length} bytes`);
    }
    first = Math.min(first, chunk);
  }
}

/** The library trusts a file, and never returns from a header that is cut short. */
function checkClaims(bytes: Uint8Array): void {
  const hasParts = bytes[FLAGS_OFFSET] & MANY_PARTS;
  let at = checkHeader(bytes, FIRST_ATTRIBUTE);
  while (hasParts && bytes[at] !== 0) at = checkHeader(bytes, at);
  checkChunks(bytes, hasParts ? at + 1 : at);
}

function parse(bytes: Uint8Array<ArrayBuffer>): RadianceImage & {data: Float32Array} {
  const isWholeBuffer = bytes.length === bytes.buffer.byteLength;
  try {
    const {buffer} = isWholeBuffer ? bytes : bytes.slice();
    return new EXRLoader().setDataType(FLOAT_TYPE).parse(buffer);
  } catch (cause) {
    const reason = messageOf(cause).replace(/^THREE\.EXRLoader\S* /, '');
    throw new Error(`it is damaged, or a kind of EXR that is not read (${reason})`, {cause});
  }
}

function flipRows({data, width, height}: RadianceImage): void {
  const rowAt = (row: number) => data.subarray(row * width * 4, (row + 1) * width * 4);
  for (let row = 0; row < height >> 1; row++) {
    const upper = rowAt(row).slice();
    rowAt(row).set(rowAt(height - 1 - row));
    rowAt(height - 1 - row).set(upper);
  }
}

/** A sun often overflows a half, and filters leave negative values beside it. */
function repair(data: Float32Array): string | undefined {
  let brightest = 0;
  let faultCount = 0;
  for (let at = 0; at < data.length; at++) {
    const value = data[at];
    if (at % 4 === 3) continue;
    if (!Number.isFinite(value)) faultCount++;
    else if (value > brightest) brightest = value;
    if (!(value >= 0)) data[at] = 0;
  }
  if (faultCount === 0) return undefined;
  for (let at = 0; at < data.length; at++) data[at] = Math.min(data[at], brightest);
  return `${faultCount} values are not finite; infinite ones become the brightest, and others 0`;
}

export function decodeExr(bytes: Uint8Array<ArrayBuffer>): RadianceImage {
  checkClaims(bytes);
  const {width, height, data} = parse(bytes);
  flipRows({width, height, data});
  return {width, height, data, warning: repair(data)};
}
