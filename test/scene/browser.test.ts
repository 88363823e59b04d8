import {gzipSync} from 'node:zlib';
import draco from 'draco3dgltf';
import {expect, test} from 'vitest';
import {describeInChromium, screenshot, useVite, VIEWER} from '../browser/browser.ts';
import {quadrantsPng, squareDocument} from './files.ts';

describeInChromium('loading in a browser', open => {
  const site = useVite('production', () => ({root: VIEWER}));

  test('decodes gzip, Draco and images, with nothing from another host', async () => {
    const {extension, texture, material, io, glb} = squareDocument();
    io.registerDependencies({'draco3d.encoder': await draco.createEncoderModule()});
    extension('KHR_draco_mesh_compression').setRequired(true);
    material.setBaseColorTexture(texture(await quadrantsPng()));
    material.setExtension('KHR_materials_unlit', extension('KHR_materials_unlit').createUnlit());
    const model = `data:application/gzip;base64,${gzipSync(await glb()).toString('base64')}`;

    const page = await open(`${site.url}?model=${encodeURIComponent(model)}`);
    await page.waitForSelector('#title:not(:empty), #message:not(:empty)', {state: 'attached'});
    const {at} = await screenshot(page, 'draco');
    const brightChannels = pixel => pixel.map(byte => Number(byte > 120)).join('');
    const quadrants = [at(135, 70), at(185, 70), at(135, 130), at(185, 130)];
    expect(quadrants.map(brightChannels)).toEqual(['100', '010', '001', '110']);

    const fetched = await page.evaluate(() =>
      performance.getEntriesByType('resource').map(({name}) => name)
    );
    expect(fetched.filter(url => url.startsWith('http') && !url.startsWith(site.url))).toEqual([]);
  });
});
