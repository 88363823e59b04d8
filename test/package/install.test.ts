import {execFile} from 'node:child_process';
import {cp, mkdtemp, readdir, readFile, rm, writeFile} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {promisify} from 'node:util';
import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {APP, APP_RESULT, describeAppUnderVite} from '../browser/app.ts';

const CHECKOUT = join(import.meta.dirname, '../..');
const INSTALL_TIMEOUT = 600_000;

async function run(cwd, command, ...parameters) {
  const {stdout} = await promisify(execFile)(command, parameters, {cwd});
  return stdout;
}

/** A project with the application's files that has installed whatever `specOf` names. */
function useProject(specOf) {
  const project = {folder: undefined, run: (...command) => run(project.folder, ...command)};
  beforeAll(async () => {
    project.folder = await mkdtemp(join(tmpdir(), 'lumanari-package-'));
    await cp(APP, project.folder, {recursive: true});
    await writeFile(join(project.folder, 'package.json'), '{"private": true, "type": "module"}');
    await project.run('npm', 'install', '--no-audit', '--no-fund', await specOf(project.folder));
  }, INSTALL_TIMEOUT);
  afterAll(() => rm(project.folder, {recursive: true, force: true}));

  test('builds in workers under plain Node', async () => {
    const script = `import {buildBothWays} from './build-both-ways.js';
      console.log(JSON.stringify(await buildBothWays()));`;
    const output = await project.run('node', '--input-type=module', '--eval', script);
    expect(JSON.parse(output)).toEqual(APP_RESULT);
  });
  return project;
}

describe('the package from npm pack', () => {
  const project = useProject(async folder => {
    await run(CHECKOUT, 'npm', 'pack', '--pack-destination', folder);
    return join(
      folder,
      (await readdir(folder)).find(name => name.endsWith('.tgz'))
    );
  });

  test('has types for every entry point', async () => {
    const {exports} = JSON.parse(await readFile(join(CHECKOUT, 'package.json'), 'utf8'));
    const imports = Object.keys(exports).map(
      (entry, index) => `export * as entry${index} from '${entry.replace('.', 'lumanari')}';`
    );
    await writeFile(join(project.folder, 'typed.ts'), imports.join('\n'));
    const tsc = join(CHECKOUT, 'node_modules/.bin/tsc');
    const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
    expect(await project.run(tsc, ...flags, 'typed.ts')).toBe('');
  });

  test('has a command that builds a model with no optional package', async () => {
    await writeFile(join(project.folder, 'a.obj'), 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
    const output = await project.run('npx', '--no', 'lumanari', 'build', 'a.obj', '--json');
    expect(JSON.parse(output).triangleCount).toBe(1);
  });

  test('names the package that a headless device lacks', async () => {
    const script = "import('lumanari/node').then(node => node.createHeadlessDevice())";
    await expect(project.run('node', '--eval', script)).rejects.toThrow('npm install webgpu');
  });

  describeAppUnderVite('an application with no Vite configuration', () => ({root: project.folder}));
});

describe("the package from git, at the checkout's last commit", () => {
  useProject(() => `git+${pathToFileURL(CHECKOUT)}#HEAD`);
});
