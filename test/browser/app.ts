import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {describeInChromium, useVite} from './browser.ts';

export const APP = join(import.meta.dirname, 'app');
export const APP_RESULT = {
  fallbacks: [],
  device: 'function',
  triangleCount: 2 * 160 * 160,
  isSame: true
};

/** Runs the application in `app` under Vite's development server, and from a production build. */
export function describeAppUnderVite(name, getConfig) {
  describeInChromium(name, open => {
    describe.each(['development', 'production'])('in %s', mode => {
      const site = useVite(mode, getConfig);

      test('builds in a worker what the page builds by itself', async () => {
        const page = await open('about:blank');
        const workers = [];
        page.on('worker', worker => workers.push(worker.url()));
        await page.goto(site.url);
        const result = await page.getByText(/^[{"]/).textContent();
        expect(JSON.parse(result)).toEqual(APP_RESULT);
        expect(workers[0]).toContain('cluster-worker');
      });
    });
  });
}
