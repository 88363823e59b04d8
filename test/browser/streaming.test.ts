import {buildClusters, encodeClusters, openClusters} from 'lumanari/clusters';
import {beforeAll, expect, onTestFinished, test} from 'vitest';
import {parametricMesh} from '../../examples/scenes/meshes.ts';
import {serveFiles} from '../support/file-server.ts';
import {describeInChromium, PLAIN, screenshot, useVite, VIEWER} from './browser.ts';

const isModel = ([red]) => red > 40;
const shadeCount = pixels => new Set(pixels.map(String)).size;

describeInChromium('the viewer, from a production build', open => {
  const site = useVite('production', () => ({root: VIEWER}));
  let file;

  beforeAll(async () => {
    const ripples = parametricMesh(300, 300, (u, v) => [
      u,
      v,
      0.02 * Math.sin(40 * u) * Math.sin(30 * v)
    ]);
    file = await encodeClusters({meshes: [await buildClusters(ripples)]});
  });

  test('streams a .clusters file: coarse before any page has come, then sharp', async () => {
    const server = await serveFiles({'ripples.clusters': file});
    onTestFinished(() => server.close());
    const url = server.url('ripples.clusters');

    // Answer as many requests as opening takes, and hold back the rest.
    await openClusters(url);
    const openingCount = server.requests.splice(0).length;
    let releasePages;
    const delay = new Promise(resolve => {
      releasePages = resolve;
    });
    server.behave = ({index}) => (index < openingCount ? undefined : {delay});

    const page = await open(`${site.url}?${PLAIN}&model=${url}`);
    await page.waitForSelector('dt:text-is("Scene triangles") + dd:text-is("180K")');
    const coarse = await screenshot(page, 'streamed-coarse', {isSettled: false});
    releasePages();
    const sharp = await screenshot(page, 'streamed');

    const [coarseModel, sharpModel] = [coarse, sharp].map(({pixels}) => pixels.filter(isModel));
    expect(sharpModel.length).toBeGreaterThan(0.25 * sharp.pixels.length);
    expect(coarseModel.length).toBeGreaterThan(0.2 * coarse.pixels.length);
    expect(shadeCount(sharpModel)).toBeGreaterThan(2 * shadeCount(coarseModel));
    expect(server.requests.length).toBeGreaterThan(openingCount);
    expect(server.requests.every(({status}) => status === 206)).toBe(true);
    expect(server.bytesServed).toBeLessThan(file.length / 2);
  });
});
