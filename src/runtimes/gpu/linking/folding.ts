// Removes the code that boolean constants rule out. A compiler would too, but only after it has
// checked that code, and some only after they have inlined all that it calls.

/** The value of a constant, or of a function that always returns the same; else undefined. */
export type TruthOf = (name: string) => boolean | undefined;

/** No expression has a brace or a semicolon in it. */
const EXPRESSION = /\b(if\b|return\b|(?:let|const)\s+\w+\s*=)([^;{}]+)/g;
/** A name, or a call whose arguments call nothing, and so can have no effect. */
const PLAIN_OPERAND = /^(\w+)(?:\([^()]*\))?$/;
const DECIDED_BRANCH = /\bif (true|false)\s*(?=\{)/;
const ENDS_IN_RETURN = /[;{}]\s*return\b[^;{}]*;\s*\}$/;
const CONSTANT_TRUTH = /^(?:const\s+\w+\s*=|fn\s[^{]*\{[\s{}]*return)\s*(true|false);/;

/** The index of the bracket that closes the one which is open at `from`. */
function closingAfter(code: string, from: number, [open, close]: string): number {
  let depth = 1;
  for (let index = from; index < code.length; index++) {
    if (code[index] === open) depth++;
    else if (code[index] === close && --depth === 0) return index;
  }
  return code.length;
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
  if (operand.startsWith('(') && closingAfter(operand, 1, '()') === operand.length - 1) {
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

/** The index after the first block from `from` on. */
function endOfBlock(code: string, from: number): number {
  return closingAfter(code, code.indexOf('{', from) + 1, '{}') + 1;
}

function afterElse(code: string): string | undefined {
  const keyword = /^\s*else\b\s*/.exec(code);
  return keyword ? code.slice(keyword[0].length) : undefined;
}

/** What follows a branch that is always taken, less what can no longer be reached. */
function afterTakenBranch(before: string, branch: string, after: string): string {
  let rest = after;
  for (let other = afterElse(rest); other; other = afterElse(rest))
    rest = other.slice(endOfBlock(other, 0));
  if (!ENDS_IN_RETURN.test(branch) || before.trimEnd().endsWith('else')) return rest;
  const end = closingAfter(rest, 0, '{}');
  // An earlier `continue` still leads there.
  return rest.slice(0, end).includes('continuing') ? rest : rest.slice(end);
}

function foldBranches(code: string): string {
  const decided = DECIDED_BRANCH.exec(code);
  if (!decided) return code;
  const start = decided.index + decided[0].length;
  const end = endOfBlock(code, start);
  const [before, branch, after] = [
    code.slice(0, decided.index),
    code.slice(start, end),
    code.slice(end)
  ];
  return foldBranches(
    decided[1] === 'true'
      ? before + branch + afterTakenBranch(before, branch, after)
      : before + (afterElse(after) ?? `{}${after}`)
  );
}

/** A declaration without the operands and the branches that can have no effect. */
export function fold(code: string, truthOf: TruthOf): string {
  const hides = (name: string) =>
    new RegExp(`\\b(?:let|var|const)\\s+${name}\\b|\\b${name}\\s*:`).test(code);
  const visibleTruthOf: TruthOf = name => {
    const truth = truthOf(name);
    return truth === undefined || hides(name) ? undefined : truth;
  };
  return foldBranches(
    code.replace(
      EXPRESSION,
      (_, keyword, expression) => `${keyword} ${foldExpression(expression, visibleTruthOf)}`
    )
  );
}

/** What a folded constant is, or a folded function returns before it does anything else. */
export function truthOfFolded(code: string): boolean | undefined {
  const literal = CONSTANT_TRUTH.exec(code)?.[1];
  return literal ? literal === 'true' : undefined;
}
