import {mkdtemp, rm, writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import type {ANARIDevice} from 'lumanari';
import {buildClusters, encodeClusters, openClusters, type SourceMesh} from 'lumanari/clusters';
import {describeScene, formatScene, loadScene, readModel} from 'lumanari/scene';
import {parametricMesh} from '../../examples/scenes/meshes.ts';
import type {Case, Check, Result} from '../harness/case.ts';
import {median} from '../harness/timing.ts';
import {glb, WRITERS} from '../loading/model-files.ts';

/** Short work is run more often, since one collection of garbage may take longer than it does. */
const RUNS = {least: 3, most: 15, milliseconds: 1000};
const SMALL_MESH = parametricMesh(4, 4, (u, v) => [u, u * v, v]);
const NODES_A_MESH = 5;

/** The median time, and the last run's outcome. */
async function timed<Outcome>(work: () => Promise<Outcome>) {
  const times = [];
  const end = performance.now() + RUNS.milliseconds;
  let outcome: Outcome | undefined;
  while (times.length < RUNS.least || (times.length < RUNS.most && performance.now() < end)) {
    const start = performance.now();
    outcome = await work();
    times.push(performance.now() - start);
  }
  return {milliseconds: median(times), outcome: outcome as Outcome};
}

function checkCount(count: number, expected: number, what: string): Check {
  return {passed: count === expected, description: `${count} of ${expected} ${what}`};
}

async function measureCount(work: string, expected: number, count: () => Promise<number>) {
  const {milliseconds, outcome} = await timed(count);
  return {
    work,
    value: milliseconds,
    unit: 'ms',
    checks: [checkCount(outcome, expected, 'come out')]
  };
}

async function countTriangles(path: string): Promise<number> {
  const counts = (await readModel(path)).parts.flatMap(({surfaces, transforms}) =>
    surfaces.map(({mesh}) => (mesh.indices.length / 3) * (transforms.length / 16))
  );
  return counts.reduce((sum, count) => sum + count, 0);
}

async function measureReading(work: string, path: string, triangles: number): Promise<Result> {
  const {countWithThree} = await import('../peers/three-loaders.ts');
  const ours = await timed(() => countTriangles(path));
  const peer = await timed(() => countWithThree(path));
  const [milliseconds, peerMilliseconds] = [ours.milliseconds, peer.milliseconds];
  return {
    work: `Reading ${work}: ${milliseconds.toFixed(0)} ms, three.js ${peerMilliseconds.toFixed(0)}`,
    value: peerMilliseconds / milliseconds,
    unit: 'times as fast',
    bar: '2',
    checks: [ours, peer].map(({outcome}) => checkCount(outcome, triangles, 'triangles')),
    details: {milliseconds, peerMilliseconds}
  };
}

async function* measureModels(folder: string, dragon: SourceMesh, meshCount: number) {
  for (const [name, write] of Object.entries(WRITERS)) {
    await writeFile(join(folder, name), await write(dragon));
    yield measureReading(`the dragon as ${name}`, join(folder, name), dragon.indices.length / 3);
  }
  const path = join(folder, 'many.glb');
  for (const [meshes, nodes] of [
    [meshCount, meshCount],
    [1, NODES_A_MESH * meshCount]
  ]) {
    await writeFile(path, await glb(SMALL_MESH, meshes, nodes));
    const work = `a GLB of ${nodes} nodes and ${meshes} meshes`;
    yield measureReading(work, path, (nodes * SMALL_MESH.indices.length) / 3);
  }
}

async function* measureScenes(anari: ANARIDevice, count: number) {
  const textWith = (height: number) =>
    JSON.stringify({
      version: 1,
      geometries: {ball: {'@@type': 'sphere'}},
      materials: {clay: {'@@type': 'matte'}},
      surfaces: {ball: {geometry: 'ball', material: 'clay'}},
      instances: Array.from({length: count}, (_, at) => {
        return {'@@id': `ball ${at}`, surface: 'ball', position: [at, at === 0 ? height : 0, 0]};
      })
    });
  const load = async (text: string) => loadScene(anari, new Blob([text]));
  const text = textWith(0);
  const edits = [textWith(1), textWith(2)];
  const what = `a JSON scene of ${count} instances`;
  yield measureCount(`Loading ${what}`, count, async () => (await load(text)).instances.length);
  const scene = await loadScene(anari, JSON.parse(text) as {version: number});
  const edit = async () => (await scene.apply(edits.reverse()[0])).length;
  yield measureCount('Applying an edit of one of them', 1, edit);
  const save = async () => formatScene(await describeScene(scene)).split('"@@id"').length - 1;
  yield measureCount('Saving it', count, save);
}

async function* measureClusterFiles(count: number) {
  const meshes = Array(count).fill(await buildClusters(SMALL_MESH));
  const {milliseconds, outcome: file} = await timed(() => encodeClusters({meshes}));
  const open = async () => (await openClusters(file)).meshes.length;
  const opening = await measureCount('Opening it whole', count, open);
  yield {...opening, work: `Writing a .clusters file of ${count} meshes`, value: milliseconds};
  yield opening;
}

export const loading: Case = {
  description: "Model files against three.js's loaders; JSON scenes; .clusters files",
  async *run(session) {
    const {scratch, meshes} = session.options;
    const folder = await mkdtemp(join(scratch, 'lumanari-'));
    try {
      yield* measureModels(folder, await session.dragon(), meshes);
    } finally {
      await rm(folder, {recursive: true});
    }
    yield* measureScenes(await session.device(), meshes);
    yield* measureClusterFiles(meshes);
  }
};
