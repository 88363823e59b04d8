import {type FileHandle, open, writeFile} from 'node:fs/promises';
import type {Tile} from '../../device/tiles.ts';

export type StillChannel = 'color' | 'radiance';

export interface SpoolShape {
  width: number;
  height: number;
  channel: StillChannel;
}

const HEADER_BYTES = 64;
const BANDS = 4;
const VIPS_MAGIC = 0x08f2a6b6;
/** The customary 72 an inch. */
const PIXELS_A_MILLIMETRE = 72 / 25.4;
/** With libvips's numbers for the type of a sample, and for sRGB and linear RGB. */
const SAMPLES = {
  color: {bytes: 1, format: 0, interpretation: 22},
  radiance: {bytes: 4, format: 6, interpretation: 28}
};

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
 * A picture on disk, written in tiles and read in rows, so that memory need not hold it. It is in
 * libvips's own format, a header and then bare pixels, which sharp reads a strip at a time.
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
    const {format, interpretation} = SAMPLES[shape.channel];
    const header = new Uint32Array(HEADER_BYTES / 4);
    header.set([VIPS_MAGIC, shape.width, shape.height, BANDS, 0, format, 0, interpretation]);
    new Float32Array(header.buffer).fill(PIXELS_A_MILLIMETRE, 8, 10);
    await writeFile(path, header);
    return new Spool(path, await open(path, 'r+'), shape);
  }

  async write({x, y, height, data}: Tile<StillChannel>): Promise<void> {
    const rowBytes = data.byteLength / height;
    for (let row = 0; row < height; row++) {
      const bytes = new Uint8Array(data.buffer, data.byteOffset + row * rowBytes, rowBytes);
      await writeAt(this.#file, bytes, this.#offsetOf(x, y + row));
    }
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
