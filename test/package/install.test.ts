import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync} from 'node:fs';
import {cp, readdir, readFile, writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';
import {build} from 'vite';
import {beforeAll, describe, expect, onTestFinished, test} from 'vitest';
import manifest from '../../package.json' with {type: 'json'};
import {APP_RESULT, describeAppUnderVite} from '../browser/app.ts';
import {describeInChromium, PLAIN, screenshot, useVite} from '../browser/browser.ts';
import {squarePly} from '../browser/viewer-page.ts';
import {readPicture} from '../cli/command.ts';
import {CHECKOUT, run, useProject} from './project.ts';

const CORE_BUDGET_BYTES = 150_000;
const WALL_RADIANCE = [0.8, 0.4, 0.2].map(value => expect.closeTo(value, 2));
const SMALL = {viewport: {width: 64, height: 48}};
const TSC = join(CHECKOUT, 'node_modules/.bin/tsc');
const STRICT = ['--strict', '--skipLibCheck', '--module', 'nodenext'];

function describeInPages(project, modes) {
  describeInChromium('in a page', open => {
    describe.each(modes)('under Vite in %s, with no configuration', mode => {
      const site = useVite(mode, () => ({root: project.pathOf('drawing')}));

      test('draws, and fetches no renderer or decoder that it does not use', async () => {
        const page = await open('about:blank', SMALL);
        const urls = [];
        page.on('request', request => urls.push(request.url()));
        await page.goto(site.url);
        const radiance = await page.waitForFunction('window.radiance', null, {polling: 200});
        expect(await radiance.jsonValue()).toEqual(WALL_RADIANCE);
        const {at} = await screenshot(page, `package-${mode}`, {isSettled: false});
        expect(at(32, 24)[0]).toBeGreaterThan(at(32, 24)[2] + 50);

        expect(urls.filter(url => !url.startsWith(site.url))).toEqual([]);
        const names = urls.map(url => /([^/.-]*)[^/]*$/.exec(url)[1]);
        expect(names).toContain('nanite');
        const unused = /^(lumen|raytrace|forward|json|gltf|draco|basis|meshopt|exr|hdr)/;
        expect(names.filter(name => unused.test(name))).toEqual([]);
      });
    });

    test('is shown by `lumanari view`, until that is interrupted', async () => {
      await writeFile(project.pathOf('red.ply'), squarePly([255, 0, 0]));
      const settings = [...new URLSearchParams(PLAIN)].flatMap(pair => ['--set', pair.join('=')]);
      const command = project.pathOf('node_modules/.bin/lumanari');
      const child = spawn(command, ['view', 'red.ply', ...settings], {cwd: project.folder});
      onTestFinished(() => child.kill());
      const [url] = await once(child.stdout, 'data');
      const page = await open(`${url}`.trim(), SMALL);
      const [red, green] = (await screenshot(page, 'package-view')).at(32, 24);
      expect(red).toBeGreaterThan(green + 80);
      child.kill('SIGINT');
      expect(await once(child, 'exit')).toEqual([0, null]);
    });
  });
}

function describeInNode(project, more = () => {}) {
  describe('in Node, with the optional packages', () => {
    const {webgpu, sharp} = manifest.peerDependencies;
    beforeAll(() => project.install(`webgpu@${webgpu}`, `sharp@${sharp}`));

    test('draws, and lets the program end', async () => {
      const radiance = await project.evaluate(`
        import {createHeadlessDevice} from 'lumanari/node';
        import {drawWall} from './drawing/draw.js';
        const graphics = await createHeadlessDevice();
        const result = await drawWall(graphics, [9, 9]);
        graphics.destroy()`);
      expect(radiance).toEqual(WALL_RADIANCE);
    });
    more();
  });
}

describe('the package from npm pack', () => {
  const project = useProject(async folder => {
    const output = await run(CHECKOUT, 'npm', 'pack', '--json', '--pack-destination', folder);
    return join(folder, JSON.parse(output)[0].filename);
  });

  /** The files of a production build of `code`, without luma.gl. */
  async function bundle(code) {
    const input = project.pathOf('bundled.js');
    await writeFile(input, code);
    const rolldownOptions = {input, external: /^@luma\.gl\//, preserveEntrySignatures: 'strict'};
    const config = {logLevel: 'error', build: {write: false, rolldownOptions}};
    return (await build({root: project.folder, ...config})).output;
  }

  test('has types for every entry point', async () => {
    const imports = Object.keys(manifest.exports)
      .filter(entry => manifest.exports[entry].types)
      .map((entry, index) => `export * as entry${index} from '${entry.replace('.', 'lumanari')}';`);
    expect(imports).toHaveLength(5);
    await writeFile(project.pathOf('typed.ts'), imports.join('\n'));
    expect(await project.run(TSC, '--noEmit', ...STRICT, 'typed.ts')).toBe('');
  });

  test('builds in workers under plain Node', async () => {
    const code = `import {buildBothWays} from './build-both-ways.js';
      const result = await buildBothWays()`;
    expect(await project.evaluate(code)).toEqual(APP_RESULT);
  });

  test('has a command that builds a model with no optional package', async () => {
    await writeFile(project.pathOf('a.obj'), 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
    const output = await project.run('npx', '--no', 'lumanari', 'build', 'a.obj', '--json');
    expect(JSON.parse(output).triangleCount).toBe(1);
  });

  test('installs no Dawn, and names it where a headless device lacks it', async () => {
    expect(existsSync(project.pathOf('node_modules/webgpu'))).toBe(false);
    const script = "import('lumanari/node').then(node => node.createHeadlessDevice())";
    await expect(project.run('node', '--eval', script)).rejects.toThrow('npm install webgpu');
  });

  test('has a core that is within its budget', async () => {
    const files = await bundle("export {ANARIDevice} from 'lumanari';");
    const core = new Set(files.filter(({isEntry}) => isEntry));
    for (const {imports} of core)
      for (const file of files) if (imports.includes(file.fileName)) core.add(file);
    const bytes = [...core].reduce((sum, {code}) => sum + gzipSync(code).length, 0);
    expect([...core].some(({code}) => code.includes('registerRenderer'))).toBe(true);
    expect(bytes).toBeLessThan(CORE_BUDGET_BYTES);
  });

  test('brings no code for Node into a bundle of all its other entry points', async () => {
    const entries = ['', '/runtime', '/scene', '/clusters'];
    const files = await bundle(
      entries.map((entry, index) => `export * as entry${index} from 'lumanari${entry}';`).join('\n')
    );
    const modules = files.flatMap(({moduleIds = []}) => moduleIds);
    expect(modules.filter(id => id.includes('/dist/platform/browser/'))).not.toEqual([]);
    const forNode = /lumanari\/dist\/(platform\/)?node\/|node_modules\/(commander|send|open)\//;
    expect(modules.filter(id => forNode.test(id))).toEqual([]);
  });

  describeAppUnderVite('an application with no Vite configuration', () => ({root: project.folder}));
  describeInPages(project, ['development', 'production']);

  describeInNode(project, () => {
    test('has a command that renders', async () => {
      await writeFile(project.pathOf('green.ply'), squarePly([0, 255, 0]));
      const line = 'render green.ply --size 9x9 --set shadows=false --out green.png';
      await project.run('npx', '--no', 'lumanari', ...line.split(' '));
      const [red, green] = (await readPicture(project.pathOf('green.png'))).at(4, 4);
      expect(green).toBeGreaterThan(red + 80);
    });

    test('compiles and runs the example of a custom runtime', async () => {
      await cp(join(CHECKOUT, 'examples/ray-marching.ts'), project.pathOf('marching.ts'));
      expect(await project.run(TSC, ...STRICT, 'marching.ts')).toBe('');
      const depth = await project.evaluate(`
        import {ANARIDevice} from 'lumanari';
        import {createHeadlessDevice} from 'lumanari/node';
        import {loadScene} from 'lumanari/scene';
        import register from './marching.js';
        const anari = new ANARIDevice(await createHeadlessDevice());
        register(anari);
        const {world, cameras: [camera], renderer} = await loadScene(anari, {
          version: 1,
          camera: {'@@type': 'perspective', position: [0, 0, 4]},
          renderer: {'@@type': 'rayMarch', blend: 1, temporalAntialiasing: false},
          geometries: {twins: {'@@type': 'sphere', 'vertex.position': [-0.75, 0, 0, 0.75, 0, 0]}},
          materials: {clay: {'@@type': 'matte'}},
          surfaces: {twins: {geometry: 'twins', material: 'clay'}}
        });
        const frame = anari.newFrame({world, camera, renderer, size: [1, 1]});
        const [result] = (await frame.map('depth')).data;
        anari.device.destroy()`);
      // The blend puts the surface 1.25 from both centres.
      expect(depth).toBeCloseTo(4 - Math.sqrt(1.25 ** 2 - 0.75 ** 2), 3);
    });
  });
});

describe("the package from git, at the checkout's last commit", () => {
  const project = useProject(() => `git+${pathToFileURL(CHECKOUT)}#HEAD`);

  test('has what was built and the schema, and no sources', async () => {
    const folder = project.pathOf('node_modules/lumanari');
    const names = ['LICENSE', 'README.md', 'dist', 'package.json', 'scene.schema.json'];
    expect((await readdir(folder)).filter(name => name !== 'node_modules').sort()).toEqual(names);
    expect(await readFile(join(folder, 'dist/viewer/licenses.md'), 'utf8')).toContain('tweakpane');
  });

  describeInPages(project, ['production']);
  describeInNode(project);
});
