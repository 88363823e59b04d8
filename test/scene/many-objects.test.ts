import {encodeClusters} from 'lumanari/clusters';
import {createScene, loadScene, openModel} from 'lumanari/scene';
import {expect, onTestFinished, test} from 'vitest';
import {city} from '../files/city.ts';
import {serveFiles} from '../support/file-server.ts';
import {useDevice} from '../support/gpu.ts';
import {countWhere, frameOf, lookingAt, renderChannel} from '../support/scenes.ts';

const context = useDevice({portable: true});
const content = await city();
const bytes = await encodeClusters(content, {openingBytes: 6000});
const CAMERA = lookingAt([0, 0, 9]);

async function channelsOf(world) {
  const frame = frameOf(context.anari, world, CAMERA);
  await frame.settle();
  const names = ['depth', 'objectId', 'instanceId'];
  return Promise.all(names.map(async name => (await frame.map(name)).data.join()));
}

test('settling gives the whole model, with its names and ids, in any world', async () => {
  const {anari} = context;
  const whole = await createScene(anari, await openModel(bytes));
  const expected = await channelsOf(whole.world);

  const scene = await loadScene(anari, bytes);
  expect(scene.instances).toHaveLength(content.instances.length);
  expect(scene.instances.at(-1).getParameter('name')).toBeUndefined();
  for (const corner of ['min', 'max']) {
    expect(scene.bounds[corner]).toEqual(whole.bounds[corner].map(at => expect.closeTo(at, 9)));
  }
  expect(await channelsOf(anari.newWorld({instance: scene.instances}))).toEqual(expected);
  await scene.complete;
  expect(scene.instances.map(each => each.getParameter('name'))).toEqual(
    content.instances.map(({name}) => name)
  );
  expect(context.statuses).toEqual([]);
});

test('the largest objects are drawn while the rest fails, and that comes when it can', async () => {
  const server = await serveFiles({'city.clusters': bytes});
  onTestFinished(() => server.close());
  const scene = await loadScene(context.anari, server.url('city.clusters'));
  server.behave = () => ({status: 403});
  const frame = frameOf(context.anari, scene.world, CAMERA);
  const first = await frame.settle();
  expect(countWhere(await renderChannel(frame, 'depth'), Number.isFinite)).toBeGreaterThan(50);
  expect(context.statuses[0].message).toMatch(/smaller objects are missing.*403/);

  server.behave = () => undefined;
  await scene.complete;
  expect((await frame.settle()).instanceCount).toBe(30 + 28 + 300);
  expect(first.instanceCount).toBeLessThan(150);
});

test('a signal, or the end of the device, stops the rest', async () => {
  const control = new AbortController();
  const {anari} = context;
  const aborted = await loadScene(anari, bytes, {signal: control.signal});
  control.abort(new Error('Enough'));
  await expect(aborted.complete).rejects.toThrow('Enough');
  const ended = await loadScene(anari, bytes);
  anari.destroy();
  await expect(ended.complete).rejects.toMatchObject({name: 'AbortError'});
});
