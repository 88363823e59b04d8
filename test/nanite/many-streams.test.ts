import {buildClusters} from 'lumanari/clusters';
import {expect, test, vi} from 'vitest';
import {PooledMesh} from '../../src/runtimes/shared/geometry/page-pool.ts';
import {useDevice} from '../support/gpu.ts';
import {frameOf, lookingAt} from '../support/scenes.ts';
import {blob} from '../support/shapes.ts';
import {streamedFrom, streamedSurface} from './streamed-meshes.ts';

const context = useDevice({portable: true});

test('settling many streamed meshes looks at each a few times, not once for every few reads', async () => {
  const {anari} = context;
  const count = 1500;
  const built = await buildClusters(blob(3));
  const surface = Array.from({length: count}, () => streamedSurface(anari, streamedFrom(built)));
  const frame = frameOf(
    anari,
    anari.newWorld({surface}),
    lookingAt([0, 0, 4]),
    {pixelError: 0, occlusionCulling: false},
    [16, 16]
  );
  const lookUp = vi.spyOn(PooledMesh.prototype, 'page');
  await frame.settle();

  expect((await frame.readStatistics()).drawnTriangleCount).toBe(count * built.triangleCount);
  expect(lookUp.mock.calls.length).toBeLessThan(10 * count);
});
