import {gzipSync} from 'node:zlib';
import draco from 'draco3dgltf';
import {expect, test} from 'vitest';
import {describeInChromium, PLAIN, screenshot, useVite, VIEWER} from '../browser/browser.ts';
import {sheet} from '../clusters/meshes.ts';
import {quadrantsPng, squareDocument} from './files.ts';

describeInChromium('loading in a browser', open => {
  const site = useVite('production', () => ({root: VIEWER}));

  async function show(bytes, name) {
    const model = `data:application/gzip;base64,${gzipSync(bytes).toString('base64')}`;

    const page = await open(`${site.url}?${PLAIN}&model=${encodeURIComponent(model)}`);
    await page.waitForSelector('#title:not(:empty), #message:not(:empty)', {state: 'attached'});
    const {at} = await screenshot(page, name);
    const brightChannels = pixel => pixel.map(byte => Number(byte > 120)).join('');
    const quadrants = [at(135, 70), at(185, 70), at(135, 130), at(185, 130)];
    return {page, quadrants: quadrants.map(brightChannels)};
  }

  test('decodes gzip, Draco and images, with nothing from another host', async () => {
    const {extension, texture, material, io, glb} = squareDocument();
    io.registerDependencies({'draco3d.encoder': await draco.createEncoderModule()});
    extension('KHR_draco_mesh_compression').setRequired(true);
    material.setBaseColorTexture(texture(await quadrantsPng()));
    material.setExtension('KHR_materials_unlit', extension('KHR_materials_unlit').createUnlit());
    const {page, quadrants} = await show(await glb(), 'draco');
    expect(quadrants).toEqual(['100', '010', '001', '110']);

    const fetched = await page.evaluate(() =>
      performance.getEntriesByType('resource').map(({name}) => name)
    );
    expect(fetched.filter(url => url.startsWith('http') && !url.startsWith(site.url))).toEqual([]);
  });

  test('puts the images of meshes that meet into an atlas', async () => {
    const {document, accessor, extension, texture, mesh, primitive, glb} = squareDocument();
    primitive.dispose();
    const unlit = extension('KHR_materials_unlit').createUnlit();
    // Each half shows the other's half of the picture, from an image of its own size.
    for (const [half, side] of [64, 300].entries()) {
      const {positions, indices} = sheet(4, 4, (u, v) => [u + half - 1, 2 * v - 1, 0]).mesh;
      const uvs = Array.from({length: positions.length / 3}, (_, at) => [
        positions[at * 3] / 2 + 1 - half,
        (1 - positions[at * 3 + 1]) / 2
      ]);
      const material = document
        .createMaterial()
        .setBaseColorTexture(texture(await quadrantsPng(side)))
        .setDoubleSided(true)
        .setExtension('KHR_materials_unlit', unlit);
      mesh.addPrimitive(
        document
          .createPrimitive()
          .setAttribute('POSITION', accessor('VEC3', Float32Array.from(positions)))
          .setAttribute('TEXCOORD_0', accessor('VEC2', Float32Array.from(uvs.flat())))
          .setIndices(accessor('SCALAR', indices))
          .setMaterial(material)
      );
    }
    const {quadrants} = await show(await glb(), 'atlas');
    expect(quadrants).toEqual(['010', '100', '110', '001']);
  });
});
