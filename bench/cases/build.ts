import {availableParallelism} from 'node:os';
import {buildClusters, type SourceMesh} from 'lumanari/clusters';
import {parametricMesh} from '../../examples/scenes/meshes.ts';
import type {Case, Check, Result} from '../harness/case.ts';
import {checkFinestLevel} from '../harness/checks.ts';
import {median} from '../harness/timing.ts';
import {Terrain} from '../terrain/terrain.ts';

const RUNS = 3;

/** With no workers, the calling thread builds. */
async function measureBuild(name: string, source: SourceMesh, workers: number): Promise<Result> {
  const sourceCount = source.indices.length / 3;
  const seconds = [];
  const checks: Check[] = [];
  const onFallback = (description: string) => {
    checks[0] = {passed: false, description};
  };
  for (let run = 1; run <= RUNS; run++) {
    const start = performance.now();
    const mesh = await buildClusters(source, {workers, onFallback});
    seconds.push((performance.now() - start) / 1000);
    if (run === RUNS) checks.push(checkFinestLevel(mesh, sourceCount));
  }
  return {
    work: `DAG build, ${name}, ${workers === 0 ? 'one core' : `${workers} cores`}`,
    value: sourceCount / median(seconds) / 1e6,
    unit: 'M triangles/s',
    bar: workers === 0 ? '0.35 M/s' : '3 M/s on 16',
    checks,
    details: {seconds}
  };
}

function terrainMesh(triangleCount: number): SourceMesh {
  const terrain = new Terrain(triangleCount);
  const {side} = terrain;
  return parametricMesh(side, side, (u, v) => {
    const [x, z] = [v * side, u * side];
    return [x, terrain.heightAt(x, z), z];
  });
}

export const build: Case = {
  description: 'Cluster DAGs: the dragon on one core and on all, and a larger mesh on all',
  async *run(session) {
    const dragon = await session.dragon();
    const cores = availableParallelism();
    yield measureBuild('dragon', dragon, 0);
    yield measureBuild('dragon', dragon, cores);
    yield measureBuild('terrain', terrainMesh(session.options.buildTriangles), cores);
  }
};
