import {buildClusters} from 'lumanari/clusters';
import {describe, expect, test, vi} from 'vitest';
import {streamedFrom, streamedSurface} from '../nanite/streamed-meshes.ts';
import {useDevice} from '../support/gpu.ts';
import {expectToMatchRays} from '../support/match-rays.ts';
import {
  countWhere,
  frameDrawnBy,
  instanceOf,
  lookingAt,
  pixelOf,
  surfaceOf,
  worldOf
} from '../support/scenes.ts';
import {blob, cube, knot, placed} from '../support/shapes.ts';

const SIZE = [160, 120];
const outside = lookingAt([0.5, 1.2, 3.4]);
const context = useDevice({portable: true});

function frameOf(world, camera, subtype = 'debugNormals', renderer = {}) {
  return frameDrawnBy(context.anari, subtype, {world, camera, renderer, size: SIZE});
}

describe('depth and ids agree with rays', () => {
  const objects = [
    {mesh: knot(240, 20), transforms: [placed({turn: [0.3, 0.5, 0]})]},
    {
      mesh: blob(16),
      material: {doubleSided: false},
      transforms: [
        placed({at: [1.6, 0.2, -1], turn: [1, 2, 3], scale: [0.3, 1.1, 0.6]}),
        placed({at: [-1.5, 0, 0.3], turn: [0.2, 1, 0], scale: [-0.6, 0.5, 0.7]})
      ]
    },
    {
      mesh: cube(),
      // More than one workgroup's worth, of which many are outside the frustum.
      transforms: Array.from({length: 300}, (_, index) =>
        placed({at: [((index * 37) % 300) / 15 - 10, 1.2, -2], scale: [0.02, 0.2, 0.02]})
      )
    },
    {mesh: cube(), transforms: [placed({at: [0, -2, 0], turn: [0, 0.4, 0], scale: [30, 1, 30]})]}
  ];

  test.each([
    ['in perspective', outside],
    ['without perspective', {...outside, height: 3.5}],
    ['with a rolled, wide camera', {...outside, up: [1, 1, 0], fovy: 2.2}],
    ['through near and far planes', {...outside, near: 3.3, far: 6}],
    ['through the planes of an orthographic camera', {...outside, height: 3.5, near: 3.3, far: 5}],
    ['from inside a mirrored, single-sided surface', lookingAt([-1.5, 0, 0.3])]
  ])('%s', async (_, camera) => {
    const frame = frameOf(worldOf(context.anari, objects), camera);
    await expectToMatchRays(frame, objects, camera);
  });
});

test('a surface is one draw, however many groups and instances place it', async () => {
  const {anari} = context;
  const [ball, box] = [blob(8), cube()].map(mesh => surfaceOf(anari, mesh));
  const instance = [
    instanceOf(anari, ball, [placed(), placed({at: [1, 0, -2]}), placed({at: [0, 0, 99]})]),
    instanceOf(anari, ball, [placed({at: [-1, 0, -2]})]),
    instanceOf(anari, box, [placed({at: [0, -2, 0]})])
  ];
  const frame = frameOf(anari.newWorld({instance, surface: [box]}), outside);

  expect(await frame.settle()).toMatchObject({surfaceCount: 2, instanceCount: 6, drawCount: 2});
  expect(await frame.readStatistics()).toMatchObject({drawnTriangleCount: 3 * 768 + 2 * 12});
  box.setParameter('visible', false).commitParameters();
  expect(frame.render().drawCount).toBe(1);
  box.setParameter('visible', true).commitParameters();
  expect(frame.render().drawCount).toBe(2);
  expect(frameOf(anari.newWorld({}), outside).render().drawCount).toBe(0);
});

describe('with timestamps', () => {
  const timed = useDevice();

  test('meshes are copied again for a new geometry, and not for a move or a colour', async () => {
    const {anari} = timed;
    const surface = surfaceOf(anari, blob(8));
    const instance = instanceOf(anari, surface, [placed()]);
    const frame = anari.newFrame({
      world: anari.newWorld({instance: [instance]}),
      camera: anari.newCamera('perspective', outside),
      renderer: anari.newRenderer('debugDepth'),
      size: [8, 8]
    });
    const copiesAfter = async (object, parameters) => {
      object.setParameters(parameters).commitParameters();
      frame.render();
      return 'unpack' in (await frame.readStatistics()).stageMilliseconds;
    };
    await frame.settle();

    expect(await copiesAfter(instance, {transform: placed({at: [0, 0.1, 0]})})).toBe(false);
    expect(await copiesAfter(surface.getParameter('material'), {color: [1, 0, 0]})).toBe(false);
    const {positions, indices} = cube();
    const mesh = {'vertex.position': positions, 'primitive.index': indices};
    expect(await copiesAfter(surface.getParameter('geometry'), mesh)).toBe(true);
  });
});

test('a deformation copies its own mesh, and no other', async () => {
  const {anari} = context;
  const dispatchesBeside = async mesh => {
    const box = surfaceOf(anari, cube());
    const instance = [instanceOf(anari, surfaceOf(anari, mesh), [placed({at: [0, 0, -9]})])];
    const frame = frameOf(anari.newWorld({instance, surface: [box]}), lookingAt([0, 0, 6]));
    const grow = factor =>
      box
        .getParameter('geometry')
        .setParameter(
          'vertex.position',
          cube().positions.map(value => value * factor)
        )
        .commitParameters();
    grow(1.25);
    await frame.settle();
    grow(1.5);
    const dispatch = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
    frame.render();
    const sizes = [...dispatch.mock.calls];
    dispatch.mockRestore();
    expect(pixelOf(await frame.map('depth'), 80, 60)[0]).toBeCloseTo(4.5, 2);
    return sizes;
  };
  expect(await dispatchesBeside(blob(24))).toEqual(await dispatchesBeside(blob(4)));
});

test('a streamed geometry is drawn whole from what is resident, and settles to full detail', async () => {
  const {anari} = context;
  const built = await buildClusters(blob(64));
  const inside = {...lookingAt([0.1, 0.2, 0], [1, 0.5, -1]), fovy: 1.2};
  const drawnWith = async parameters => {
    const world = anari.newWorld({surface: streamedSurface(anari, streamedFrom(built))});
    const frame = frameOf(world, inside, 'debugNormals', parameters);
    const {data} = await frame.map('depth');
    const {drawnTriangleCount} = await frame.readStatistics();
    frame.destroy();
    expect(countWhere(data, distance => distance === Infinity)).toBe(0);
    return drawnTriangleCount;
  };

  expect(await drawnWith({})).toBe(built.triangleCount);
  expect(await drawnWith({lodLevel: 2})).toBeLessThan(built.triangleCount / 3);
  const starved = await drawnWith({geometryBudgetBytes: 8 * 65536});
  expect(starved).toBeLessThan(built.triangleCount / 2);
  expect(starved).toBeGreaterThan(1000);
});

test('the debug renderers show normals as colours, and nearer as brighter', async () => {
  const objects = [{mesh: cube(), transforms: [placed({turn: [0, Math.PI / 6, 0]})]}];
  const world = worldOf(context.anari, objects);
  const camera = lookingAt([0, 0, 6]);
  const normals = await frameOf(world, camera).map('color');
  const greys = await frameOf(world, camera, 'debugDepth').map('color');

  const expected = [0.75, 0.5, 0.5 + Math.sqrt(3) / 4, 1];
  for (const [channel, byte] of pixelOf(normals, 85, 60).entries())
    expect(Math.abs(byte - 255 * expected[channel])).toBeLessThan(1);
  const [nearer, farther, missed] = [75, 100, 2].map(x => pixelOf(greys, x, 60)[0]);
  expect(nearer).toBeGreaterThan(farther + 10);
  expect(farther).toBeGreaterThan(missed + 10);
});

test('a streamed mask that is cut out on average gets the tiles that keep it', async () => {
  const {anari} = context;
  const texels = new Uint8Array(128 * 128 * 4).fill(255);
  const readTile = async () => texels;
  const image = {width: 256, height: 256, srgb: true, meanColor: [255, 255, 255, 0], readTile};
  const material = anari.newMaterial('matte', {
    alphaMode: 'mask',
    baseColorTexture: anari.newSampler('image2D', {image})
  });
  const surface = anari.newSurface({geometry: anari.newGeometry('quad', {width: 3}), material});
  const depth = await frameOf(anari.newWorld({surface}), outside).map('depth');
  expect(pixelOf(depth, 80, 60)[0]).toBeCloseTo(Math.hypot(...outside.position), 0);
});
