// Numbers of one kind go into one channel of bytes, so that a compressor can learn each apart.

/**
 * One side of a conversation. A writer stores the value that it is given, and a reader ignores it;
 * both return the true one. So each prediction is written once and serves both ways.
 */
export interface Channel {
  byte(value: number): number;
  unsigned(value: number): number;
  /** Any 32-bit integer, in fewer bytes the closer it is to `predicted`. */
  near(value: number, predicted: number): number;
}

/** In the order of the file. A later version may add more at the end. */
const CHANNEL_NAMES = [
  'structure',
  'runs',
  'corners',
  'triangles',
  'positionAlong',
  'positionAcross',
  'normal',
  'tangent',
  'uv0',
  'uv1',
  'color',
  'vertexId',
  'primitiveId'
] as const;

export type Channels<Kind = Channel> = Record<(typeof CHANNEL_NAMES)[number], Kind>;

export function malformed(fault: string): never {
  throw new Error(`The page has ${fault}.`);
}

function mapChannels<Kind>(make: (index: number) => Kind): Channels<Kind> {
  return Object.fromEntries(CHANNEL_NAMES.map((name, at) => [name, make(at)])) as Channels<Kind>;
}

/**
 * As in UTF-8, a number's first byte has a leading 1 for each byte that follows, then a 0, then
 * its highest bits. The bytes that follow are close to noise, so all channels put them aside.
 */
class ChannelWriter implements Channel {
  #bytes = new Uint8Array(64);
  #length = 0;
  readonly #tails: ChannelWriter;

  constructor(tails?: ChannelWriter) {
    this.#tails = tails ?? this;
  }

  get written(): Uint8Array {
    return this.#bytes.subarray(0, this.#length);
  }

  byte(value: number): number {
    if (this.#length === this.#bytes.length) this.#grow();
    this.#bytes[this.#length++] = value;
    return value;
  }

  unsigned(value: number): number {
    if (value < 0x80) this.byte(value);
    else this.#long(value);
    return value;
  }

  near(value: number, predicted: number): number {
    const residual = (value - predicted) | 0;
    this.unsigned(((residual << 1) ^ (residual >> 31)) >>> 0);
    return value;
  }

  #long(value: number): void {
    const tailCount = Math.floor((31 - Math.clz32(value)) / 7);
    this.byte((0xff00 >> tailCount) | (tailCount < 4 ? value >>> (8 * tailCount) : 0));
    for (let tail = tailCount - 1; tail >= 0; tail--) this.#tails.byte(value >>> (8 * tail));
  }

  #grow(): void {
    const bytes = new Uint8Array(this.#length * 4);
    bytes.set(this.#bytes);
    this.#bytes = bytes;
  }
}

class ChannelReader implements Channel {
  readonly #bytes: Uint8Array;
  readonly #end: number;
  readonly #tails: ChannelReader;
  at: number;

  constructor(bytes: Uint8Array, start: number, end: number, tails?: ChannelReader) {
    this.#bytes = bytes;
    this.at = start;
    this.#end = end;
    this.#tails = tails ?? this;
  }

  get isSpent(): boolean {
    return this.at === this.#end;
  }

  byte(): number {
    if (this.at >= this.#end) malformed('too few bytes');
    return this.#bytes[this.at++];
  }

  unsigned(): number {
    const first = this.byte();
    return first < 0x80 ? first : this.#long(first);
  }

  near(_: number, predicted: number): number {
    const folded = this.unsigned();
    return (predicted + ((folded >>> 1) ^ -(folded & 1))) | 0;
  }

  #long(first: number): number {
    const tailCount = Math.clz32(~first << 24);
    let value = first & (0x7f >> tailCount);
    for (let tail = 0; tail < tailCount; tail++) value = (value << 8) | this.#tails.byte();
    return value >>> 0;
  }
}

/**
 * Runs `write`, and returns runs of bytes that are best compressed apart and are then to be joined:
 * a table of lengths, the channels, and their tails.
 */
export function writeChannels(write: (channels: Channels) => void): Uint8Array[] {
  const tails = new ChannelWriter();
  const channels = mapChannels(() => new ChannelWriter(tails));
  write(channels);
  const runs = Object.values(channels).map(({written}) => written);
  const table = new ChannelWriter();
  table.unsigned(runs.length);
  for (const {length} of runs) table.unsigned(length);
  return [table.written, ...runs, tails.written];
}

/** Runs `read`, which must use all the bytes. */
export function readChannels<Result>(
  bytes: Uint8Array,
  read: (channels: Channels) => Result
): Result {
  const table = new ChannelReader(bytes, 0, bytes.length);
  if (table.unsigned() !== CHANNEL_NAMES.length) malformed('unknown channels');
  const lengths = CHANNEL_NAMES.map(() => table.unsigned());
  const starts = [table.at];
  for (const [index, length] of lengths.entries()) starts.push(starts[index] + length);
  if (starts[lengths.length] > bytes.length) malformed('too few bytes');

  const tails = new ChannelReader(bytes, starts[lengths.length], bytes.length);
  const channels = mapChannels(at => new ChannelReader(bytes, starts[at], starts[at + 1], tails));
  const result = read(channels);
  const readers = [tails, ...Object.values(channels)];
  if (!readers.every(({isSpent}) => isSpent)) malformed('bytes left over');
  return result;
}
