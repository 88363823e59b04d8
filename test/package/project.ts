import {execFile} from 'node:child_process';
import {existsSync} from 'node:fs';
import {cp, mkdtemp, rm, writeFile} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {promisify} from 'node:util';
import {afterAll, beforeAll} from 'vitest';
import {SOFTWARE_DRIVER} from '../../src/node/headless-device.ts';
import {APP} from '../browser/app.ts';

export const CHECKOUT = join(import.meta.dirname, '../..');

/** What a user without a GPU is told to set. */
const driverVariables = existsSync(SOFTWARE_DRIVER.manifest) && {
  VK_ADD_DRIVER_FILES: SOFTWARE_DRIVER.manifest,
  LD_LIBRARY_PATH: dirname(SOFTWARE_DRIVER.loader)
};

export async function run(cwd, command, ...parameters) {
  const env = {...process.env, ...driverVariables};
  const {stdout} = await promisify(execFile)(command, parameters, {cwd, env});
  return stdout;
}

/**
 * A project outside the checkout that has installed whatever `specOf` names. It has an application
 * that builds clusters at its root, and one that draws in `drawing`.
 */
export function useProject(specOf) {
  const project = {
    folder: undefined,
    pathOf: name => join(project.folder, name),
    run: (...command) => run(project.folder, ...command),
    install: (...specs) => project.run('npm', 'install', '--no-audit', '--no-fund', ...specs),
    /** Resolves to the value that a module's code leaves in `result`. */
    async evaluate(code) {
      const script = `${code}; console.log(JSON.stringify(result));`;
      await writeFile(project.pathOf('script.js'), script);
      return JSON.parse(await project.run('node', 'script.js'));
    }
  };
  beforeAll(async () => {
    project.folder = await mkdtemp(join(tmpdir(), 'lumanari-package-'));
    await cp(APP, project.folder, {recursive: true});
    await cp(join(import.meta.dirname, 'app'), project.pathOf('drawing'), {recursive: true});
    await writeFile(project.pathOf('package.json'), '{"private": true, "type": "module"}');
    await project.install(await specOf(project.folder));
  });
  afterAll(() => rm(project.folder, {recursive: true, force: true}));
  return project;
}
