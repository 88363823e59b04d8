import {buildClusters, decodeCluster} from 'lumanari/clusters';
import {expect, test} from 'vitest';
import {previewOf} from '../../src/device/rig/preview.ts';
import {cutAtLevel} from '../clusters/invariants.ts';
import {texturedTorus} from '../clusters/meshes.ts';

test("the preview of a large mesh's rig has all of its attributes", async () => {
  const mesh = texturedTorus(24, 12);
  const count = mesh.positions.length / 3;
  const each = values => Float32Array.from(Array(count).fill(values).flat());
  const constants = {tangents: [0, 1, 0, -1], uv1: [0.5, 0.25], colors: [1, 0, 1, 1]};
  const arrays = Object.entries(constants).map(([name, values]) => [name, each(values)]);
  const source = {...mesh, ...Object.fromEntries(arrays)};
  const preview = previewOf(await buildClusters(source, {workers: 0}));
  const cluster = decodeCluster(preview, cutAtLevel(preview, 0)[0]);
  expect(cluster.uv0).toHaveLength((cluster.positions.length / 3) * 2);
  for (const [name, values] of Object.entries(constants)) {
    const first = Array.from(cluster[name].subarray(0, values.length));
    expect(first).toEqual(values.map(value => expect.closeTo(value, 2)));
  }
});
