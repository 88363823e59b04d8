// Reads a description's text, and finds places in it.

import {type JSONVisitor, printParseErrorCode, visit} from 'jsonc-parser';
import {quote} from '../errors.ts';
import {type Path, type Place, SceneError} from './errors.ts';

/** A description is about a dozen levels deep at most. */
const DEEPEST_NESTING = 64;

/** Most of a large description, and nothing that `JSON.parse` does not check much faster. */
const NUMBER_LIST = /\[[\s\d.,eE+-]*\]/g;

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

/** Unlike `JSON.parse`, it refuses a repeated key, of which one value would be lost unseen. */
export function parseText(text: string, file: string): unknown {
  try {
    checkText(text.replace(NUMBER_LIST, '[]'), file);
    return JSON.parse(text);
  } catch {
    // Only the whole text has the fault's true place.
    checkText(text, file);
    return JSON.parse(text);
  }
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
