import {expect, test} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {expectToMatchRays} from '../support/match-rays.ts';
import {castRays} from '../support/ray-cast.ts';
import {frameOf, lookingAt, worldOf} from '../support/scenes.ts';
import {blob, cube, knot, placed} from '../support/shapes.ts';

const SIZE = [160, 120];

const objects = [
  {mesh: knot(240, 20), transforms: [placed({turn: [0.3, 0.5, 0]})]},
  {
    mesh: blob(16),
    transforms: [
      placed({at: [1.6, 0.2, -1], turn: [1, 2, 3], scale: [0.3, 1.1, 0.6]}),
      placed({at: [-1.5, 0, 0.3], turn: [0.2, 1, 0], scale: [-0.6, 0.5, 0.7]})
    ]
  },
  {mesh: cube(), transforms: [placed({at: [0, -2, 0], turn: [0, 0.4, 0], scale: [30, 1, 30]})]}
];

describeOnBothDevices('at pixelError 0, depth and ids agree with rays', context => {
  const outside = lookingAt([0.5, 1.2, 3.4]);

  test.each([
    ['in perspective', outside, {}],
    ['with the hardware rasteriser alone', outside, {softwareRasterLimit: 0}],
    [
      'with the software rasteriser at its largest',
      lookingAt([0.2, 0.3, 1.1]),
      {softwareRasterLimit: 1024}
    ],
    ['without perspective', {...outside, height: 3.5}, {}],
    ['with a rolled, wide camera', {...outside, up: [1, 1, 0], fovy: 2.2}, {}],
    ['through near and far planes', {...outside, near: 3.3, far: 6}, {}],
    [
      'through the planes of an orthographic camera',
      {...outside, height: 3.5, near: 3.3, far: 5},
      {}
    ],
    ['from just above the floor', lookingAt([0, -0.999, 2], [0, -0.9, 0]), {}]
  ])('%s', async (_, camera, renderer) => {
    const {anari} = context;
    const frame = frameOf(
      anari,
      worldOf(anari, objects),
      camera,
      {...renderer, pixelError: 0},
      SIZE
    );
    await expectToMatchRays(frame, objects, camera);
  });

  test.each([0, 1024])(
    'on single-sided, mirrored surfaces, up to %i pixels in software',
    async softwareRasterLimit => {
      const {anari} = context;
      // The near plane opens the shapes, so that back faces would show.
      const camera = {...outside, near: 3.3};
      const scene = objects.map(object => ({...object, material: {doubleSided: false}}));
      const frame = frameOf(
        anari,
        worldOf(anari, scene),
        camera,
        {pixelError: 0, softwareRasterLimit},
        SIZE
      );
      await expectToMatchRays(frame, scene, camera);
    }
  );

  test.each([
    ['a ten-thousandth of the size', 1e-4, 0],
    ['a million times the size', 1e6, 0],
    ['at the radius of the Earth', 1, 6.4e6]
  ])('%s', async (_, scale, offset) => {
    const {anari} = context;
    const move = (value, at) => (at % 4 === 3 ? value : value * scale + (at >= 12 ? offset : 0));
    const scene = objects.map(({mesh, transforms}) => ({
      mesh,
      transforms: transforms.map(matrix => matrix.map(move))
    }));
    const camera = {...outside, position: outside.position.map(value => value * scale + offset)};
    await expectToMatchRays(
      frameOf(anari, worldOf(anari, scene), camera, {pixelError: 0}, SIZE),
      scene,
      camera
    );
  });

  test('with survey coordinates in the vertices themselves', async () => {
    const {anari} = context;
    const {positions, indices} = knot(240, 20);
    const mesh = {positions: Float64Array.from(positions, value => value + 6.4e6), indices};
    const scene = [{mesh, transforms: [placed()]}];
    const camera = lookingAt([6.4e6, 6.4e6, 6.4e6 + 2], [6.4e6, 6.4e6, 0]);
    await expectToMatchRays(
      frameOf(anari, worldOf(anari, scene), camera, {pixelError: 0}, SIZE),
      scene,
      camera
    );
  });

  test('pick names the object, placement, triangle and position', async () => {
    const {anari} = context;
    const world = worldOf(anari, objects);
    const frame = frameOf(anari, world, outside, {pixelError: 0}, SIZE);
    const truth = castRays(objects, outside, SIZE);
    const onMirrored = [...truth.instanceId.keys()].filter(pixel => truth.instanceId[pixel] === 2);
    // Well within its triangle, however coarsely that is snapped.
    const [width, height] = SIZE.map(side => 3 * side);
    const thirds = castRays(objects, outside, [width, height]).primitiveId;
    const pixel = onMirrored.slice(onMirrored.length >> 1).find(at => {
      const centre = (3 * Math.floor(at / SIZE[0]) + 1) * width + 3 * (at % SIZE[0]) + 1;
      return [1, -1, width, -width].every(step => thirds[centre + step] === thirds[centre]);
    });
    const picked = await frame.pick(pixel % SIZE[0], Math.floor(pixel / SIZE[0]));

    const instance = world.getParameter('instance')[1];
    expect(picked.instance).toBe(instance);
    expect(picked.surface).toBe(instance.getParameter('group').getParameter('surface')[0]);
    expect(picked).toMatchObject({
      placementId: 1,
      instanceId: 2,
      objectId: 0,
      primitiveId: truth.primitiveId[pixel]
    });
    expect(picked.distance).toBeCloseTo(truth.depth[pixel], 4);
    const [hit] = castRays(objects, lookingAt(outside.position, picked.position), [1, 1]).depth;
    expect(
      Math.hypot(...picked.position.map((value, axis) => value - outside.position[axis]))
    ).toBeCloseTo(hit, 4);
    expect(await frame.pick(0, 0)).toBeNull();
    expect(await frame.pick(-1, SIZE[1])).toBeNull();
  });
});
