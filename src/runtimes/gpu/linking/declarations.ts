/** One declaration of a WGSL module, without its comments. */
export interface Declaration {
  /** Unset for what nothing can refer to, such as a directive. */
  name: string | undefined;
  code: string;
  /** Whether it counts although nothing refers to it. */
  isRoot: boolean;
  /** Whether it is a constant, or a function that returns a `bool`. */
  mayBeTruth: boolean;
}

const COMMENT_MARK = /\/\/|\/\*|\*\//g;
const DECLARED_NAME =
  /\b(?:(?:fn|struct|const|override|alias)\s|var\b\s*(?:<[^>]*>)?)\s*([^\s(:=;{]+)/;
const ENTRY_POINT = /^[^{]*@(?:compute|vertex|fragment)\b/;
const MAY_BE_TRUTH = /^(?:const\s|fn\s[^{]*->\s*bool\b)/;
/** Leaves out members and attributes. */
const NAME = /(?<![.@\w\u00aa-\uffff])[A-Za-z_\u00aa-\uffff][\w\u00aa-\uffff]*/g;

/** Block comments nest, so no one pattern finds them. */
function withoutComments(source: string): string {
  const marks = new RegExp(COMMENT_MARK);
  let code = '';
  let from = 0;
  let depth = 0;
  for (let mark = marks.exec(source); mark; mark = marks.exec(source)) {
    if (depth === 0 && mark[0] === '*/') {
      // A product, whose slash starts a comment.
      marks.lastIndex--;
      continue;
    }
    if (depth === 0) code += `${source.slice(from, mark.index)} `;
    if (mark[0] === '/*') depth++;
    else if (mark[0] === '*/') depth--;
    else if (depth === 0) marks.lastIndex = source.indexOf('\n', mark.index) + 1 || source.length;
    from = marks.lastIndex;
  }
  return code + source.slice(from);
}

function declarationOf(code: string): Declaration {
  const name = DECLARED_NAME.exec(code)?.[1];
  return {name, code, isRoot: !name || ENTRY_POINT.test(code), mayBeTruth: MAY_BE_TRUTH.test(code)};
}

/** What is malformed stays, for the compiler to complain of. */
export function declarationsOf(source: string): Declaration[] {
  const text = withoutComments(source);
  const declarations: Declaration[] = [];
  let start = 0;
  let depth = 0;
  for (const {0: mark, index} of text.matchAll(/[{};]/g)) {
    if (mark !== ';') depth += mark === '{' ? 1 : -1;
    if (depth !== 0) continue;
    declarations.push(declarationOf(text.slice(start, index + 1).trim()));
    start = index + 1;
  }
  const rest = text.slice(start).trim();
  if (rest) declarations.push({...declarationOf(rest), isRoot: true});
  return declarations;
}

/** Every name that the code may refer to, and some that are its own or the language's. */
export function namesIn(code: string): string[] {
  return [...new Set(code.match(NAME))];
}
