import {mkdir, mkdtemp, readFile, rm} from 'node:fs/promises';
import {join} from 'node:path';
import type {Case, Result} from '../harness/case.ts';
import {measureFirstPicture} from '../harness/first-picture.ts';
import {buildFile} from '../terrain/build-file.ts';
import {countHoles, timeFlight} from '../terrain/flight.ts';
import {Terrain} from '../terrain/terrain.ts';

async function* measureBuild(terrain: Terrain, ply: string, out: string): AsyncGenerator<Result> {
  const details = await buildFile(ply, out);
  const {triangleCount, peakMemoryBytes, seconds, bytesPerTriangle} = details;
  const work = `Terrain of ${terrain.triangleCount} triangles, from PLY to file`;
  yield {
    work: `${work}, peak memory`,
    value: peakMemoryBytes / 2 ** 30,
    unit: 'GiB',
    bar: '12 GiB',
    details,
    checks: [
      {
        passed: triangleCount === terrain.triangleCount,
        description: `${triangleCount} triangles built, ${bytesPerTriangle.toFixed(2)} bytes each`
      }
    ]
  };
  yield {work: `${work}, time`, value: seconds, unit: 's', checks: []};
}

export const terrain: Case = {
  description: 'A unique terrain: built from a PLY file, flown through, and served over HTTP',
  async *run(session) {
    const {terrainTriangles, scratch} = session.options;
    const terrain = new Terrain(terrainTriangles);
    await mkdir(scratch, {recursive: true});
    const folder = await mkdtemp(join(scratch, 'terrain-'));
    const [ply, file] = ['terrain.ply', 'terrain.clusters'].map(name => join(folder, name));
    try {
      await terrain.writePly(ply);
      yield* measureBuild(terrain, ply, file);
      yield timeFlight(session, terrain, file);
      yield countHoles(session, terrain, file);
      yield measureFirstPicture(session, 'terrain', await readFile(file));
    } finally {
      await rm(folder, {recursive: true});
    }
  }
};
