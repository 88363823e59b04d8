import {buildClusters, decodeCluster, selectCut} from 'lumanari/clusters';
import type {Case} from '../harness/case.ts';
import {median} from '../harness/timing.ts';

const RUNS = 3;

export const build: Case = {
  description: "The dragon's cluster DAG, built on one core",
  async *run(session) {
    const dragon = await session.dragon();
    const sourceCount = dragon.indices.length / 3;
    const seconds = [];
    const meshes = [];
    for (let run = 0; run < RUNS; run++) {
      const start = performance.now();
      meshes.push(await buildClusters(dragon, {workers: 0}));
      seconds.push((performance.now() - start) / 1000);
    }
    const [mesh] = meshes;
    const finestCount = selectCut(mesh, () => true).reduce(
      (sum, cluster) => sum + decodeCluster(mesh, cluster).indices.length / 3,
      0
    );
    yield {
      work: 'DAG build, one core',
      value: sourceCount / median(seconds) / 1e6,
      unit: 'M triangles/s',
      bar: '0.35 M/s',
      checks: [
        {
          passed: finestCount === mesh.triangleCount,
          description: `finest level has ${finestCount} of ${sourceCount} triangles`
        }
      ],
      details: {seconds, clusterCount: mesh.clusterCount, levelCount: mesh.levelCount}
    };
  }
};
