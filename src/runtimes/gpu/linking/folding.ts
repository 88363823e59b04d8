// Removes the code that boolean constants rule out. A compiler would too, but only after it has
// checked that code, and some only after they have inlined all that it calls.

import {pruneBranches} from './branches.ts';

/** The value of a constant, or of a function that always returns the same; else undefined. */
type TruthOf = (name: string) => boolean | undefined;

/** No expression has a brace or a semicolon in it. */
const EXPRESSION = /\b(if\b|return\b|(?:let|const)\s+(\w+)\s*=)([^;{}]+)/g;
/** A name, or a call whose arguments call nothing, and so can have no effect. */
const PLAIN_OPERAND = /^(\w+)(?:\([^()]*\))?$/;
const CONSTANT_TRUTH = /^(?:const\s+\w+\s*=|fn\s[^{]*\{[\s{}]*return)\s*(true|false);/;

/** Whether the bracket that an operand starts with is closed only at its end. */
function isBracketed(operand: string): boolean {
  let depth = 0;
  for (const {0: mark, index} of operand.matchAll(/[()]/g)) {
    depth += mark === '(' ? 1 : -1;
    if (depth === 0) return operand.startsWith('(') && index === operand.length - 1;
  }
  return false;
}

/** WGSL mixes `&&` and `||` only with brackets, so an expression is a chain of one of them. */
function chainOf(expression: string): {operands: string[]; operator: string} {
  const operands: string[] = [];
  let operator = '';
  let start = 0;
  let depth = 0;
  for (const {0: mark, index} of expression.matchAll(/[()[\]]|&&|\|\|/g)) {
    if (mark.length === 1) depth += '(['.includes(mark) ? 1 : -1;
    if (mark.length === 1 || depth > 0) continue;
    operands.push(expression.slice(start, index).trim());
    operator = mark;
    start = index + mark.length;
  }
  return {operands: [...operands, expression.slice(start).trim()], operator};
}

const isLiteral = (expression: string) => expression === 'true' || expression === 'false';

function foldOperand(operand: string, truthOf: TruthOf): string {
  if (operand.startsWith('!')) {
    const negated = foldOperand(operand.slice(1), truthOf);
    return isLiteral(negated) ? String(negated === 'false') : `!${negated}`;
  }
  if (isBracketed(operand)) {
    const inner = foldExpression(operand.slice(1, -1), truthOf);
    return isLiteral(inner) ? inner : `(${inner})`;
  }
  const name = PLAIN_OPERAND.exec(operand)?.[1];
  return String((name && truthOf(name)) ?? operand);
}

function foldExpression(expression: string, truthOf: TruthOf): string {
  const {operands, operator} = chainOf(expression);
  if (!operator) return foldOperand(operands[0], truthOf);
  const [neutral, decisive] = operator === '&&' ? ['true', 'false'] : ['false', 'true'];
  const kept: string[] = [];
  for (const operand of operands) {
    const folded = foldOperand(operand, truthOf);
    if (folded === decisive && !kept.some(earlier => earlier.includes('('))) return decisive;
    if (folded !== neutral) kept.push(folded);
    if (folded === decisive) break;
  }
  return kept.join(` ${operator} `) || neutral;
}

/** How many of a declaration's locals and parameters have this name. */
function countDeclared(code: string, name: string): number {
  const declared = `(?:\\b(?:let|var|const)\\s|\\bvar\\s*<\\s*function\\s*>)\\s*${name}\\b|\\b${name}\\s*:`;
  return code.match(new RegExp(declared, 'g'))?.length ?? 0;
}

/** Where the block around a place ends, or the brackets of the `for` that it is in. */
function endOfScope(code: string, from: number): number {
  let depth = 0;
  for (const {0: mark, index} of code.slice(from).matchAll(/[(){}]/g)) {
    depth += '({'.includes(mark) ? 1 : -1;
    if (depth < 0) return from + index;
  }
  return code.length;
}

/** A declaration without the operands and the branches that can have no effect. */
export function fold(code: string, truthOf: TruthOf): string {
  const locals = new Map<string, {truth: boolean; end: number}>();
  const truthAt = (place: number, name: string) => {
    const local = locals.get(name);
    if (local && place < local.end) return local.truth;
    const truth = truthOf(name);
    return truth === undefined || countDeclared(code, name) > 0 ? undefined : truth;
  };
  const foldAt = (
    _: string,
    keyword: string,
    local: string | undefined,
    expression: string,
    place: number
  ) => {
    const folded = foldExpression(expression, name => truthAt(place, name));
    if (local && isLiteral(folded) && countDeclared(code, local) === 1)
      locals.set(local, {truth: folded === 'true', end: endOfScope(code, place)});
    return `${keyword} ${folded}`;
  };
  return pruneBranches(code.replace(EXPRESSION, foldAt));
}

/** What a folded constant is, or a folded function returns before it does anything else. */
export function truthOfFolded(code: string): boolean | undefined {
  const literal = CONSTANT_TRUTH.exec(code)?.[1];
  return literal ? literal === 'true' : undefined;
}
