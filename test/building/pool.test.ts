import {execFile} from 'node:child_process';
import {mkdtemp, rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {build} from 'esbuild';
import {buildClusters} from 'lumanari/clusters';
import {MeshoptSimplifier} from 'meshoptimizer/simplifier';
import {expect, onTestFinished, test, vi} from 'vitest';
import {digestOf} from '../clusters/invariants.ts';
import {meshOf, texturedTorus, torus} from '../clusters/meshes.ts';

const SCRIPT = join(import.meta.dirname, 'build-and-exit.ts');
const large = texturedTorus(300, 170);

async function runNode(...parameters: string[]) {
  const {stdout} = await promisify(execFile)(process.execPath, parameters);
  return JSON.parse(stdout);
}

test('the bytes do not depend on the number of workers', async () => {
  for (const source of [torus(400, 250), large, torus(20, 10)]) {
    const meshes = await Promise.all([0, 1, 3].map(workers => buildClusters(source, {workers})));
    expect(new Set(meshes.map(digestOf)).size).toBe(1);
  }
});

test('with workers, the calling thread simplifies nothing', async () => {
  const simplify = vi.spyOn(MeshoptSimplifier, 'simplifyWithAttributes');
  await Promise.all([buildClusters(large), buildClusters(torus(20, 10))]);
  expect(simplify.mock.calls.length).toBe(0);
  await buildClusters(torus(20, 10), {workers: 0});
  expect(simplify).toHaveBeenCalled();
});

test('progress rises to 1, and the event loop turns between chunks', async () => {
  const reports = [];
  let turns = 0;
  const onProgress = (fraction: number) => {
    reports.push({fraction, turns});
    setImmediate(() => turns++);
  };
  await buildClusters(large, {workers: 0, onProgress});
  expect(reports.length).toBeGreaterThan(4);
  expect(reports.at(-1).fraction).toBe(1);
  for (const [index, report] of reports.slice(1).entries()) {
    expect(report.fraction).toBeGreaterThan(reports[index].fraction);
    expect(report.turns).toBeGreaterThan(reports[index].turns);
  }
});

test.each([0, 2])('a signal stops a build on %d workers, and others go on', async workers => {
  const controller = new AbortController();
  const onProgress = vi.fn(() => controller.abort(new Error('no longer wanted')));
  const stopped = buildClusters(large, {workers, signal: controller.signal, onProgress});
  await expect(stopped).rejects.toThrow('no longer wanted');
  expect((await buildClusters(torus(20, 10), {workers})).triangleCount).toBe(400);
  expect(onProgress).toHaveBeenCalledOnce();
});

test('a signal that has aborted already starts nothing', async () => {
  await expect(buildClusters(large, {signal: AbortSignal.abort()})).rejects.toThrow('aborted');
});

test('each mesh of a batch gets its own result, error or cancellation', async () => {
  const controller = new AbortController();
  const sources = Array.from({length: 100}, (_, index) => torus(3 + index, 3));
  const builds = sources.map(source => buildClusters(source));
  const bad = buildClusters(meshOf([0, 0, 0], [0, 1, 2]));
  const cancelled = buildClusters(sources[0], {signal: controller.signal});
  controller.abort();
  await Promise.all([
    expect(bad).rejects.toThrow(RangeError),
    expect(cancelled).rejects.toThrow('aborted')
  ]);
  expect((await Promise.all(builds)).map(mesh => mesh.triangleCount * 3)).toEqual(
    sources.map(({indices}) => indices.length)
  );
});

test('arrays that share a buffer are left with their owner', async () => {
  const {positions, indices} = torus(20, 10);
  const buffer = new ArrayBuffer(positions.byteLength + indices.byteLength);
  const views = {
    positions: new Float64Array(buffer, 0, positions.length),
    indices: new Uint32Array(buffer, positions.byteLength)
  };
  views.positions.set(positions);
  views.indices.set(indices);
  expect(digestOf(await buildClusters(views))).toBe(
    digestOf(await buildClusters({positions, indices}))
  );
  expect(views).toEqual({positions, indices});
});

test('idle workers let Node exit, and end after a while if it goes on', async () => {
  const flags = ['--conditions=lumanari-source', '--import=tsx', SCRIPT];
  const [prompt, lingering] = await Promise.all([runNode(...flags), runNode(...flags, 'linger')]);
  expect(prompt).toMatchObject({fallbacks: [], started: 2, ended: 0});
  expect(lingering).toMatchObject({fallbacks: [], started: 2, ended: 2});
});

test('a program bundled into one file builds on its own thread, and is told why', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'lumanari-bundle-'));
  onTestFinished(() => rm(folder, {recursive: true}));
  const outfile = join(folder, 'bundle.mjs');
  const target = {platform: 'node', format: 'esm', conditions: ['lumanari-source']} as const;
  await build({entryPoints: [SCRIPT], bundle: true, outfile, ...target});
  const {digest, fallbacks} = await runNode(outfile);
  expect(digest).toBe(digestOf(await buildClusters(torus(200, 130))));
  expect(fallbacks).toEqual([expect.stringContaining('Workers cannot be started')]);
});
