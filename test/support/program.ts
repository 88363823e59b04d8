// For tests that need a Node of their own. A loader takes longer over the source at each start than
// most of them run, so their programs are compiled once.

import {readFile} from 'node:fs/promises';
import {basename, join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {build} from 'esbuild';
import {dependencies, devDependencies} from '../../package.json';

/** Within the checkout, where its packages resolve. */
const FOLDER = join(import.meta.dirname, '../../output/programs', `${process.env.VITEST_POOL_ID}`);

/** Modules find workers, decoders and the software driver beside their source. */
const keepingUrls = {
  name: 'keeping URLs',
  setup: ({onLoad}) =>
    onLoad({filter: /\.ts$/}, async ({path}) => {
      const meta = JSON.stringify({url: pathToFileURL(path)});
      const source = await readFile(path, 'utf8');
      return {loader: 'ts', contents: source.replaceAll('import.meta', `(${meta})`)};
    })
};

/** Resolves to the arguments with which Node runs a TypeScript file. */
export async function programOf(path: string): Promise<string[]> {
  const outdir = join(FOLDER, basename(path, '.ts'));
  await build({
    entryPoints: {main: path, pace: join(import.meta.dirname, 'pace-dawn.ts')},
    outdir,
    bundle: true,
    splitting: true,
    external: Object.keys(devDependencies).concat(Object.keys(dependencies)),
    platform: 'node',
    format: 'esm',
    conditions: ['lumanari-source'],
    plugins: [keepingUrls]
  });
  return ['--import', pathToFileURL(join(outdir, 'pace.js')).href, join(outdir, 'main.js')];
}
