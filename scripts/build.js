// Compiles `src` into `dist`, and the viewer into `dist/viewer`.

import {execSync} from 'node:child_process';
import {readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {buildSync} from 'esbuild';
import {stripWgsl} from './strip-wgsl.js';

const SHADERS = 'dist/wgsl';
const NODE_WORKER = 'dist/platform/node/cluster-worker.js';

// Standard output is left to the command that the user asked for, such as `npm pack --json`.
const run = (/** @type {string} */ command) => execSync(command, {stdio: ['ignore', 2, 2]});

rmSync('dist', {recursive: true, force: true});
run('tsc');
for (const name of readdirSync(SHADERS, {recursive: true, encoding: 'utf8'})) {
  const path = join(SHADERS, name);
  // A declaration has the shader's whole text as its type.
  if (name.endsWith('.d.ts'))
    writeFileSync(path, readFileSync(path, 'utf8').replace(/ = ".*";/g, ': string;'));
  if (name.endsWith('.js')) writeFileSync(path, stripWgsl(readFileSync(path, 'utf8')));
}
// Each of many workers would otherwise find and read some seventy modules before its first job.
buildSync({
  entryPoints: [NODE_WORKER],
  outfile: NODE_WORKER,
  allowOverwrite: true,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external'
});
run('vite build viewer --logLevel warn');
