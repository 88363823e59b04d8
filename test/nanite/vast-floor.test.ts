import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {expectToMatchRays} from '../support/match-rays.ts';
import {castRays} from '../support/ray-cast.ts';
import {countWhere, frameDrawnBy, frameOf, lookingAt, worldOf} from '../support/scenes.ts';
import {cube, placed} from '../support/shapes.ts';

const SIZE = [64, 48];
const context = useDevice({portable: true});

const square = {
  positions: Float32Array.of(-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1),
  indices: Uint32Array.of(0, 1, 2, 0, 2, 3)
};
const floorOf = (side, at = [0, 0, 0], material = {}) => ({
  mesh: square,
  material,
  transforms: [placed({at, scale: [side, 1, side]})]
});
/** Half sunk, so that where it meets the floor tells the floor's depth. */
const box = {mesh: cube(), transforms: [placed({turn: [0.3, 0.5, 0], scale: [0.4, 0.4, 0.4]})]};
const above = {...lookingAt([0.7, 1, 2.1]), up: [0.2, 1, 0]};

describe.each([
  ['nanite', (world, camera) => frameOf(context.anari, world, camera, {}, SIZE)],
  [
    'debugDepth',
    (world, camera) => frameDrawnBy(context.anari, 'debugDepth', {world, camera, size: SIZE})
  ]
])('%s', (_, draw) => {
  const frameFor = (objects, camera) => draw(worldOf(context.anari, objects), camera);

  test.each([1e4, 1e6, 1e8])('places a floor of %d times the camera’s height', async side => {
    const objects = [box, floorOf(side, [0.3 * side, 0, 0])];
    await expectToMatchRays(frameFor(objects, above), objects, above);
  });

  test('leaves no gap along the diagonal of such a floor', async () => {
    const objects = [floorOf(1e6)];
    const {data} = await frameFor(objects, above).map('depth');
    const {depth} = castRays(objects, above, SIZE);
    const isOff = (truth, pixel) =>
      truth !== data[pixel] && !(Math.abs(data[pixel] / truth - 1) < 1e-3);
    expect(countWhere(depth, isOff)).toBe(0);
  });

  test('ends it at its edge', async () => {
    const objects = [box, floorOf(2 ** 13, [2 ** 13, 0, 0])];
    await expectToMatchRays(frameFor(objects, above), objects, above);
  });

  test('shows a single-sided one from above, and not from below', async () => {
    const objects = [floorOf(1e6, [3e5, 0, 0], {doubleSided: false})];
    await expectToMatchRays(frameFor(objects, above), objects, above);
    const {data} = await frameFor(objects, lookingAt([0.7, -1, 2.1])).map('depth');
    expect(countWhere(data, Number.isFinite)).toBe(0);
  });
});
