import {RECORD} from '../format.ts';
import type {Words} from '../layout.ts';
import {type Channel, malformed} from './channels.ts';

type BitField = 'count' | 'vertexCount' | 'level' | 'positionWidths' | 'streams';

const AT = RECORD.offsets;
const BITS = Object.fromEntries(RECORD.fields.map(({name, bits}) => [name, bits])) as Record<
  BitField,
  {first: number; count: number}
>;

/** The words that clusters simplified from one group have in common, besides their level. */
const ORIGIN_WORDS = [AT.page, AT.error, ...[0, 1, 2, 3].map(word => AT.lodSphere + word)];

const FULL_DETAIL = 0;
const NEW_ORIGIN = 1;
/** And upwards: the origin of an earlier cluster, the latest first. */
const KNOWN_ORIGIN = 2;

export function getField(words: Uint32Array, record: number, name: BitField): number {
  const {first, count} = BITS[name];
  return (words[record + AT[name]] >>> first) & ((1 << count) - 1);
}

export function setField(words: Uint32Array, record: number, name: BitField, value: number): void {
  const {first, count} = BITS[name];
  if (value >>> count !== 0) malformed(`a record whose ${name} is ${value}`);
  const others = words[record + AT[name]] & ~(((1 << count) - 1) << first);
  words[record + AT[name]] = others | (value << first);
}

/** Codes the records of one page in place. Floats are coded as their bits. */
export class RecordCoder {
  readonly #channel: Channel;
  readonly #page: Words;
  /** The last value of each word, apart for branches and clusters, whose values differ. */
  #lastBranch: Int32Array | undefined;
  readonly #lastCluster = new Int32Array(RECORD.words);
  /** The records that brought in a new origin. */
  readonly #origins: number[] = [];
  readonly #sphere = new Float32Array(4);

  constructor(channel: Channel, page: Words) {
    this.#channel = channel;
    this.#page = page;
  }

  codeField(record: number, name: BitField): number {
    const value = this.#channel.unsigned(getField(this.#page.u32, record, name));
    setField(this.#page.u32, record, name, value);
    return value;
  }

  /** All but its counts. */
  codeBranch(record: number): void {
    // A mesh's top branch follows its root, and has nearly the same bounds.
    this.#lastBranch ??=
      record === RECORD.words ? this.#page.i32.slice(0, record) : new Int32Array(RECORD.words);
    const last = this.#lastBranch;
    for (let axis = 0; axis < 3; axis++) {
      this.#codeWord(record, AT.boxMin + axis, last);
      this.#codeWord(record, AT.boxMax + axis, last);
    }
    this.#codeWord(record, AT.offset, last);
    this.#codeWord(record, AT.step, last);
    this.#codeOrigin(record, last);
    setField(this.#page.u32, record, 'positionWidths', 0);
    setField(this.#page.u32, record, 'streams', 0);
  }

  /** What does not follow from a cluster's data. Its box must be in place. */
  codeCluster(record: number): void {
    const {u32, f32} = this.#page;
    this.#codeWord(record, AT.step, this.#lastCluster);
    this.#fitSphere(record);
    const kind = this.#channel.unsigned(this.#kindOfOrigin(record));
    if (kind === NEW_ORIGIN) {
      this.#codeOrigin(record, this.#lastCluster);
      this.#origins.push(record);
    } else if (kind === FULL_DETAIL) {
      f32.set(this.#sphere, record + AT.lodSphere);
    } else {
      const known = this.#origins.at(KNOWN_ORIGIN - 1 - kind) ?? malformed('an unknown group');
      for (const word of ORIGIN_WORDS) u32[record + word] = u32[known + word];
      setField(u32, record, 'level', getField(u32, known, 'level'));
    }
  }

  #codeWord(record: number, word: number, last: Int32Array): void {
    const {i32} = this.#page;
    last[word] = this.#channel.near(i32[record + word], last[word]);
    i32[record + word] = last[word];
  }

  #codeOrigin(record: number, last: Int32Array): void {
    for (const word of ORIGIN_WORDS) this.#codeWord(record, word, last);
    this.codeField(record, 'level');
  }

  /** Stored files depend on these exact sums, so they are not the builder's. */
  #fitSphere(record: number): void {
    const {i32} = this.#page;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const min = i32[record + AT.boxMin + axis];
      const max = i32[record + AT.boxMax + axis];
      this.#sphere[axis] = (min + max) / 2;
      squared += (max - min) * (max - min);
    }
    this.#sphere[3] = Math.sqrt(squared) / 2;
  }

  /** Only a writer's answer counts. A reader's record is still blank, and fails the tests early. */
  #kindOfOrigin(record: number): number {
    const {u32, f32} = this.#page;
    const level = getField(u32, record, 'level');
    if (level === 0) {
      const isPlain = u32[record + AT.page] === 0 && u32[record + AT.error] === 0;
      const fits = (value: number, word: number) =>
        Object.is(value, f32[record + AT.lodSphere + word]);
      return isPlain && this.#sphere.every(fits) ? FULL_DETAIL : NEW_ORIGIN;
    }
    const index = this.#origins.findLastIndex(
      known =>
        ORIGIN_WORDS.every(word => u32[known + word] === u32[record + word]) &&
        getField(u32, known, 'level') === level
    );
    return index < 0 ? NEW_ORIGIN : KNOWN_ORIGIN + this.#origins.length - 1 - index;
  }
}
