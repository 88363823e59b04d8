// Takes the branches of `if true` and `if false`, and drops what can then no longer be reached.

/** A block with what leads up to it, such as `else if a`, `loop`, or nothing. */
interface Clause {
  head: string;
  body: string;
}

interface Pruned {
  code: string;
  /** Whether it ends in a jump on every path, so that nothing after it runs. */
  leaves: boolean;
}

const JUMP = /^\s*(?:return\b|break\s*;|continue\s*;)/;
const DECIDED = /^\s*(?:else\s+)?if\s+(true|false)\s*$/;
const ELSE = /^\s*else\b/;

/** Cuts code after each block and each semicolon that is in no bracket. */
function partsOf(code: string): string[] {
  const parts: string[] = [];
  let start = 0;
  let depth = 0;
  for (const {0: mark, index} of code.matchAll(/[(){};]/g)) {
    if (mark !== ';') depth += '({'.includes(mark) ? 1 : -1;
    if (depth !== 0 || mark === ')') continue;
    parts.push(code.slice(start, index + 1));
    start = index + 1;
  }
  return [...parts, code.slice(start)];
}

/** Each is one part, or an `if` with those of its `else`s. */
function statementsOf(code: string): string[][] {
  const statements: string[][] = [];
  for (const part of partsOf(code)) {
    if (ELSE.test(part) && statements.length > 0) statements[statements.length - 1].push(part);
    else statements.push([part]);
  }
  return statements;
}

/** Those of a statement that may run. */
function liveClausesOf(parts: string[]): Clause[] {
  const clauses: Clause[] = [];
  for (const part of parts) {
    const brace = part.indexOf('{');
    const head = part.slice(0, brace);
    const truth = DECIDED.exec(head)?.[1];
    if (truth === 'false') continue;
    const rest = truth ? ' else ' : head;
    const body = part.slice(brace + 1, -1);
    clauses.push({head: clauses.length > 0 ? rest : rest.replace(ELSE, '\n'), body});
    if (truth) break;
  }
  return clauses;
}

function pruneStatement(parts: string[]): Pruned {
  const whole = parts.join('');
  if (!whole.endsWith('}')) return {code: whole, leaves: JUMP.test(whole)};
  const clauses = liveClausesOf(parts).map(({head, body}) => ({head, ...pruneBlock(body)}));
  const takesOne = clauses.some(({head}) => head.replace(ELSE, '').trim() === '');
  return {
    code: clauses.map(({head, code}) => `${head}{${code}}`).join(''),
    leaves: takesOne && clauses.every(({leaves}) => leaves)
  };
}

function pruneBlock(body: string): Pruned {
  // An earlier `continue` still leads there, with all that it refers to.
  const mayEndEarly = !/\bcontinuing\b/.test(body);
  let code = '';
  for (const parts of statementsOf(body)) {
    const statement = pruneStatement(parts);
    code += statement.code;
    if (statement.leaves && mayEndEarly) return {code, leaves: true};
  }
  return {code, leaves: false};
}

export function pruneBranches(declaration: string): string {
  return pruneBlock(declaration).code;
}
