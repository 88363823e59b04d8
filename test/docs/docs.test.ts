// Runs the code of the README and the docs. A page's blocks run in order, and each sees what those
// before it declared. A page that makes its own device is given nothing else.

import {existsSync, mkdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import {Command} from 'commander';
import {transformSync} from 'esbuild';
import {loadScene} from 'lumanari/scene';
import {afterEach, beforeEach, describe, expect, onTestFinished, test, vi} from 'vitest';
import {addBuildCommand} from '../../src/node/commands/build.ts';
import {addJoinCommand} from '../../src/node/commands/join.ts';
import {addRenderCommand} from '../../src/node/commands/render/command.ts';
import {addViewCommand} from '../../src/node/commands/view.ts';
import {describeInChromium, FROM_SOURCE, useVite} from '../browser/browser.ts';
import {readPicture} from '../cli/command.ts';
import {serveFiles} from '../support/file-server.ts';
import {useDevice} from '../support/gpu.ts';
import {
  anchorsOf,
  blocksOf,
  browserBlocksOf,
  CHECKOUT,
  nodeBlocksOf,
  PAGES,
  shrunk
} from './blocks.ts';
import {FILES, givenVariables} from './given.ts';

const EXAMPLE_HOST = /https:\/\/[\w.]*example\.com\//g;
const QUOTED_FILE = /['"](?:https:\/\/[^/]*\/)?([\w/-]+\.([\w.]+))['"]/g;

/** Within the checkout, where `lumanari` resolves. What the pages write stays there to be seen. */
const folderOf = name => join(CHECKOUT, 'output/docs', name.replace(/\W/g, '-'));

function emptyFolder(name) {
  const folder = folderOf(name);
  rmSync(folder, {recursive: true, force: true});
  mkdirSync(folder, {recursive: true});
  return folder;
}

/** Puts the files that `code` names into the folder, and on a server. */
async function provideFiles(code, folder) {
  const files = {};
  for (const [, name, extension] of code.matchAll(QUOTED_FILE)) {
    if (!Object.hasOwn(FILES, extension) || files[name]) continue;
    files[name] = await FILES[extension]();
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    writeFileSync(join(folder, name), files[name]);
  }
  const server = await serveFiles(files);
  onTestFinished(() => server.close());
  return server;
}

/** As JavaScript that can stand in a nested scope. */
function nestable(block) {
  const tsconfigRaw = {compilerOptions: {verbatimModuleSyntax: true}};
  return transformSync(shrunk(block), {loader: 'ts', tsconfigRaw})
    .code.replace(/^import \* as (\w+) from (.*);/gm, 'const $1 = await import($2);')
    .replace(/^import (\w+) from (.*);/gm, 'const {default: $1} = await import($2);')
    .replace(/^import (\{[^}]*\}) from (.*);/gm, 'const $1 = await import($2);');
}

describe('the code in Node', () => {
  const context = useDevice();
  let warn;
  beforeEach(() => {
    warn = vi.spyOn(console, 'warn');
  });
  afterEach(() => process.chdir(CHECKOUT));

  test.each(PAGES.filter(page => nodeBlocksOf(page).length > 0))('of %s runs', async page => {
    const blocks = nodeBlocksOf(page);
    const code = `${blocks.map(block => `{\n${nestable(block)}`).join('')}${'}'.repeat(blocks.length)}`;
    const folder = emptyFolder(page);
    const isWhole = code.includes('createHeadlessDevice()');
    const server = await provideFiles(isWhole ? code.replaceAll('.png', '') : code, folder);
    const given = isWhole ? {} : givenVariables(context.anari, server.url('scan.clusters'));
    const local = code.replace(EXAMPLE_HOST, server.url(''));
    expect(local).not.toMatch(/["']https?:\/\/(?!127\.0\.0\.1)/);

    const path = join(folder, 'page.js');
    writeFileSync(path, `export default async ({${Object.keys(given)}}) => {${local}};`);
    const {default: run} = await import(path);
    process.chdir(folder);
    await run(given);
    expect(warn.mock.calls).toEqual([]);
    expect(context.statuses.filter(({severity}) => severity !== 'info')).toEqual([]);
  });

  test('of the first scene has drawn red balls, and then golden ones', async () => {
    const folder = folderOf('docs/first-scene.md');
    const [first, traced] = await Promise.all(
      ['first.png', 'traced.png'].map(async name =>
        (await readPicture(join(folder, name))).at(24, 13)
      )
    );
    expect(first[0]).toBeGreaterThan(first[1] + 50);
    expect(traced[1]).toBeGreaterThan(traced[2] + 20);
    expect(traced[1] / traced[0]).toBeGreaterThan(0.75);
  });

  const scenes = PAGES.flatMap(page =>
    blocksOf(page, ['json'])
      .filter(text => text.includes('"version"'))
      .map((text, index) => [`${page} ${index}`, text])
  );
  test.each(scenes)('can load the JSON scene of %s', async (name, text) => {
    const folder = emptyFolder(name);
    await provideFiles(text, folder);
    writeFileSync(join(folder, 'scene.json'), text);
    const {bounds} = await loadScene(context.anari, join(folder, 'scene.json'));
    expect(bounds).not.toBeNull();
    expect(context.statuses).toEqual([]);
  });
});

describeInChromium('the code for pages', open => {
  const programs = PAGES.flatMap(page => browserBlocksOf(page).map(code => [page, code]));
  const site = useVite('production', () => {
    const root = emptyFolder('browser');
    const input = programs.map(([, code], index) => {
      const end = `await graphics.handle.queue.onSubmittedWorkDone(); document.title = 'done';`;
      writeFileSync(join(root, `${index}.ts`), `${code}\n${end}`);
      const head = '<!doctype html><link rel="icon" href="data:,"><canvas id="view"></canvas>';
      writeFileSync(
        join(root, `${index}.html`),
        `${head}<script type="module" src="./${index}.ts"></script>`
      );
      return join(root, `${index}.html`);
    });
    return {...FROM_SOURCE, root, build: {rolldownOptions: {input}}};
  });

  test.each(programs.map(([page], index) => [page, index]))('of %s runs', async (_, index) => {
    const page = await open(`${site.url}${index}.html`, {viewport: {width: 64, height: 48}});
    await page.waitForFunction("document.title === 'done'", null, {polling: 200});
  });
});

test.each(PAGES)('the commands and links of %s are valid', page => {
  const lines = blocksOf(page, ['sh']).join('\n').replaceAll('\\\n', '');
  for (const [, line] of lines.matchAll(/^\s*(?:npx )?lumanari ([^#|>&$\n]*)(?:#.*)?$/gm)) {
    if (line.includes('--help')) continue;
    const program = new Command().exitOverride();
    for (const add of [addRenderCommand, addJoinCommand, addBuildCommand, addViewCommand])
      add(program);
    const ran = vi.fn();
    for (const command of program.commands) command.action(ran);
    program.parse(line.trim().replace(/['"]/g, '').split(/ +/), {from: 'user'});
    expect(ran).toHaveBeenCalledOnce();
  }

  const path = join(CHECKOUT, page);
  const links = readFileSync(path, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g);
  const broken = [...links].filter(([, file, anchor]) => {
    const target = file ? resolve(dirname(path), file) : path;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
