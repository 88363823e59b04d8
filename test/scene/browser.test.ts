import {join} from 'node:path';
import {gzipSync} from 'node:zlib';
import draco from 'draco3dgltf';
import sharp from 'sharp';
import {defaultClientConditions} from 'vite';
import {beforeAll, expect, onTestFinished, test} from 'vitest';
import {describeInChromium, useVite} from '../browser/browser.ts';
import {sheet} from '../clusters/meshes.ts';
import {serveFiles} from '../support/file-server.ts';
import {quadrantsPng, squareDocument} from './files.ts';
import {exrFile, hdrFile, QUADRANTS_KTX2} from './images.ts';

describeInChromium('loading in a browser', open => {
  const site = useVite('production', () => ({
    root: join(import.meta.dirname, 'app'),
    resolve: {conditions: ['lumanari-source', ...defaultClientConditions]}
  }));
  let page;
  beforeAll(async () => {
    page = await open(site.url, {isShared: true});
    await page.waitForFunction('window.firstTexelOf');
  });

  const call = (name, bytes) =>
    page.evaluate(([name, bytes]) => window[name](bytes), [name, [...bytes]]);
  const brightChannels = albedo => albedo.map(value => Number(value > 0.2)).join('');
  const quadrantsOf = async bytes =>
    (await call('quadrantsOf', gzipSync(bytes))).map(brightChannels);

  /** The decoders that the page has fetched since the last call. None may be from another host. */
  async function takeDecoders() {
    const urls = await page.evaluate(() => {
      const names = performance.getEntriesByType('resource').map(({name}) => name);
      performance.clearResourceTimings();
      return names;
    });
    expect(urls.filter(url => url.startsWith('http') && !url.startsWith(site.url))).toEqual([]);
    const names = urls.flatMap(url => /\/(gltf|draco|basis|exr|hdr)[^/]*$/.exec(url)?.[1] ?? []);
    return [...new Set(names)].sort();
  }

  test('fetches each decoder when a file first needs it', async () => {
    expect(await takeDecoders()).toEqual([]);
    expect(await call('firstTexelOf', hdrFile([Array(8).fill([128, 64, 32, 130])]))).toEqual([
      2, 1, 0.5
    ]);
    expect(await takeDecoders()).toEqual(['hdr']);
    expect(await call('firstTexelOf', exrFile([[[2, 1, 0.5]]]))).toEqual([2, 1, 0.5]);
    expect(await takeDecoders()).toEqual(['exr']);

    const {extension, texture, material, io, glb} = squareDocument();
    io.registerDependencies({'draco3d.encoder': await draco.createEncoderModule()});
    extension('KHR_draco_mesh_compression').setRequired(true);
    extension('EXT_texture_webp');
    material.setBaseColorTexture(
      texture(
        await sharp(await quadrantsPng())
          .webp()
          .toBuffer()
      ).setMimeType('image/webp')
    );
    expect(await quadrantsOf(await glb())).toEqual(['100', '010', '001', '110']);
    expect(await takeDecoders()).toEqual(['draco', 'gltf']);

    extension('KHR_texture_basisu').setRequired(true);
    material.getBaseColorTexture().setImage(QUADRANTS_KTX2.ETC1S).setMimeType('image/ktx2');
    expect(await quadrantsOf(await glb())).toEqual(['100', '010', '001', '110']);
    expect(await takeDecoders()).toContain('basis');
  });

  test('refuses a buffer that is redirected to another host, and takes one that is not', async () => {
    const json = {asset: {version: '2.0'}, buffers: [{uri: 'a.bin'}]};
    const files = {'a.gltf': Buffer.from(JSON.stringify(json)), 'b.bin': Buffer.of(1)};
    const [own, other] = [await serveFiles(files), await serveFiles(files)];
    onTestFinished(() => void Promise.all([own.close(), other.close()]));
    const outcomeVia = server => {
      const moved = {status: 302, headers: {location: server.url('b.bin')}};
      own.behave = ({path}) => (path === 'a.bin' ? moved : undefined);
      return page.evaluate(url => window.outcomeOf(url), own.url('a.gltf'));
    };
    expect(await outcomeVia(own)).toBe('loaded');
    expect(await outcomeVia(other)).toContain('allowNetwork');
  });

  test('puts the images of meshes that meet into an atlas', async () => {
    const {document, accessor, texture, mesh, primitive, glb} = squareDocument();
    primitive.dispose();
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
        .setDoubleSided(true);
      mesh.addPrimitive(
        document
          .createPrimitive()
          .setAttribute('POSITION', accessor('VEC3', Float32Array.from(positions)))
          .setAttribute('TEXCOORD_0', accessor('VEC2', Float32Array.from(uvs.flat())))
          .setIndices(accessor('SCALAR', indices))
          .setMaterial(material)
      );
    }
    expect(await quadrantsOf(await glb())).toEqual(['010', '100', '110', '001']);
  });
});
