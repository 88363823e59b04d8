// Finds the files that a model names by reading it, so that the rules are those of the readers.

import {unescape as decodePath} from 'node:querystring';
import {fileURLToPath} from 'node:url';
import {partsBeside} from '#platform/model-files';
import {type AccessOptions, type ModelFile, modelFile} from '../../../scene/input/model-file.ts';
import {readContents} from '../../../scene/read-model.ts';

/** Takes the decoded path of the URL that names a file, and where the file really is. */
type Note = (path: string, realPath: string) => void;

/** A file that cannot be read is left out. The page meets the same fault, and reports it. */
const ignore = () => {};

/** A file, with the URL under which the page will ask for it. That differs where a link leads. */
interface NamedFile extends ModelFile {
  url: URL;
  resolve(reference: string): Promise<NamedFile>;
}

/** `file`, noting all that it and those files in turn are allowed to name. */
function recording(file: ModelFile, url: URL, note: Note): NamedFile {
  return {
    ...file,
    url,
    async resolve(reference) {
      const named = await file.resolve(reference);
      const target = new URL(reference, url);
      if (target.protocol === 'file:')
        note(decodePath(target.pathname), fileURLToPath(named.location as URL));
      return recording(named, target, note);
    }
  };
}

/** Every reference of a JSON scene is a `source`. */
function sourcesIn(description: string): string[] {
  const sources = new Set<string>();
  JSON.parse(description, (key, value) => {
    if (key === 'source' && typeof value === 'string') sources.add(value);
    return value;
  });
  return [...sources];
}

async function resolveParts(file: NamedFile): Promise<void> {
  if (file.url.protocol !== 'file:') return;
  for (const {href} of await partsBeside(file.url)) await file.resolve(href).catch(ignore);
}

/** Reading a model resolves what it names. Only the first file may be a scene. */
async function follow(file: NamedFile, options: AccessOptions, mayBeScene = false): Promise<void> {
  await resolveParts(file).catch(ignore);
  const {description} = await readContents(file, {...options, onStatus: ignore}, mayBeScene);
  // All are noted before any is read, so that the page need not wait for that.
  const sources = description ? sourcesIn(description) : [];
  const named = await Promise.all(sources.map(source => file.resolve(source).catch(ignore)));
  for (const each of named) if (each) await follow(each, options).catch(ignore);
}

/** What the model or JSON scene at `url` names, as far as `options` let it. */
export class NeededFiles {
  readonly #realPaths = new Map<string, string>();
  readonly #onFound = new Map<string, (() => void)[]>();
  readonly #search: Promise<void>;

  constructor(url: URL, options: AccessOptions) {
    const note: Note = (path, realPath) => {
      this.#realPaths.set(path, realPath);
      for (const wake of this.#onFound.get(path) ?? []) wake();
    };
    this.#search = follow(recording(modelFile(url, options), url, note), options, true).catch(
      ignore
    );
  }

  /** As soon as the search has come upon `path`, or else undefined once it has ended. */
  async realPathOf(path: string): Promise<string | undefined> {
    if (!this.#realPaths.has(path)) {
      await new Promise<void>(wake => {
        this.#onFound.set(path, [...(this.#onFound.get(path) ?? []), wake]);
        this.#search.then(wake);
      });
      this.#onFound.delete(path);
    }
    return this.#realPaths.get(path);
  }
}
