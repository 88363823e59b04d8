import {join} from 'node:path';
import {loadScene} from 'lumanari/scene';
import {expect, test} from 'vitest';
import {coverageAt, silhouetteShift} from '../support/coverage.ts';
import {useDevice} from '../support/gpu.ts';
import {change, frameOf, lookingAt} from '../support/scenes.ts';

const context = useDevice();

// The dragon's horns are the hard case: a quadric takes their loss for a small error.
test.each([
  'scans/dragon-draco.glb',
  'scans/koala.ply',
  'cad/2CylinderEngine/2CylinderEngine.gltf'
])('at pixelError 1, the silhouette of %s moves by at most 2 pixels', async name => {
  const {anari} = context;
  const {world, bounds} = await loadScene(anari, join(process.env.LUMANARI_DATA, name));
  const center = bounds.min.map((low, axis) => (low + bounds.max[axis]) / 2);
  const radius = Math.hypot(...bounds.max.map((high, axis) => high - center[axis]));
  const frame = frameOf(anari, world, {}, {}, [256, 256]);
  for (const distance of [1.6, 3, 6, 9, 13, 20, 30]) {
    const offset = [Math.sin(2 * distance), 0.25, Math.cos(2 * distance)];
    const position = offset.map((part, axis) => center[axis] + part * distance * radius);
    change(frame, 'camera', lookingAt(position, center));
    const [full, coarse] = [await coverageAt(frame, 0), await coverageAt(frame, 1)];
    expect(silhouetteShift(full.mask, coarse.mask, 256)).toBeLessThanOrEqual(2);
    expect(coarse.drawnTriangleCount).toBeLessThan(full.drawnTriangleCount);
  }
});
