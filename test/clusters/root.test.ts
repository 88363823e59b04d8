import {buildClusters, decodeCluster, selectCut} from 'lumanari/clusters';
import {expect, test} from 'vitest';
import {sheet} from './meshes.ts';

test("a terrain's root, which is the first picture of a stream, keeps its outline and its UVs", async () => {
  const heightAt = (u, v) => 0.08 * Math.sin(5.5 * (u + 1)) * Math.cos(3.8 * (v + 1));
  const {positions, indices} = sheet(60, 60, (u, v) => [u, v, heightAt(u, v)]).mesh;
  const uv0 = Float32Array.from(positions.filter((_, at) => at % 3 < 2));
  const mesh = await buildClusters({positions, indices, uv0}, {workers: 0});
  const root = decodeCluster(mesh, selectCut(mesh, () => false)[0]);
  const ground = root.positions.filter((_, at) => at % 3 < 2);
  expect(Math.max(...ground.map((value, at) => Math.abs(value - root.uv0[at])))).toBeLessThan(0.03);
});
