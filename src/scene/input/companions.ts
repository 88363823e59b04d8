import {groupBy} from '../group-by.ts';
import {decodePath, lastSegment, pathOf} from './paths.ts';

const fold = (path: string) => path.normalize().toLowerCase();
const nameOf = (file: File) => fold(lastSegment(pathOf(file)));

/** The Files that stand in for the folder of a Blob. */
export class Companions {
  readonly #byName: Map<string, File[]>;

  constructor(files: readonly File[] | FileList = []) {
    this.#byName = new Map(groupBy([...files], nameOf).map(alike => [nameOf(alike[0]), alike]));
  }

  /** The file whose path shares the longest end with the one wanted. Spelling settles a tie. */
  find(reference: string, from: Blob): File | undefined {
    const segments = pathOf(from).split('/').slice(0, -1);
    for (const segment of decodePath(reference).split(/[\\/]/)) {
      if (segment === '..') segments.pop();
      else if (segment !== '.') segments.push(segment);
    }
    const files = this.#byName.get(fold(segments.at(-1) ?? '')) ?? [];
    for (let start = 0; start < segments.length; start++) {
      const end = `/${segments.slice(start).join('/')}`;
      const matches = files
        .filter(file => fold(`/${pathOf(file)}`).endsWith(fold(end)))
        .sort((a, b) => pathOf(a).length - pathOf(b).length);
      if (matches.length > 0) {
        return matches.find(file => `/${pathOf(file)}`.endsWith(end)) ?? matches[0];
      }
    }
    return undefined;
  }
}
