import {closest} from 'fastest-levenshtein';
import {asSentence, messageOf, quote} from '../errors.ts';

/** The keys and indices that lead from a description's root to a value. */
export type Path = readonly (string | number)[];

export interface Place {
  file: string;
  /** From 1. Known where the description was text. */
  line?: number;
  column?: number;
}

/** Longer lists of names would bury the message. */
const MOST_LISTED = 8;

/** As in `lights[0].color` or `geometries.floor["vertex.position"]`. */
function formatPath(path: Path): string {
  const step = (key: string | number) => {
    if (typeof key === 'number') return `[${key}]`;
    return /^[\p{L}@$_][\p{L}\d@$_-]*$/u.test(key) ? `.${key}` : `[${quote(key)}]`;
  };
  return path.map(step).join('').replace(/^\./, '');
}

/** What is wrong with a scene description, and where. */
export class SceneError extends Error {
  override readonly name = 'SceneError';
  readonly path: Path;
  /** The message without its file and path. */
  readonly reason: string;
  readonly line: number | undefined;
  readonly column: number | undefined;

  constructor(path: Path, reason: string, place?: Place, options?: ErrorOptions) {
    const position = [place?.file, place?.line, place?.column].filter(Boolean).join(':');
    const parts = [position, formatPath(path), asSentence(reason)];
    super(parts.filter(Boolean).join(': '), options);
    this.path = path;
    this.reason = reason;
    this.line = place?.line;
    this.column = place?.column;
  }
}

/** Blames whatever went wrong on the value at `path`, unless it names a path of its own. */
export function blame(path: Path, cause: unknown): SceneError {
  if (cause instanceof SceneError) return cause;
  return new SceneError(path, messageOf(cause), undefined, {cause});
}

/** Says that `name` is no known `kind` of thing, and which is nearest. */
export function unknownName(kind: string, name: unknown, known: readonly string[]): string {
  const text = typeof name === 'object' ? JSON.stringify(name) : String(name);
  const unknown = `there is no ${kind} ${quote(text)}`;
  if (known.length === 0) return unknown;
  const folded = known.map(other => other.toLowerCase());
  const nearest = known[folded.indexOf(closest(text.toLowerCase(), folded))];
  const others = known.filter(other => other !== nearest).map(quote);
  const isListed = others.length > 0 && known.length <= MOST_LISTED;
  return `${unknown}; the nearest is ${quote(nearest)}${isListed ? ` (or ${others.join(', ')})` : ''}`;
}

/** The item of that name, or an error that gives the nearest. */
export function lookUp<Item>(
  items: ReadonlyMap<string, Item>,
  kind: string,
  name: string,
  path: Path
): Item {
  const item = items.get(name);
  if (item !== undefined || items.has(name)) return item as Item;
  throw new SceneError(path, unknownName(kind, name, [...items.keys()]));
}
