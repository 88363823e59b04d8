import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import {Buffer} from '@luma.gl/core';
import {createHeadlessDevice} from 'lumanari/node';
import {expect, test} from 'vitest';

/** Runs a script in a Node of its own, which must end by itself. */
function runAlone(script, env = {}) {
  const flags = ['--conditions=lumanari-source', '--import=tsx', '--input-type=module'];
  const source = `import {createHeadlessDevice} from 'lumanari/node';\n${script}`;
  return promisify(execFile)(process.execPath, [...flags, '--eval', source], {
    env: {...process.env, ...env},
    timeout: 60_000
  });
}

test('devices made at once are separate, and portable ones have only what they ask for', async () => {
  const devices = await Promise.all([
    createHeadlessDevice(),
    createHeadlessDevice({portable: true}),
    createHeadlessDevice({portable: true, optionalFeatures: ['timestamp-query']})
  ]);
  const [full, portable, timed] = devices.map(({handle}) =>
    [...handle.features].filter(feature => feature !== 'core-features-and-limits')
  );
  expect(portable).toEqual([]);
  expect(timed).toEqual(full.filter(feature => feature === 'timestamp-query'));
  expect(devices[1].limits.maxStorageBuffersPerShaderStage).toBe(8);

  devices[0].destroy();
  const buffer = devices[1].createBuffer({
    data: Uint8Array.of(1, 2, 3, 4),
    usage: Buffer.COPY_SRC | Buffer.COPY_DST
  });
  expect([...(await buffer.readAsync())]).toEqual([1, 2, 3, 4]);
  for (const device of devices.slice(1)) device.destroy();
});

test('Node exits while a device that has rendered is still alive', async () => {
  const {stdout, stderr} = await runAlone(
    `import {ANARIDevice} from 'lumanari';
    const anari = (globalThis.kept = new ANARIDevice(await createHeadlessDevice()));
    const frame = anari.newFrame({
      world: anari.newWorld(),
      camera: anari.newCamera('perspective'),
      renderer: anari.newRenderer('nanite'),
      size: [1, 1]
    });
    console.log((await frame.map('color')).data.join());`,
    {XDG_RUNTIME_DIR: undefined}
  );
  expect(stdout.trim()).toBe('0,0,0,255');
  expect(stderr).not.toContain('XDG_RUNTIME_DIR');
});

test.runIf(process.platform === 'linux')(
  'without an adapter, the error has the remedy',
  async () => {
    const noDriver = {VK_DRIVER_FILES: '/dev/null', VK_ICD_FILENAMES: '/dev/null'};
    await expect(runAlone('await createHeadlessDevice();', noDriver)).rejects.toThrow(
      /found no WebGPU adapter.*mesa-lavapipe/
    );
  }
);
