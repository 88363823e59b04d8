import {type Declaration, declarationsOf, namesIn} from './declarations.ts';
import {fold, truthOfFolded} from './folding.ts';

/** WGSL in pieces, each of whole declarations. A piece that comes more than once is kept once. */
export type Source = string | readonly Source[];

interface Folded {
  code: string;
  names: string[];
  truth: boolean | undefined;
}

const DIRECTIVE = /^(?:enable|requires|diagnostic)\b/;

/** Programs have most of their pieces in common, and so those are read and folded once. */
const declarationsByPiece = new Map<string, Declaration[]>();
const namesByDeclaration = new Map<Declaration, string[]>();
const foldings = new Map<Declaration, Map<string, Folded>>();

function cached<Key, Value>(cache: Map<Key, Value>, key: Key, create: (key: Key) => Value): Value {
  const value = cache.get(key) ?? create(key);
  cache.set(key, value);
  return value;
}

/** The distinct ones, in order. */
export function piecesOf(source: Source, found = new Set<string>()): Set<string> {
  if (typeof source === 'string') return found.add(source);
  for (const part of source) piecesOf(part, found);
  return found;
}

/** Folds the declarations of one module, each when it is first asked for. */
function folderOf(byName: Map<string | undefined, Declaration>) {
  const folded = new Map<Declaration, Folded>();
  const truthOf = (name: string) => {
    const declaration = byName.get(name);
    return declaration?.mayBeTruth ? foldedOf(declaration).truth : undefined;
  };
  const foldedOf = (declaration: Declaration): Folded =>
    cached(folded, declaration, () => {
      const names = cached(namesByDeclaration, declaration, ({code}) => namesIn(code));
      const unfolded = {code: declaration.code, names, truth: truthOfFolded(declaration.code)};
      // A declaration names itself.
      folded.set(declaration, unfolded);
      const known = names.filter(name => name !== declaration.name && truthOf(name) !== undefined);
      if (known.length === 0) return unfolded;
      const variants = cached(foldings, declaration, () => new Map<string, Folded>());
      return cached(variants, known.map(name => name + truthOf(name)).join(), () => {
        const code = fold(declaration.code, truthOf);
        return {code, names: namesIn(code), truth: truthOfFolded(code)};
      });
    });
  return foldedOf;
}

/**
 * One module of just the declarations that the entry points reach. It compiles sooner than all its
 * pieces would, and variants that differ only in what they do not use come out the same.
 */
export function link(source: Source): string {
  const declarations = [...piecesOf(source)].flatMap(piece =>
    cached(declarationsByPiece, piece, declarationsOf)
  );
  const byName = new Map(declarations.map(declaration => [declaration.name, declaration]));
  const foldedOf = folderOf(byName);

  const reached = new Set(declarations.filter(({isRoot}) => isRoot));
  for (const declaration of reached) {
    for (const name of foldedOf(declaration).names) {
      const named = byName.get(name);
      if (named) reached.add(named);
    }
  }
  // By name, so that the compiler sees what is declared twice.
  const codes = declarations
    .filter(each => reached.has(byName.get(each.name) as Declaration))
    .map(declaration => foldedOf(declaration).code);
  const isDirective = (code: string) => DIRECTIVE.test(code);
  return [...codes.filter(isDirective), ...codes.filter(code => !isDirective(code))].join('\n');
}
