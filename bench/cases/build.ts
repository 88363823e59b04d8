import {availableParallelism} from 'node:os';
import {buildClusters, type SourceMesh} from 'lumanari/clusters';
import {parametricMesh} from '../../examples/scenes/meshes.ts';
import type {Case, Check, Result} from '../harness/case.ts';
import {checkFinestLevel} from '../harness/checks.ts';
import {median} from '../harness/timing.ts';
import {Terrain} from '../terrain/terrain.ts';

interface Trial {
  /** With none, the calling thread builds. */
  workers: number;
  /** A cold trial is one build, which pays for starting workers and compiling their code. */
  isWarm: boolean;
}

const WARM_RUNS = 3;

async function measureBuild(
  name: string,
  source: SourceMesh,
  {workers, isWarm}: Trial
): Promise<Result> {
  const sourceCount = source.indices.length / 3;
  const seconds = [];
  const checks: Check[] = [];
  const onFallback = (description: string) => {
    checks[0] = {passed: false, description};
  };
  if (isWarm) await buildClusters(source, {workers, onFallback});
  const runs = isWarm ? WARM_RUNS : 1;
  for (let run = 1; run <= runs; run++) {
    const start = performance.now();
    const mesh = await buildClusters(source, {workers, onFallback});
    seconds.push((performance.now() - start) / 1000);
    if (run === runs) checks.push(checkFinestLevel(mesh, sourceCount));
  }
  return {
    work: `DAG build, ${name}, ${workers === 0 ? 'one core' : `${workers} cores`}, ${isWarm ? 'warm' : 'cold'}`,
    value: sourceCount / median(seconds) / 1e6,
    unit: 'M triangles/s',
    bar: workers === 0 ? '0.5 M/s' : '3 M/s on 16',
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
    const workers = availableParallelism();
    const terrain = terrainMesh(session.options.buildTriangles);
    // This outlasts the idle time of any workers that earlier cases have started.
    yield measureBuild('dragon', dragon, {workers: 0, isWarm: true});
    yield measureBuild('dragon', dragon, {workers, isWarm: false});
    yield measureBuild('terrain', terrain, {workers, isWarm: true});
    yield measureBuild('dragon', dragon, {workers, isWarm: true});
  }
};
