// Radiance pictures (Ward, "Real Pixels", Graphics Gems II, 1991). The JavaScript libraries for them
// take a file that is cut short for a dark one, or set memory aside for whatever a header claims.

import {quote} from '../errors.ts';
import {checkSize, type RadianceImage} from './radiance-image.ts';

const LONGEST_HEADER_BYTES = 1 << 16;
/** Rows of other lengths are never run-length encoded. */
const [SHORTEST_PACKED_ROW, LONGEST_PACKED_ROW] = [8, 0x7fff];
const LONGEST_RUN = 127;
const RUN_FLAG = 128;
/** A mantissa is a fraction of 256, and the exponent has a bias of 128. Exponent 0 is black. */
const SCALES = Float32Array.from({length: 256}, (_, exponent) => exponent && 2 ** (exponent - 136));

function readHeader(bytes: Uint8Array) {
  // One character a byte, so that positions in the text are positions in the file.
  const text = new TextDecoder('latin1').decode(bytes.subarray(0, LONGEST_HEADER_BYTES));
  const size = /^[ \t]*([+-])([XY])[ \t]+(\d+)[ \t]+([+-])(?!\2)[XY][ \t]+(\d+)[ \t]*\r*\n/m.exec(
    text
  );
  if (!size)
    throw new Error('its header has no line that gives its size, such as "-Y 512 +X 1024"');
  const format = /^FORMAT\s*=\s*(\S+)/m.exec(text.slice(0, size.index))?.[1] ?? '32-bit_rle_rgbe';
  if (format !== '32-bit_rle_rgbe')
    throw new Error(`its format is ${quote(format)}; save it as RGBE`);

  const [, rowSign, rowAxis, rows, columnSign, columns] = size;
  const [rowCount, rowLength] = [Number(rows), Number(columns)];
  const isUpright = rowAxis === 'Y';
  const [width, height] = isUpright ? [rowLength, rowCount] : [rowCount, rowLength];
  // The file counts y upwards.
  const stepX = (isUpright ? columnSign : rowSign) === '+' ? 1 : -1;
  const stepY = (isUpright ? rowSign : columnSign) === '-' ? width : -width;
  const first = (stepX < 0 ? width - 1 : 0) + (stepY < 0 ? (height - 1) * width : 0);
  const [rowStep, texelStep] = isUpright ? [stepY, stepX] : [stepX, stepY];
  const body = bytes.subarray(size.index + size[0].length);
  return {width, height, rowCount, rowLength, first, rowStep, texelStep, body};
}

/** Unpacks the runs of four planes into `row`, as RGBE. Returns where they end. */
function unpackRow(body: Uint8Array, start: number, row: Uint8Array): number {
  let at = start;
  for (let plane = 0; plane < 4; plane++) {
    for (let to = plane; to < row.length; ) {
      if (at >= body.length) return Number.POSITIVE_INFINITY;
      const code = body[at++];
      const isRun = code > RUN_FLAG;
      const end = to + 4 * (isRun ? code - RUN_FLAG : code);
      if (code === 0 || end - plane > row.length) throw new Error('its runs of texels are damaged');
      for (; to < end; to += 4) row[to] = body[isRun ? at : at++];
      if (isRun) at++;
    }
  }
  return at;
}

/** `EXPOSURE` is ignored, as it is by the programs in which such pictures are made and used. */
export function decodeHdr(bytes: Uint8Array): RadianceImage {
  const {width, height, rowCount, rowLength, first, rowStep, texelStep, body} = readHeader(bytes);
  const mayBePacked = rowLength >= SHORTEST_PACKED_ROW && rowLength <= LONGEST_PACKED_ROW;
  const leastRowBytes = mayBePacked ? 4 + 8 * Math.ceil(rowLength / LONGEST_RUN) : 4 * rowLength;
  checkSize(width, height, rowCount * leastRowBytes, body.length);

  const data = new Float32Array(width * height * 3);
  const row = new Uint8Array(rowLength * 4);
  for (let index = 0, at = 0; index < rowCount; index++) {
    // No texel has these bytes, since its largest mantissa is at least 128.
    if (mayBePacked && body[at] === 2 && body[at + 1] === 2 && body[at + 2] < 128) {
      const length = body[at + 2] * 256 + body[at + 3];
      if (length !== rowLength) {
        throw new Error(`row ${index} has ${length} texels, but its header claims ${rowLength}`);
      }
      at = unpackRow(body, at + 4, row);
    } else {
      row.set(body.subarray(at, at + row.length));
      at += row.length;
    }
    if (at > body.length) throw new Error(`the file is cut short, in row ${index} of ${rowCount}`);
    for (let from = 0, to = (first + index * rowStep) * 3; from < row.length; from += 4) {
      const scale = SCALES[row[from + 3]];
      data[to] = row[from] * scale;
      data[to + 1] = row[from + 1] * scale;
      data[to + 2] = row[from + 2] * scale;
      to += texelStep * 3;
    }
  }
  return {width, height, data};
}
