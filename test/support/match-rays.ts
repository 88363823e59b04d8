import {expect} from 'vitest';
import {castRays} from './ray-cast.ts';
import {countWhere} from './scenes.ts';
import {snappingSlackOf} from './snapping.ts';

/**
 * Vertices snap to 1/256 of a pixel, so a pixel centre that close to an edge may fall either way.
 * With edges a few pixels long, that is under one pixel in a hundred.
 */
export async function expectToMatchRays(frame, scene, camera) {
  const slack = await snappingSlackOf(frame);
  const truth = castRays(scene, camera, frame.size);
  const [depth, primitiveId, instanceId] = await Promise.all(
    ['depth', 'primitiveId', 'instanceId'].map(async channel => (await frame.map(channel)).data)
  );
  const isSame = pixel =>
    primitiveId[pixel] === truth.primitiveId[pixel] &&
    instanceId[pixel] === truth.instanceId[pixel];
  const isAtDepth = pixel =>
    depth[pixel] === truth.depth[pixel] ||
    Math.abs(depth[pixel] / truth.depth[pixel] - 1) < slack * 1e-3;
  const hits = countWhere(truth.depth, Number.isFinite);

  expect(hits).toBeGreaterThan(depth.length / 10);
  expect(countWhere(depth, (_, pixel) => !isSame(pixel))).toBeLessThan(slack * 0.01 * hits);
  expect(countWhere(depth, (_, pixel) => !isAtDepth(pixel))).toBeLessThan(slack * 0.002 * hits);
  expect(countWhere(depth, (_, pixel) => isSame(pixel) && !isAtDepth(pixel))).toBe(0);
}
