import {expect, test} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {
  change,
  countWhere,
  frameOf,
  instanceOf,
  lookingAt,
  renderChannel,
  surfaceOf,
  worldOf
} from '../support/scenes.ts';
import {blob, cube, placed, seededRandom} from '../support/shapes.ts';

const PLACEMENT_BYTES = 80;
const camera = lookingAt([0, 3, 12]);
const row = count => Array.from({length: count}, (_, index) => placed({at: [3 * index - 6, 0, 0]}));

describeOnBothDevices('a changing scene', context => {
  test('uploads only what changed, and nothing for a new camera', async () => {
    const {anari} = context;
    const transforms = row(1000);
    const surface = surfaceOf(anari, blob(8));
    const instance = instanceOf(anari, surface, transforms);
    const light = anari.newLight('point');
    const world = anari.newWorld({instance: [instance], light: [light]});
    const frame = frameOf(anari, world, camera);
    const uploadAfter = (object, parameters) => {
      object.setParameters(parameters).commitParameters();
      return frame.render().sceneUploadBytes;
    };
    expect(frame.render().sceneUploadBytes).toBeGreaterThan(1000 * PLACEMENT_BYTES);
    await frame.settle();

    expect(uploadAfter(frame.getParameter('camera'), {position: [1, 2, 9]})).toBe(0);
    expect(uploadAfter(surface.getParameter('geometry'), {})).toBe(0);
    expect(uploadAfter(world, {})).toBe(0);
    transforms[3] = placed({at: [0, 2, 0]});
    transforms[700] = placed({at: [0, 4, 0]});
    // Two placements, where they were before, and the list of those.
    expect(uploadAfter(instance, {transform: transforms.flat()})).toBeLessThanOrEqual(
      5 * PLACEMENT_BYTES
    );
    frame.render();
    expect(frame.render().sceneUploadBytes).toBe(0);
    expect(uploadAfter(instance, {visible: transforms.map((_, index) => index !== 5)})).toBe(
      PLACEMENT_BYTES
    );
    expect(uploadAfter(surface.getParameter('material'), {color: [1, 0, 0]})).toBeLessThan(200);
    expect(uploadAfter(light, {intensity: 5})).toBeLessThan(300);
    const colors = new Float32Array(3000);
    uploadAfter(instance, {color: colors});
    expect(uploadAfter(instance, {color: colors.fill(1, 30, 33)})).toBeLessThan(
      2 * PLACEMENT_BYTES
    );
    const added = instanceOf(anari, surface, row(2));
    expect(uploadAfter(world, {instance: [instance, added]})).toBeLessThan(4 * PLACEMENT_BYTES);
    expect(frame.render()).toMatchObject({
      surfaceCount: 1,
      instanceCount: 1001,
      triangleCount: 1001 * 768
    });
  });

  test('after any edits, it looks as the same scene does when built afresh', async () => {
    const {anari} = context;
    const random = seededRandom(11);
    const oneOf = list => list[Math.floor(random() * list.length)];
    const someOf = list => list.filter(() => random() < 0.7);
    const triple = (reach, least = -reach) =>
      [0, 0, 0].map(() => least + random() * (reach - least));
    const meshes = [
      cube(),
      blob(4),
      blob(9, 0.4),
      {...cube(), positions: cube().positions.map(value => value + 9)}
    ];
    const meshParameters = ({positions, indices} = oneOf(meshes)) => ({
      'vertex.position': positions,
      'primitive.index': indices
    });
    const placements = () =>
      Array.from({length: oneOf([0, 1, 3, 3, 8])}, () =>
        placed({at: triple(5), turn: triple(3)})
      ).flat();
    const several = make => Array.from({length: 4}, make);

    const geometries = several(() => anari.newGeometry('triangle', meshParameters()));
    const materials = several(() => anari.newMaterial('matte', {color: triple(1, 0)}));
    const surfaces = several(() =>
      anari.newSurface({geometry: oneOf(geometries), material: oneOf(materials)})
    );
    const lights = several(() => anari.newLight('point', {position: triple(6), intensity: 20}));
    const groups = several(() => anari.newGroup({surface: someOf(surfaces)}));
    const instances = several(() =>
      anari.newInstance({group: oneOf(groups), transform: placements()})
    );
    const world = anari.newWorld({instance: instances, light: lights});
    const edits = [
      () => oneOf(geometries).setParameters(meshParameters()),
      () => oneOf(materials).setParameters({color: triple(1, 0), doubleSided: random() < 0.5}),
      () => oneOf(surfaces).setParameter('material', oneOf(materials)),
      () =>
        oneOf(surfaces).setParameters({
          geometry: oneOf(geometries),
          visible: random() < 0.8,
          id: oneOf([undefined, 9])
        }),
      () => oneOf(lights).setParameter('position', triple(6)),
      () =>
        oneOf(groups).setParameters({surface: someOf(surfaces), light: someOf(lights.slice(3))}),
      () => oneOf(instances).setParameter('transform', placements()),
      () => oneOf(instances).setParameters({group: oneOf(groups), visible: random() < 0.8}),
      () =>
        world.setParameters({
          instance: someOf([...instances, instances[0]]),
          surface: someOf(surfaces.slice(2)),
          light: someOf(lights)
        })
    ];

    const renderer = {ambientRadiance: 0.2};
    const frame = frameOf(anari, world, camera, renderer, [48, 32]);
    let covered = 0;
    for (let round = 0; round < 40; round++) {
      for (let edit = oneOf([1, 1, 2, 5]); edit > 0; edit--) {
        oneOf(edits)().commitParameters();
        if (random() < 0.3) frame.render();
      }
      const fresh = frameOf(
        anari,
        anari.newWorld(world.getParameters()),
        camera,
        renderer,
        [48, 32]
      );
      const [ours, expected] = [await frame.settle(), await fresh.settle()];
      // Only the edited scene has motion to forget, or may have been at rest.
      const anything = expect.any(Number);
      expect(ours).toEqual({...expected, sceneUploadBytes: anything, refinementProgress: anything});
      for (const channel of ['radiance', 'objectId', 'instanceId']) {
        expect(await frame.map(channel)).toEqual(await fresh.map(channel));
      }
      covered += countWhere((await frame.map('depth')).data, Number.isFinite);
      fresh.destroy();
    }
    expect(covered).toBeGreaterThan(40 * 200);
  });

  test('what leaves the world leaves the GPU', async () => {
    const {anari} = context;
    const world = worldOf(anari, [{mesh: blob(32), transforms: row(2)}]);
    const frame = frameOf(anari, world, camera);
    expect((await frame.readStatistics()).geometryBytes).toBeGreaterThan(100_000);
    world.setParameter('instance', []).commitParameters();
    expect(countWhere(await renderChannel(frame, 'depth'), Number.isFinite)).toBe(0);
    expect(await frame.readStatistics()).toMatchObject({
      geometryBytes: 0,
      drawnTriangleCount: 0,
      triangleCount: 0
    });
  });

  test('a frame can be resized and destroyed with its commands not yet submitted', async () => {
    const {anari} = context;
    const frame = frameOf(anari, worldOf(anari, [{mesh: cube(), transforms: row(5)}]), camera);
    for (const size of [
      [1, 1],
      [33, 7],
      [2, 129]
    ]) {
      frame.setParameter('size', size).commitParameters().render();
    }
    const depth = frame.map('depth');
    frame.render();
    frame.destroy();
    expect(await depth).toMatchObject({width: 2, height: 129});
    expect(countWhere((await depth).data, Number.isFinite)).toBeGreaterThan(0);
    expect(() => frame.render()).toThrow(/destroyed/);
  });

  test('stage times add up to the whole where the device can measure them', async () => {
    const {anari, graphics} = context;
    const frame = frameOf(anari, worldOf(anari, [{mesh: blob(8), transforms: row(5)}]), camera);
    const {gpuMilliseconds, stageMilliseconds} = await frame.readStatistics();
    if (!graphics.handle.features.has('timestamp-query'))
      return expect(gpuMilliseconds).toBeUndefined();
    expect(Object.keys(stageMilliseconds)).toEqual([
      'cull',
      'softwareRaster',
      'hardwareRaster',
      'depthPyramid',
      'materials',
      'lighting',
      'present'
    ]);
    expect(Object.values(stageMilliseconds).reduce((sum, time) => sum + time)).toBeCloseTo(
      gpuMilliseconds
    );
    expect(gpuMilliseconds).toBeGreaterThan(0);
  });

  test('more large triangles than the hardware queue holds are all drawn', async () => {
    const {anari} = context;
    const transforms = Array.from({length: 160 * 160}, (_, index) =>
      placed({
        at: [(index % 160) - 79.5, Math.floor(index / 160) - 79.5, 0],
        turn: [0.1, 0.1, 0],
        scale: [0.45, 0.45, 3]
      })
    );
    const world = worldOf(anari, [{mesh: cube(), transforms}]);
    const frame = frameOf(
      anari,
      world,
      {...lookingAt([0, 0, 10]), height: 160},
      {softwareRasterLimit: 64},
      [480, 480]
    );
    const expected = (await frame.map('instanceId')).data;
    change(frame, 'renderer', {softwareRasterLimit: 0});
    const actual = await renderChannel(frame, 'instanceId');
    expect((await frame.readStatistics()).hardwareTriangleCount).toBeGreaterThan(2 ** 18);
    expect(countWhere(actual, (id, pixel) => id !== expected[pixel])).toBe(0);
  });
});
