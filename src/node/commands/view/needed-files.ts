// Finds the files that a model names by reading it, so that the rules are those of the readers.

import {unescape as decodePath} from 'node:querystring';
import {fileURLToPath} from 'node:url';
import {partsBeside} from '#platform/model-files';
import {type AccessOptions, type ModelFile, modelFile} from '../../../scene/input/model-file.ts';
import {readContents} from '../../../scene/read-model.ts';

/** By the decoded path of the URL that names each, where it really is. */
export type NeededFiles = Map<string, string>;

/** A file that cannot be read is left out. The page meets the same fault, and reports it. */
const ignore = () => {};

/** A file, with the URL under which the page will ask for it. That differs where a link leads. */
interface NamedFile extends ModelFile {
  url: URL;
  resolve(reference: string): Promise<NamedFile>;
}

/** `file`, noting all that it and those files in turn are allowed to name. */
function recording(file: ModelFile, url: URL, needed: NeededFiles): NamedFile {
  return {
    ...file,
    url,
    async resolve(reference) {
      const named = await file.resolve(reference);
      const target = new URL(reference, url);
      if (target.protocol === 'file:')
        needed.set(decodePath(target.pathname), fileURLToPath(named.location as URL));
      return recording(named, target, needed);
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
  for (const source of description ? sourcesIn(description) : [])
    await file
      .resolve(source)
      .then(named => follow(named, options))
      .catch(ignore);
}

/** What the model or JSON scene at `url` names, as far as `options` let it. */
export async function neededFiles(url: URL, options: AccessOptions): Promise<NeededFiles> {
  const needed: NeededFiles = new Map();
  await follow(recording(modelFile(url, options), url, needed), options, true).catch(ignore);
  return needed;
}
