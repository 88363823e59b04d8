// Writes OpenEXR (openexr.com, "OpenEXR File Layout"): scan lines of 32-bit floats, compressed
// without loss. The JavaScript libraries for it need the whole picture in memory.

import {open} from 'node:fs/promises';
import {promisify} from 'node:util';
import {deflate} from 'node:zlib';
import {pMapIterable} from 'p-map';
import {type Spool, writeAt} from './spool.ts';

const MAGIC = 20000630;
const VERSION = 2;
const FLOAT_PIXELS = 2;
const ZIP_COMPRESSION = 3;
const INCREASING_Y = 0;
/** Fixed by the compression. */
const ROWS_A_CHUNK = 16;
/** OpenEXR's own choice. Higher levels take twice as long, for a percent or two. */
const DEFLATE = {level: 4, chunkSize: 1 << 20};
/** As many as Node has threads for, unless the rows are very long. */
const CHUNKS_AT_ONCE = 4;
const PIXELS_AT_ONCE = 1 << 22;
/** Channels are stored in the order of their names. Each has its place in an RGBA pixel. */
const CHANNELS = Object.entries({A: 3, B: 2, G: 1, R: 0});

const text = (value: string) => Buffer.from(`${value}\0`);
const integers = (...values: number[]) => Buffer.from(Int32Array.from(values).buffer);
const floats = (...values: number[]) => Buffer.from(Float32Array.from(values).buffer);

function attribute(name: string, type: string, ...parts: Buffer[]): Buffer {
  const value = Buffer.concat(parts);
  return Buffer.concat([text(name), text(type), integers(value.length), value]);
}

function headerOf({width, height}: Spool): Buffer {
  const window = integers(0, 0, width - 1, height - 1);
  const channels = CHANNELS.flatMap(([name]) => [text(name), integers(FLOAT_PIXELS, 0, 1, 1)]);
  return Buffer.concat([
    integers(MAGIC, VERSION),
    attribute('channels', 'chlist', ...channels, text('')),
    attribute('compression', 'compression', Buffer.of(ZIP_COMPRESSION)),
    attribute('dataWindow', 'box2i', window),
    attribute('displayWindow', 'box2i', window),
    attribute('lineOrder', 'lineOrder', Buffer.of(INCREASING_Y)),
    attribute('pixelAspectRatio', 'float', floats(1)),
    attribute('screenWindowCenter', 'v2f', floats(0, 0)),
    attribute('screenWindowWidth', 'float', floats(1)),
    text('')
  ]);
}

/** Each row channel by channel. Radiance is already weighted by coverage, as the format wants. */
function planesOf(pixels: Float32Array, width: number): Uint8Array {
  const planes = new Float32Array(pixels.length);
  let at = 0;
  for (let row = 0; row < pixels.length; row += width * 4) {
    for (const [, component] of CHANNELS) {
      for (let pixel = row; pixel < row + width * 4; pixel += 4) {
        planes[at++] = pixels[pixel + component];
      }
    }
  }
  return new Uint8Array(planes.buffer);
}

/** The even bytes and then the odd ones, each as its difference from the one before. */
function predict(bytes: Uint8Array): Uint8Array {
  const half = bytes.length / 2;
  const result = new Uint8Array(bytes.length);
  for (let at = 0; at < half; at++) {
    result[at] = bytes[2 * at];
    result[half + at] = bytes[2 * at + 1];
  }
  for (let at = result.length - 1; at > 0; at--) result[at] += 128 - result[at - 1];
  return result;
}

async function chunkAt(spool: Spool, y: number): Promise<Buffer> {
  const rows = await spool.readRows(y, Math.min(ROWS_A_CHUNK, spool.height - y));
  const planes = planesOf(new Float32Array(rows), spool.width);
  const compressed = await promisify(deflate)(predict(planes), DEFLATE);
  // Readers take a chunk that is no smaller than its pixels to be uncompressed.
  const stored = compressed.length < planes.length ? compressed : planes;
  return Buffer.concat([integers(y, stored.length), stored]);
}

export async function writeExr(spool: Spool, path: string, signal?: AbortSignal): Promise<void> {
  const header = headerOf(spool);
  const offsets = new BigUint64Array(Math.ceil(spool.height / ROWS_A_CHUNK));
  const file = await open(path, 'wx');
  try {
    let position = header.length + offsets.byteLength;
    let index = 0;
    const fitting = Math.ceil(PIXELS_AT_ONCE / (spool.width * ROWS_A_CHUNK));
    const chunks = pMapIterable(offsets.keys(), at => chunkAt(spool, at * ROWS_A_CHUNK), {
      concurrency: Math.min(fitting, CHUNKS_AT_ONCE)
    });
    for await (const chunk of chunks) {
      signal?.throwIfAborted();
      await writeAt(file, chunk, position);
      offsets[index++] = BigInt(position);
      position += chunk.length;
    }
    await writeAt(file, Buffer.concat([header, Buffer.from(offsets.buffer)]), 0);
  } finally {
    await file.close();
  }
}
