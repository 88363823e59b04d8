import {buildClusters, decodeCluster, selectCut} from 'lumanari/clusters';
import {expect, test} from 'vitest';
import {sheet, unwelded} from './meshes.ts';

test("a terrain's root, which is the first picture of a stream, keeps its outline and its UVs", async () => {
  const heightAt = (u, v) => 0.08 * Math.sin(5.5 * (u + 1)) * Math.cos(3.8 * (v + 1));
  const {positions, indices} = sheet(60, 60, (u, v) => [u, v, heightAt(u, v)]).mesh;
  const uv0 = Float32Array.from(positions.filter((_, at) => at % 3 < 2));
  const mesh = await buildClusters({positions, indices, uv0}, {workers: 0});
  const root = decodeCluster(mesh, selectCut(mesh, () => false)[0]);
  const ground = root.positions.filter((_, at) => at % 3 < 2);
  expect(Math.max(...ground.map((value, at) => Math.abs(value - root.uv0[at])))).toBeLessThan(0.03);
});

test('a border between two colours on a flat face stays within the error of each level', async () => {
  const flat = unwelded(sheet(64, 64, (u, v) => [u, v, 0]).mesh);
  const colors = new Float32Array((flat.positions.length / 3) * 4).fill(1);
  const inSquare = (x, y) => Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) - 0.25;
  for (let first = 0; first < flat.indices.length; first += 3) {
    const [x0, y0, , x1, y1, , x2, y2] = flat.positions.subarray(first * 3);
    if (inSquare((x0 + x1 + x2) / 3, (y0 + y1 + y2) / 3) > 0) continue;
    for (let corner = 0; corner < 3; corner++) colors[(first + corner) * 4] = 0;
  }
  const mesh = await buildClusters({...flat, colors}, {workers: 0});
  let [darkArea, triangleCount] = [0, 0];
  for (const record of selectCut(mesh, ({error, step}) => error * step > 0.002)) {
    const {positions, indices, colors: own} = decodeCluster(mesh, record);
    triangleCount += record.count;
    for (let first = 0; first < indices.length; first += 3) {
      const corners = [...indices.subarray(first, first + 3)];
      const [a, b, c] = corners.map(vertex => positions.subarray(vertex * 3));
      const area = Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
      for (const vertex of corners) darkArea += ((1 - own[vertex * 4]) * area) / 3;
    }
  }
  expect(triangleCount).toBeLessThan(200);
  expect(darkArea).toBeCloseTo(0.25, 3);
});
