// @ts-expect-error: the package has no types.
import {EXRLoader} from 'three/examples/jsm/loaders/EXRLoader.js';
import {messageOf} from '../../errors.ts';
import type {RadianceImage} from '../radiance-image.ts';
import {checkChunks} from './chunks.ts';
import {readHeader} from './header.ts';

const FLOAT_TYPE = 1015;
/** The library looks for the ends of DWA's names until it finds a 0, in up to 64 KiB of them. */
const PADDING_BYTES = 2 ** 16 + 4;

function parse(bytes: Uint8Array): RadianceImage & {data: Float32Array} {
  const padded = new Uint8Array(bytes.length + PADDING_BYTES);
  padded.set(bytes);
  try {
    return new EXRLoader().setDataType(FLOAT_TYPE).parse(padded.buffer);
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

export function decodeExr(bytes: Uint8Array): RadianceImage {
  checkChunks(bytes, readHeader(bytes));
  const {width, height, data} = parse(bytes);
  flipRows({width, height, data});
  return {width, height, data, warning: repair(data)};
}
