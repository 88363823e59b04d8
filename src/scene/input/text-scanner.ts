import {quote} from '../errors.ts';
import type {ByteReader} from './byte-reader.ts';

const code = (character: string) => character.charCodeAt(0);
const LINE_FEED = code('\n');
const RETURN = code('\r');
const SPACE = code(' ');
const HASH = code('#');
const PLUS = code('+');
const MINUS = code('-');
const POINT = code('.');
const SLASH = code('/');
const BACKSLASH = code('\\');
const ZERO = code('0');
const LETTER_E = code('e');
const LOWER_CASE = code('a') - code('A');

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
const LONGEST_LINE_BYTES = 1 << 26;

/** So many digits, and these powers, are exact in a double, so one operation rounds correctly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({length: 23}, (_, n) => Number(`1e${n}`));

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** As the C libraries of Linux and Windows print them. */
const NOT_FINITE = /^[+-]?(nan(\(\w*\))?|inf(inity)?|1\.#(ind|inf|qnan|snan)\d*)$/i;

const decoder = new TextDecoder();

const isLineBreak = (byte: number) => byte === LINE_FEED || byte === RETURN;

/** Reads words and numbers straight from bytes, since making strings would take most of the time. */
export class TextScanner {
  /** Counted from 1. */
  line = 1;
  readonly #reader: ByteReader;
  /** Whole lines, the last of which ends in a line break. */
  #bytes: Uint8Array = new Uint8Array(0);
  #at = 0;

  constructor(reader: ByteReader) {
    this.#reader = reader;
  }

  get hasLine(): boolean {
    return this.#at < this.#bytes.length;
  }

  /** Takes the next batch of whole lines from the reader. False at the end of the file. */
  async load(): Promise<boolean> {
    const reader = this.#reader;
    const head = await reader.peek(BYTE_ORDER_MARK.length);
    if (BYTE_ORDER_MARK.every((byte, at) => head[at] === byte)) reader.at += head.length;
    let length = this.#wholeLinesLength(0);
    while (length === 0) {
      const searched = reader.unread.length;
      if (searched > LONGEST_LINE_BYTES) throw this.error('the line is longer than 64 MiB');
      if (!(await reader.refill())) break;
      length = this.#wholeLinesLength(Math.max(searched - 2, 0));
    }
    const {unread} = reader;
    this.#at = 0;
    this.#bytes = unread.subarray(0, length);
    if (length === 0 && unread.length > 0) {
      this.#bytes = new Uint8Array(unread.length + 2).fill(LINE_FEED);
      this.#bytes.set(unread);
    }
    reader.at += length || unread.length;
    return this.hasLine;
  }

  /** Skips blanks, and says whether the line holds more than a comment. */
  hasWord(): boolean {
    const bytes = this.#bytes;
    for (; ; this.#at++) {
      const byte = bytes[this.#at];
      if (byte === SPACE) continue;
      if (byte === BACKSLASH && isLineBreak(bytes[this.#at + 1])) {
        this.skipLine();
        this.#at--;
      } else if (byte > SPACE) return byte !== HASH;
      else if (isLineBreak(byte) || byte === undefined) return false;
    }
  }

  skipLine(): void {
    const bytes = this.#bytes;
    let at = this.#at;
    while (at < bytes.length && !isLineBreak(bytes[at])) at++;
    this.#at = at + (bytes[at] === RETURN && bytes[at + 1] === LINE_FEED ? 2 : 1);
    this.line++;
  }

  /** Passes over `word` if it comes next. */
  acceptWord(word: string): boolean {
    for (let index = 0; index < word.length; index++) {
      if (this.#bytes[this.#at + index] !== word.charCodeAt(index)) return false;
    }
    if (this.#bytes[this.#at + word.length] > SPACE) return false;
    this.#at += word.length;
    return true;
  }

  /** The same for a `word` of lower-case letters, which the file may have in capitals. */
  acceptWordInAnyCase(word: string): boolean {
    for (let index = 0; index < word.length; index++) {
      if ((this.#bytes[this.#at + index] | LOWER_CASE) !== word.charCodeAt(index)) return false;
    }
    if (this.#bytes[this.#at + word.length] > SPACE) return false;
    this.#at += word.length;
    return true;
  }

  /** Passes over the next word of the line, if it has one. */
  skipWord(): void {
    if (this.hasWord()) while (this.#bytes[this.#at] > SPACE) this.#at++;
  }

  acceptSlash(): boolean {
    if (this.#bytes[this.#at] !== SLASH) return false;
    this.#at++;
    return true;
  }

  /** Whether something other than a blank or a slash comes next. */
  get isInNumber(): boolean {
    const byte = this.#bytes[this.#at];
    return byte > SPACE && byte !== SLASH && byte !== HASH && byte !== BACKSLASH;
  }

  readRestOfLine(): string {
    const start = this.#at;
    while (this.hasLine && !isLineBreak(this.#bytes[this.#at])) this.#at++;
    return decoder.decode(this.#bytes.subarray(start, this.#at)).trim();
  }

  /** Bounds how many numbers the batch of lines holds, since a blank follows each. */
  get mostNumbers(): number {
    return this.#bytes.length >> 1;
  }

  /** Reads all that the batch of lines holds into `target`, and returns how many that is. */
  readAllNumbers(target: Float64Array): number {
    const bytes = this.#bytes;
    let count = 0;
    for (let at = this.#at; at < bytes.length; ) {
      // Most are small whole numbers, which need none of the care that others do.
      let end = at;
      let value = 0;
      for (let digit = bytes[end] - ZERO; digit >= 0 && digit <= 9; digit = bytes[++end] - ZERO) {
        value = value * 10 + digit;
      }
      if (end > at && end - at <= EXACT_DIGITS && bytes[end] <= SPACE) {
        target[count++] = value;
        at = bytes[end] === SPACE ? end + 1 : end;
        continue;
      }
      this.#at = at;
      if (this.hasWord()) target[count++] = this.readNumber();
      else this.skipLine();
      at = this.#at;
    }
    this.#at = bytes.length;
    return count;
  }

  readNumber(): number {
    const bytes = this.#bytes;
    const start = this.#at;
    const sign = bytes[start];
    const first = sign === MINUS || sign === PLUS ? start + 1 : start;
    let at = first;
    let point = -1;
    let value = 0;
    for (; ; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) value = value * 10 + digit;
      else if (bytes[at] === POINT && point < 0) point = at;
      else break;
    }
    this.#at = at;
    const digits = at - first - (point < 0 ? 0 : 1);
    const exponent = (bytes[at] | LOWER_CASE) === LETTER_E ? this.#readExponent() : 0;
    const power = point < 0 ? exponent : exponent - (at - point - 1);
    const isExact = digits > 0 && digits <= EXACT_DIGITS && Math.abs(power) < POWERS_OF_TEN.length;
    if (!isExact || this.isInNumber || bytes[at] === HASH) return this.#readUnusualNumber(start);
    value = power < 0 ? value / POWERS_OF_TEN[-power] : value * POWERS_OF_TEN[power];
    return sign === MINUS ? -value : value;
  }

  error(phrase: string): Error {
    return new Error(`line ${this.line}: ${phrase}`);
  }

  /** From its letter on. NaN if it has no digits. */
  #readExponent(): number {
    const bytes = this.#bytes;
    const sign = bytes[++this.#at];
    if (sign === MINUS || sign === PLUS) this.#at++;
    const first = this.#at;
    let value = 0;
    for (; bytes[this.#at] >= ZERO && bytes[this.#at] <= ZERO + 9; this.#at++) {
      value = value * 10 + bytes[this.#at] - ZERO;
    }
    if (this.#at === first) return Number.NaN;
    return sign === MINUS ? -value : value;
  }

  #readUnusualNumber(start: number): number {
    const bytes = this.#bytes;
    const isWindowsNan = () => bytes[this.#at] === HASH && bytes[this.#at - 1] === POINT;
    this.#at = start;
    while (this.isInNumber || isWindowsNan()) this.#at++;
    const text = decoder.decode(bytes.subarray(start, Math.max(this.#at, start + 1)));
    if (DECIMAL.test(text)) return Number(text);
    if (NOT_FINITE.test(text)) return Number.NaN;
    const remedy = /^[+-]?\d+,\d+(e[+-]?\d+)?$/i.test(text) ? '; save it with decimal points' : '';
    throw this.error(`${quote(text)} is not a number${remedy}`);
  }

  /** Up to the last line break that is not continued, and that no line feed may yet follow. */
  #wholeLinesLength(from: number): number {
    const {unread} = this.#reader;
    for (let at = unread.length - 1; at >= from; at--) {
      if (!isLineBreak(unread[at])) continue;
      if (unread[at] === RETURN && (unread[at + 1] ?? LINE_FEED) === LINE_FEED) continue;
      const before = unread[at - 1] === RETURN ? unread[at - 2] : unread[at - 1];
      if (before !== BACKSLASH) return at + 1;
    }
    return 0;
  }
}
