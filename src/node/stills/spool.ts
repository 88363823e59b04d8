import {type FileHandle, open, writeFile} from 'node:fs/promises';
import pMap from 'p-map';
import type {Tile} from '../../device/tiles.ts';

export type StillChannel = 'color' | 'radiance';

export type StillTile = Omit<Tile<StillChannel>, 'statistics'>;

export interface SpoolShape {
  width: number;
  height: number;
  channel: StillChannel;
}

const HEADER_BYTES = 512;
const BANDS = 4;
const WRITES_AT_ONCE = 16;
/** With TIFF's numbers for unsigned and for floating-point samples. */
const SAMPLES = {color: {bytes: 1, format: 1}, radiance: {bytes: 4, format: 3}};
/** "II", version 43, offsets of 8 bytes. */
const BIG_TIFF = 0x8_002b_4949n;
const LONG8 = 16;

/** That of a BigTIFF whose pixels follow it as one uncompressed strip. */
function headerOf(shape: SpoolShape): Uint8Array {
  const {bytes, format} = SAMPLES[shape.channel];
  const fields = [
    [256, shape.width],
    [257, shape.height],
    [258, 8 * bytes],
    [262, 2], // RGB
    [273, HEADER_BYTES], // Where the strip starts
    [277, BANDS],
    [279, spoolBytes(shape) - HEADER_BYTES],
    [338, 2], // Straight alpha
    [339, format]
  ];
  const header = Buffer.alloc(HEADER_BYTES);
  let at = 0;
  for (const word of [BIG_TIFF, 16n, BigInt(fields.length)]) at = header.writeBigUInt64LE(word, at);
  for (const [tag, value] of fields) {
    at = header.writeUInt16LE(LONG8, header.writeUInt16LE(tag, at));
    at = header.writeBigUInt64LE(BigInt(value), header.writeBigUInt64LE(1n, at));
  }
  return header;
}

export function spoolBytes({width, height, channel}: SpoolShape): number {
  return HEADER_BYTES + width * height * BANDS * SAMPLES[channel].bytes;
}

/** One call may write only a part, as when the disk fills up. */
export async function writeAt(file: FileHandle, bytes: Uint8Array, position: number) {
  for (let done = 0; done < bytes.length; ) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}

/**
 * A picture on disk, written in tiles and read in rows, so that memory need not hold it. It is a TIFF,
 * which sharp reads a few rows at a time.
 */
export class Spool {
  readonly path: string;
  readonly width: number;
  readonly height: number;
  readonly channel: StillChannel;
  readonly #file: FileHandle;

  private constructor(path: string, file: FileHandle, {width, height, channel}: SpoolShape) {
    this.path = path;
    this.width = width;
    this.height = height;
    this.channel = channel;
    this.#file = file;
  }

  static async create(path: string, shape: SpoolShape): Promise<Spool> {
    await writeFile(path, headerOf(shape));
    return new Spool(path, await open(path, 'r+'), shape);
  }

  async write({x, y, width, height, data}: StillTile): Promise<void> {
    // The rows of a tile as wide as the picture follow each other.
    const runCount = width === this.width ? 1 : height;
    const runBytes = data.byteLength / runCount;
    const writeRun = (run: number) => {
      const bytes = new Uint8Array(data.buffer, data.byteOffset + run * runBytes, runBytes);
      return writeAt(this.#file, bytes, this.#offsetOf(x, y + run));
    };
    await pMap(Array(runCount).keys(), writeRun, {concurrency: WRITES_AT_ONCE});
  }

  async readRows(first: number, count: number): Promise<ArrayBuffer> {
    const start = this.#offsetOf(0, first);
    const bytes = new Uint8Array(this.#offsetOf(0, first + count) - start);
    const {bytesRead} = await this.#file.read(bytes, 0, bytes.length, start);
    if (bytesRead < bytes.length) throw new Error(`${this.path} is cut short.`);
    return bytes.buffer;
  }

  close(): Promise<void> {
    return this.#file.close();
  }

  #offsetOf(x: number, y: number): number {
    return HEADER_BYTES + (y * this.width + x) * BANDS * SAMPLES[this.channel].bytes;
  }
}
