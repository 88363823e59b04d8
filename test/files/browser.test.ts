import {join} from 'node:path';
import {openClusters, tileImage} from 'lumanari/clusters';
import {expect, onTestFinished, test} from 'vitest';
import {describeInChromium, FROM_SOURCE, useVite} from '../browser/browser.ts';
import {texturedTorus} from '../clusters/meshes.ts';
import {serveFiles} from '../support/file-server.ts';
import {build, isWhole, photograph, readEverything, writeParts} from './models.ts';

const [WIDTH, HEIGHT] = [300, 260];

describeInChromium('.clusters files', open => {
  const root = join(import.meta.dirname, 'page');
  const site = useVite('production', () => ({...FROM_SOURCE, root}));
  const getContent = async () => ({
    meshes: [await build(texturedTorus(40, 30))],
    images: [tileImage({...photograph(WIDTH, HEIGHT, x => x % 256), srgb: true})]
  });

  test.each([{}, {ignoreRange: true}])(
    'a page on another origin reads what Node reads: %o',
    async how => {
      const parts = await writeParts(await getContent(), 'model.clusters', 40_000);
      const server = await serveFiles(parts, () => how);
      onTestFinished(() => server.close());
      const page = await open(site.url);
      const texts = await page.evaluate(url => window.readFile(url), server.url('model.clusters'));

      const expected = await Promise.all(readEverything(await openClusters(Object.values(parts))));
      expect(texts.length).toBe(expected.length);
      for (const [index, item] of expected.entries()) {
        const got = Buffer.from(texts[index], 'base64');
        if (item.words) expect(got.equals(Buffer.from(item.words.buffer))).toBe(true);
        else {
          // JPEG decoders may round differently. Alpha has no JPEG.
          const isClose = (byte, at) => Math.abs(byte - got[at]) <= (at % 4 === 3 ? 0 : 1);
          expect(item.every(isClose)).toBe(true);
        }
      }
      expect(new Set(server.requests.map(({method}) => method))).toEqual(new Set(['GET']));
    }
  );

  test('Node reads what a page writes', async () => {
    const page = await open(site.url);
    const text = await page.evaluate(size => window.writeFile(...size), [WIDTH, HEIGHT]);
    const file = await openClusters(Buffer.from(text, 'base64'));
    expect(await isWhole(file, await getContent())).toBe(true);
  });
});
