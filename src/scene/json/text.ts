// Reads a description's text, and finds places in it.

import {type JSONVisitor, printParseErrorCode, visit} from 'jsonc-parser';
import {quote} from '../errors.ts';
import {type Path, type Place, SceneError} from './errors.ts';

/** A description is about a dozen levels deep at most. */
const DEEPEST_NESTING = 64;

const [QUOTE, BACKSLASH, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Array.from(
  '"\\:[]{}',
  character => character.charCodeAt(0)
);

const SYNTAX_FAULTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  CommaExpected: 'a comma is missing before this',
  ColonExpected: 'a colon is missing before this',
  PropertyNameExpected: 'a key in double quotes must come here, and no comma may end an object',
  ValueExpected: 'a value must come here, and no comma may end a list',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'the text goes on after the scene has ended',
  InvalidCommentToken: 'it may have no comments',
  InvalidSymbol: 'this is no value; keys and strings need double quotes',
  InvalidNumberFormat: 'this is no number',
  UnexpectedEndOfNumber: 'this is no number',
  UnexpectedEndOfString: 'this string is not closed on its line',
  InvalidEscapeCharacter: 'a backslash in a string must be doubled'
};

function placeAt(file: string, line: number, column: number): Place {
  return {file, line: line + 1, column: column + 1};
}

/** Throws at the first fault of syntax, repeated key or excess of nesting. */
function checkText(text: string, file: string): void {
  const open: Set<string>[] = [];
  const enter: JSONVisitor['onObjectBegin'] = (_offset, _length, line, column) => {
    if (open.push(new Set()) <= DEEPEST_NESTING) return;
    const reason = `it is nested more than ${DEEPEST_NESTING} deep`;
    throw new SceneError([], reason, placeAt(file, line, column));
  };
  const leave = () => void open.pop();
  const visitor: JSONVisitor = {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onObjectProperty(key, _offset, _length, line, column, pathOf) {
      const keys = open[open.length - 1];
      if (keys.size < keys.add(key).size) return;
      throw new SceneError(pathOf(), `it has ${quote(key)} twice`, placeAt(file, line, column));
    },
    onError(code, _offset, _length, line, column) {
      const fault = SYNTAX_FAULTS[printParseErrorCode(code)] ?? 'this string has a bad character';
      throw new SceneError([], `it is not valid JSON: ${fault}`, placeAt(file, line, column));
    }
  };
  visit(text, visitor, {disallowComments: true});
}

/** In valid JSON, that is the count of colons outside strings. Undefined if it nests too deep. */
function countWrittenKeys(text: string): number | undefined {
  let count = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      for (at++; at < text.length && text.charCodeAt(at) !== QUOTE; at++) {
        if (text.charCodeAt(at) === BACKSLASH) at++;
      }
    } else if (code < COLON) continue;
    else if (code === COLON) count++;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if ((code === OPEN_LIST || code === OPEN_OBJECT) && ++depth > DEEPEST_NESTING)
      return undefined;
  }
  return count;
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const isList = Array.isArray(value);
  const items: unknown[] = isList ? value : Object.values(value);
  let count = isList ? 0 : items.length;
  for (let at = 0; at < items.length; at++) count += countKeys(items[at]);
  return count;
}

/** Unlike `JSON.parse`, it refuses a repeated key, of which one value would be lost unseen. */
export function parseText(text: string, file: string): unknown {
  const keyCount = countWrittenKeys(text);
  try {
    const parsed = keyCount === undefined ? undefined : JSON.parse(text);
    if (countKeys(parsed) === keyCount) return parsed;
  } catch {
    // The slow check says what is wrong, and where.
  }
  checkText(text, file);
  return JSON.parse(text);
}

/** Where the text comes nearest to `path`: at its last key, or at an item of a list. */
export function placeOf(text: string, file: string, path: Path): Place {
  let nearest = {depth: -1, place: {file} as Place};
  const consider = (here: Path, line: number, column: number) => {
    const isOnPath = here.every((key, depth) => key === path[depth]);
    if (isOnPath && here.length > nearest.depth) {
      nearest = {depth: here.length, place: placeAt(file, line, column)};
    }
    return isOnPath;
  };
  const enter: JSONVisitor['onObjectBegin'] = (_offset, _length, line, column, pathOf) =>
    consider(pathOf(), line, column);
  visit(text, {
    onObjectBegin: enter,
    onArrayBegin: enter,
    // Without these, the visit would never come out of what `enter` has skipped.
    onObjectEnd() {},
    onArrayEnd() {},
    onObjectProperty: (key, _offset, _length, line, column, pathOf) =>
      void consider([...pathOf(), key], line, column),
    onLiteralValue: (_value, _offset, _length, line, column, pathOf) =>
      void consider(pathOf(), line, column)
  });
  return nearest.place;
}
