import {quote} from '../errors.ts';
import {ByteReader} from '../input/byte-reader.ts';
import {TextScanner} from '../input/text-scanner.ts';
import type {Numbers} from '../meshes/number-list.ts';
import {
  type PlyElement,
  type PlyHeader,
  type PlyProperty,
  type PlyType,
  TYPE_BYTES
} from './header.ts';

/** Few enough that a run's columns stay in the processor's cache. */
const LONGEST_RUN = 4096;
const LONGEST_LIST = 1 << 26;

const UNSIGNED = 0;
const SIGNED = 1;
const FLOAT = 2;

function readValue(view: DataView, at: number, bytes: number, kind: number, little: boolean) {
  if (kind === FLOAT)
    return bytes === 4 ? view.getFloat32(at, little) : view.getFloat64(at, little);
  if (bytes === 4) return kind === SIGNED ? view.getInt32(at, little) : view.getUint32(at, little);
  if (bytes === 1) return kind === SIGNED ? view.getInt8(at) : view.getUint8(at);
  return kind === SIGNED ? view.getInt16(at, little) : view.getUint16(at, little);
}

function kindOf(type: PlyType): number {
  if (type.startsWith('float')) return FLOAT;
  return type.startsWith('int') ? SIGNED : UNSIGNED;
}

/** A property, and where it lies in the records of the current run. */
class Field {
  readonly bytes: number;
  readonly kind: number;
  /** 0 unless it is a list. */
  readonly lengthBytes: number;
  readonly lengthKind: number;
  offset = 0;
  length = 1;
  values = new Float64Array(0);

  constructor({type, lengthType}: PlyProperty, isText: boolean) {
    const stored = (declared: PlyType) => (isText ? 'float64' : declared);
    this.bytes = TYPE_BYTES[stored(type)];
    this.kind = kindOf(stored(type));
    this.lengthBytes = lengthType ? TYPE_BYTES[stored(lengthType)] : 0;
    this.lengthKind = kindOf(stored(lengthType ?? type));
  }
}

/**
 * Consecutive records whose lists are equally long. They are a table of fixed stride, which is
 * read a column at a time in tight loops.
 */
export class Run {
  count = 0;
  /** The number of the first record in its element. */
  first = 0;
  readonly #name: string;
  readonly #fields: Field[];
  readonly #isLittleEndian: boolean;
  #view: DataView = new DataView(new ArrayBuffer(0));
  #start = 0;
  #stride = 0;

  constructor({name, properties}: PlyElement, format: PlyHeader['format']) {
    this.#name = name;
    this.#fields = properties.map(property => new Field(property, format === 'ascii'));
    this.#isLittleEndian = format !== 'binary_big_endian';
  }

  lengthOf(property: number): number {
    return this.#fields[property].length;
  }

  /** Whether a property is stored as integers, which in text nothing is. */
  isInteger(property: number): boolean {
    return this.#fields[property].kind !== FLOAT;
  }

  /** `lengthOf(property)` numbers for each record, valid until the next run. */
  column(property: number): Float64Array {
    const field = this.#fields[property];
    const total = this.count * field.length;
    if (field.values.length < total) field.values = new Float64Array(total);
    this.copy(property, field.values, 0, field.length);
    return field.values;
  }

  /** Writes each record's numbers of a property into `target`, from `start` on and `step` apart. */
  copy(property: number, target: Numbers, start: number, step: number): void {
    const {bytes, kind, length, offset} = this.#fields[property];
    const view = this.#view;
    const stride = this.#stride;
    const little = this.#isLittleEndian;
    const end = start + this.count * step;
    for (let item = 0; item < length; item++) {
      let at = this.#start + offset + item * bytes;
      let to = start + item;
      // Nearly all of a large file is one of these, which a loop of its own reads faster.
      if (bytes === 4 && kind === FLOAT) {
        for (; to < end; to += step, at += stride) target[to] = view.getFloat32(at, little);
      } else if (bytes === 8) {
        for (; to < end; to += step, at += stride) target[to] = view.getFloat64(at, little);
      } else if (bytes === 4 && kind === SIGNED) {
        for (; to < end; to += step, at += stride) target[to] = view.getInt32(at, little);
      }
      for (; to < end; to += step, at += stride) {
        target[to] = readValue(view, at, bytes, kind, little);
      }
    }
  }

  /** Moves on to the next run, of at most `most` records. False if not even one is at hand. */
  advance(reader: ByteReader, view: DataView, most: number): boolean {
    this.#view = view;
    this.#start = reader.at;
    if (!this.#measureFirstRecord()) return false;
    const atHand = Math.floor((view.byteLength - this.#start) / this.#stride);
    this.count = Math.min(most, atHand, LONGEST_RUN);
    for (const field of this.#fields) {
      for (let record = 1; field.lengthBytes > 0 && record < this.count; record++) {
        if (this.#listLength(field, record * this.#stride) !== field.length) this.count = record;
      }
    }
    reader.at += this.count * this.#stride;
    return this.count > 0;
  }

  #listLength({offset, lengthBytes, lengthKind}: Field, recordOffset: number): number {
    const at = this.#start + recordOffset + offset - lengthBytes;
    return readValue(this.#view, at, lengthBytes, lengthKind, this.#isLittleEndian);
  }

  #measureFirstRecord(): boolean {
    this.#stride = 0;
    for (const field of this.#fields) {
      field.offset = this.#stride + field.lengthBytes;
      if (this.#start + field.offset > this.#view.byteLength) return false;
      if (field.lengthBytes > 0) field.length = this.#listLength(field, 0);
      if (field.length >>> 0 !== field.length || field.length > LONGEST_LIST) {
        throw new Error(
          `${this.#name} ${this.first} has a list of ${field.length} numbers, ` +
            'so the header does not match the body'
        );
      }
      this.#stride = field.offset + field.length * field.bytes;
    }
    return true;
  }
}

/** A text body as a stream of doubles, so that one reader serves all three formats. */
export function textAsDoubles(reader: ByteReader, firstLine: number): ByteReader {
  const scanner = new TextScanner(reader);
  scanner.line = firstLine;
  let numbers = new Float64Array();
  return new ByteReader(async () => {
    if (!(await scanner.load())) return undefined;
    if (numbers.length < scanner.mostNumbers) numbers = new Float64Array(2 * scanner.mostNumbers);
    return new Uint8Array(numbers.buffer, 0, scanner.readAllNumbers(numbers) * TYPE_BYTES.float64);
  });
}

export async function readRecords(
  reader: ByteReader,
  element: PlyElement,
  format: PlyHeader['format'],
  consume: (run: Run) => void
): Promise<void> {
  if (element.properties.length === 0) return;
  const run = new Run(element, format);
  do {
    const view = new DataView(reader.bytes.buffer, 0, reader.bytes.length);
    while (run.first < element.count && run.advance(reader, view, element.count - run.first)) {
      consume(run);
      run.first += run.count;
    }
    if (run.first === element.count) return;
  } while (await reader.refill());
  throw new Error(
    `the file is cut short: its header claims ${element.count} of ${quote(element.name)}, ` +
      `but it holds ${run.first}`
  );
}
