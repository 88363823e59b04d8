// Runs `npm ci` in each folder named (or the project's) whose packages are not those of its lock
// file. Plain JavaScript, because it runs before anything is installed.

import {execSync} from 'node:child_process';
import {existsSync, lstatSync, readFileSync} from 'node:fs';
import {join} from 'node:path';

/** @param {string} path */
function readJson(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

/** @param {string} folder */
function needsInstall(folder) {
  // `npm ci` would empty a linked folder, which other checkouts may be using.
  const modules = lstatSync(join(folder, 'node_modules'), {throwIfNoEntry: false});
  if (modules?.isSymbolicLink()) return false;
  const {packages} = readJson(join(folder, 'package-lock.json'));
  return Object.entries(packages).some(
    ([path, {version, optional}]) =>
      path && !optional && readJson(join(folder, path, 'package.json'))?.version !== version
  );
}

// An install runs `prepare`, which runs this.
const isInstalling = ['ci', 'install'].includes(process.env.npm_command ?? '');
const folders = process.argv.length > 2 ? process.argv.slice(2) : ['.'];

for (const folder of isInstalling ? [] : folders.filter(needsInstall)) {
  console.error(`Installing the packages of ${join(folder, 'package-lock.json')}.`);
  // Standard output is left to the command that the user asked for.
  execSync('npm ci --include=dev --no-audit --no-fund', {cwd: folder, stdio: ['ignore', 2, 2]});
}
