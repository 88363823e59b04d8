import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {decode} from 'fast-png';
import {chromium} from 'playwright-core';
import {build, createLogger, createServer, defaultClientConditions, preview} from 'vite';
import {afterAll, afterEach, beforeAll, describe, expect, test} from 'vitest';
import {findChromium} from '../../scripts/chromium.ts';

/** SwiftShader, so that every machine draws the same picture. */
const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-angle=swiftshader',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader'
];
const NO_CHROMIUM = 'Chromium was not found; put it on the PATH or set LUMANARI_CHROMIUM.';
const TIMEOUT = 120_000;

/** Small, since SwiftShader's time goes with the pixels. */
export const VIEWPORT = {width: 96, height: 60};
export const MIDDLE = [VIEWPORT.width / 2, VIEWPORT.height / 2];
export const VIEWER = join(import.meta.dirname, '../../viewer');
/** Vite's settings for a page that takes lumanari from this checkout. */
export const FROM_SOURCE = {
  resolve: {conditions: ['lumanari-source', ...defaultClientConditions]},
  worker: {format: 'es'}
};
/** Has the viewer sample pixel centres, and compile few shaders, which SwiftShader is slow at. */
export const PLAIN =
  'shadows=false&temporalAntialiasing=false&ambientOcclusion=false&environment=none&sun=3&sunAzimuth=0&ambientRadiance=0.25';

/**
 * Runs a suite with `open(url)`, which gives a page that lasts for one test unless it `isShared`.
 * Whatever a page logs as an error or a warning, as WebGPU's errors are, fails its test. Without
 * Chromium the suite is skipped, or fails in CI.
 */
export function describeInChromium(name, suite) {
  const executablePath = findChromium();
  if (!executablePath) {
    test(name, ({skip}) => {
      if (process.env.CI) throw new Error(NO_CHROMIUM);
      process.stderr.write(`Skipping the browser tests of ${name}: ${NO_CHROMIUM}\n`);
      skip();
    });
    return;
  }

  describe(name, () => {
    let browser;
    const errors = [];
    const pagesToClose = [];
    beforeAll(async () => {
      // The variables that pick Node's Vulkan driver would replace Chromium's own.
      const env = Object.fromEntries(
        Object.entries(process.env).filter(([variable]) => !variable.startsWith('VK_'))
      );
      browser = await chromium.launch({executablePath, env, args: WEBGPU_FLAGS});
    });
    afterAll(() => browser?.close());
    afterEach(async () => {
      await Promise.all(pagesToClose.splice(0).map(page => page.close()));
      expect(errors.splice(0)).toEqual([]);
    });

    suite(async function open(url, {beforeLoad, isShared, ...options} = {}) {
      const page = await browser.newPage({viewport: VIEWPORT, ...options});
      if (!isShared) pagesToClose.push(page);
      page.setDefaultTimeout(TIMEOUT);
      page.on('pageerror', error => errors.push(error.message));
      page.on('console', message => {
        if (['error', 'warning'].includes(message.type())) errors.push(message.text());
      });
      if (beforeLoad) await page.addInitScript(beforeLoad);
      await page.goto(url);
      return page;
    });
  });
}

async function serveProduction(config, folder) {
  const outDir = join(folder, 'site');
  await build({
    ...config,
    build: {...config.build, outDir, emptyOutDir: true, chunkSizeWarningLimit: Infinity}
  });
  return preview({...config, build: {outDir}, preview: {host: '127.0.0.1', port: 0}});
}

/**
 * Serves a folder with Vite during the calling suite, as `vite` does or as `vite build` leaves it.
 * The result gets its `url`, and the folder that it is `built` in, before the tests. A warning, as of Node-only code, fails the suite.
 */
export function useVite(mode: 'development' | 'production', getConfig) {
  const site = {url: undefined, built: undefined};
  const warnings = [];
  let folder;
  let server;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'lumanari-vite-'));
    const note = message => warnings.push(message);
    const customLogger = {...createLogger('silent'), warn: note, warnOnce: note, error: note};
    const config = {
      ...getConfig(),
      mode,
      customLogger,
      logLevel: 'warn',
      cacheDir: join(folder, 'cache')
    };
    server =
      mode === 'production'
        ? await serveProduction(config, folder)
        : await (
            await createServer({...config, server: {host: '127.0.0.1', port: 0, watch: null}})
          ).listen();
    site.built = join(folder, 'site');
    [site.url] = server.resolvedUrls.local;
  });
  afterAll(async () => {
    await server?.close();
    rmSync(folder, {recursive: true, force: true});
    expect(warnings).toEqual([]);
  });
  return site;
}

/** Waits until the viewer has drawn all that it has been asked to, at its final detail. */
export async function settled(page) {
  await page.evaluate(
    () => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))
  );
  await page.waitForSelector('canvas[aria-busy=false], .failed', {state: 'attached'});
  expect(await page.locator('.failed #reason').allTextContents()).toEqual([]);
}

/** What the canvas or the whole page shows, by default once settled. It is also saved in output/browser. */
export async function screenshot(page, name, {isSettled = true, isWhole = false} = {}) {
  if (isSettled) await settled(page);
  const path = `output/browser/${name}.png`;
  const style = isWhole ? '' : 'body > :not(canvas) {visibility: hidden}';
  const {data, width, height, channels} = decode(await page.screenshot({path, style}));
  const pixels = Array.from({length: width * height}, (_, pixel) => [
    ...data.subarray(pixel * channels, pixel * channels + 3)
  ]);
  const at = (x, y) => pixels[y * width + x];
  return {width, height, pixels, at, middle: at(width >> 1, height >> 1)};
}
