import {buildClusters} from 'lumanari/clusters';
import {describe, expect, test} from 'vitest';
import {streamedFrom, streamedSurface} from '../nanite/streamed-meshes.ts';
import {useDevice} from '../support/gpu.ts';
import {
  change,
  countWhere,
  instanceOf,
  lookingAt,
  renderChannel,
  surfaceOf
} from '../support/scenes.ts';
import {blob, cube, placed} from '../support/shapes.ts';
import {CAMERA, floor, SUN, shadowedFrame, shapes} from './stage.ts';

const LIGHTS = [
  ['directional', SUN],
  ['point', {position: [0.2, 2.6, -0.2], intensity: 4}]
];
const OPTIONS = {size: [192, 128]};

describe('a settled frame has the shadows of a new one', () => {
  const context = useDevice({portable: true});
  const edit = (object, parameters) => object.setParameters(parameters).commitParameters();
  const sunlit = (objects, options = {}) =>
    shadowedFrame(context.anari, objects, [['directional', SUN]], {...OPTIONS, ...options});

  function add(frame, name, object) {
    const {world} = frame.state;
    edit(world, {[name]: [...world.getParameter(name), object]});
    return frame.settle();
  }

  async function countStalePixels(frame) {
    const {world, camera, renderer} = frame.state;
    const pictures = [];
    for (const each of [
      frame,
      context.anari.newFrame({world, camera, renderer, size: frame.size})
    ]) {
      await each.settle();
      pictures.push((await each.map('radiance')).data);
    }
    const [cached, fresh] = pictures;
    return countWhere(cached, (value, at) => at % 4 === 0 && Math.abs(value - fresh[at]) > 0.05);
  }

  test('after a mesh is rebuilt in the background', async () => {
    const meshAt = ({positions, indices}, x) => ({
      positions: positions.map((value, at) => value * 0.6 + [x, 1.2, 0][at % 3]),
      indices
    });
    const frame = sunlit([floor()]);
    const surface = surfaceOf(context.anari, meshAt(blob(12, 0), 2.5));
    await add(frame, 'instance', instanceOf(context.anari, surface, [placed()]));
    const {positions, indices} = meshAt(blob(64, 0), -2);
    edit(surface.getParameter('geometry'), {
      'vertex.position': positions,
      'primitive.index': indices
    });
    frame.render();
    expect(await countStalePixels(frame)).toBe(0);
  });

  test('after the colour that hid a masked instance is unset', async () => {
    const frame = sunlit([floor()]);
    const surface = surfaceOf(context.anari, cube(), {alphaMode: 'mask'});
    const instance = instanceOf(context.anari, surface, [
      placed({at: [1, 1.5, 0], scale: [0.6, 0.6, 0.6]})
    ]);
    edit(instance, {color: [1, 1, 1, 0]});
    await add(frame, 'instance', instance);
    await add(frame, 'light', context.anari.newLight('ambient', {radiance: 0}));
    instance.unsetParameter('color').commitParameters();
    expect(await countStalePixels(frame)).toBe(0);
  });

  test('after an overflow whose counters the next frame replaced', async () => {
    const caster = {mesh: blob(40, 0.3), transforms: [placed({at: [1, 1.5, 0]})]};
    const frame = sunlit([floor(), caster], {maxVisibleClusters: 60});
    await frame.settle();
    edit(frame.state.world.getParameter('light')[0], {direction: [1, -1.5, 0.4]});
    frame.render();
    change(frame, 'camera', {position: [1, 5, 5.001]});
    frame.render();
    expect(await countStalePixels(frame)).toBe(0);
  });
});

describe('cached shadow pages', () => {
  const context = useDevice({portable: true});

  async function settled(objects = shapes(), options = {}) {
    const frame = shadowedFrame(context.anari, objects, LIGHTS, {...OPTIONS, ...options});
    await frame.settle();
    return frame;
  }

  async function pagesOf(frame) {
    const {redrawnShadowPageCount: redrawn, residentShadowPageCount: resident} =
      await frame.readStatistics();
    return {redrawn, resident};
  }

  /** Renders once, and expects what a frame with nothing cached shows on its first render. */
  async function expectAsUncached(frame) {
    const cached = await renderChannel(frame, 'radiance');
    const pages = await pagesOf(frame);
    const {world, camera, renderer} = frame.state;
    const fresh = context.anari.newFrame({world, camera, renderer, size: frame.size});
    const uncached = await renderChannel(fresh, 'radiance');
    fresh.destroy();
    expect(
      countWhere(cached, (value, at) => Math.abs(value - uncached[at]) > 0.02)
    ).toBeLessThanOrEqual(6);
    return {...pages, radiance: cached};
  }

  /** As `expectAsUncached`, for a change that shows and that spares some pages. */
  async function expectLocalRedraw(frame, edit) {
    const before = (await frame.map('radiance')).data;
    await edit();
    const {redrawn, resident, radiance} = await expectAsUncached(frame);
    expect(
      countWhere(radiance, (value, at) => Math.abs(value - before[at]) > 0.05)
    ).toBeGreaterThan(30);
    expect(redrawn).toBeGreaterThan(0);
    expect(redrawn).toBeLessThan(0.7 * resident);
  }

  const edit = (object, parameters) => object.setParameters(parameters).commitParameters();
  const instancesOf = frame => frame.state.world.getParameter('instance');
  const surfaceIn = instance => instance.getParameter('group').getParameter('surface')[0];

  test('are not redrawn at rest, under jitter, or for a new colour', async () => {
    const frame = await settled(shapes(), {temporalAntialiasing: true});
    const {resident} = await pagesOf(frame);
    expect(resident).toBeGreaterThan(20);
    for (let count = 0; count < 4; count++) {
      frame.render();
      expect(await pagesOf(frame)).toEqual({redrawn: 0, resident});
    }

    const plain = await settled();
    edit(surfaceIn(instancesOf(plain)[1]).getParameter('material'), {color: [1, 0, 0]});
    edit(plain.state.world.getParameter('light')[0], {color: [0, 1, 1]});
    plain.render();
    expect((await pagesOf(plain)).redrawn).toBe(0);
  });

  test('mostly outlast a move of the camera, and are found again on its return', async () => {
    const frame = await settled();
    await expectLocalRedraw(frame, () =>
      change(frame, 'camera', lookingAt([2.5, 4, 4], [1, 0, 0]))
    );
    change(frame, 'camera', CAMERA);
    expect((await expectAsUncached(frame)).redrawn).toBe(0);
  });

  test('follow what moves, hides, comes, goes and deforms', async () => {
    const {anari} = context;
    const frame = await settled();
    const instances = instancesOf(frame);
    const {world} = frame.state;
    const small = at => placed({at, scale: [0.4, 0.4, 0.4]});
    await expectLocalRedraw(frame, () => edit(instances[1], {transform: small([2, 1, 1])}));
    await expectLocalRedraw(frame, () => edit(instances[1], {visible: false}));
    await expectLocalRedraw(frame, () => edit(world, {instance: instances.toSpliced(2, 1)}));

    const {positions, indices} = cube();
    const surface = surfaceOf(anari, {positions, indices});
    edit(world, {instance: [instances[0], instanceOf(anari, surface, [small([2, 1, 0])])]});
    await frame.settle();
    await expectAsUncached(frame);
    await expectLocalRedraw(frame, () =>
      edit(surface.getParameter('geometry'), {
        'vertex.position': positions.map(value => value * 1.8)
      })
    );
  });

  test('of a light that stays are kept when another moves', async () => {
    const frame = await settled();
    const [sun] = frame.state.world.getParameter('light');
    await expectLocalRedraw(frame, () => edit(sun, {direction: [1, -1, 0]}));
  });

  test('are dropped with the world that they showed', async () => {
    const frame = await settled();
    const other = await settled([floor(), shapes()[2]]);
    edit(frame, {world: other.state.world});
    await expectAsUncached(frame);
  });

  test('take no memory while shadows are off', async () => {
    const frame = await settled();
    expect((await frame.readStatistics()).shadowBytes).toBeGreaterThan(0);
    change(frame, 'renderer', {shadows: false});
    frame.render();
    expect(await frame.readStatistics()).toMatchObject({
      shadowBytes: 0,
      residentShadowPageCount: 0
    });
    change(frame, 'renderer', {shadows: true});
    await expectAsUncached(frame);
  });

  test('settle on the streamed detail of a caster that the camera does not see', async () => {
    const {anari} = context;
    const mesh = blob(40, 0.3);
    const whole = surfaceOf(anari, mesh);
    // Pages are placed from the world's bounds, and other bounds round a vertex differently.
    const source = {
      ...streamedFrom(await buildClusters(mesh)),
      bounds: whole.state.geometry.bounds
    };
    const pictures = [];
    for (const surface of [whole, streamedSurface(anari, source)]) {
      const frame = shadowedFrame(anari, [floor()], [LIGHTS[0]], OPTIONS);
      const caster = instanceOf(anari, surface, [placed({at: [20, 30, 8], scale: [2, 2, 2]})]);
      edit(frame.state.world, {instance: [...instancesOf(frame), caster]});
      await frame.settle();
      pictures.push((await frame.map('radiance')).data);
    }
    expect(countWhere(pictures[0], value => value === 0)).toBeGreaterThan(3000);
    expect(countWhere(pictures[1], (value, at) => Math.abs(value - pictures[0][at]) > 0.02)).toBe(
      0
    );
  });
});
