import {join} from 'node:path';
import {Document, NodeIO} from '@gltf-transform/core';
import {KHRDracoMeshCompression} from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import {describe, expect, test} from 'vitest';
import {describeInChromium, useVite} from './browser.ts';

export const APP = join(import.meta.dirname, 'app');
export const APP_RESULT = {
  fallbacks: [],
  device: 'function',
  triangleCount: 2 * 160 * 160,
  isSame: true
};

async function dracoTriangle() {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0)))
    .setIndices(accessor('SCALAR', Uint16Array.of(0, 1, 2)));
  const mesh = document.createMesh().addPrimitive(primitive);
  document.createScene().addChild(document.createNode().setMesh(mesh));
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  return new NodeIO()
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({'draco3d.encoder': await draco.createEncoderModule()})
    .writeBinary(document);
}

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

      test("finds Draco's WebAssembly", async () => {
        const page = await open(site.url);
        await page.waitForFunction('window.readModel');
        const positions = await page.evaluate(
          async bytes => {
            const {parts} = await window.readModel(Uint8Array.from(bytes));
            return [...parts[0].surfaces[0].mesh.positions];
          },
          [...(await dracoTriangle())]
        );
        expect(positions.toSorted()).toEqual([0, 0, 0, 0, 0, 0, 0, 1, 1]);
      });
    });
  });
}
