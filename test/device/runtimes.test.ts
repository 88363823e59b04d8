import {float, lazyRuntime} from 'lumanari/runtime';
import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {instanceOf, lookingAt, surfaceOf} from '../support/scenes.ts';
import {cube, placed} from '../support/shapes.ts';

const context = useDevice({portable: true});

/** A factory of runtimes that draw nothing and note what they are asked. */
function recordingFactory(log, render = () => log.push('render')) {
  return () => {
    log.push('create');
    return {
      render(frame) {
        render(frame);
        return {...frame.committedWorld.counts, drawCount: 0};
      },
      destroyFrame: () => log.push('destroyFrame'),
      destroy: () => log.push('destroy')
    };
  };
}

function frameWith(subtype, world = context.anari.newWorld(), parameters = {}) {
  const {anari} = context;
  const camera = anari.newCamera('perspective', lookingAt([0, 0, 4]));
  return anari.newFrame({
    world,
    camera,
    renderer: anari.newRenderer(subtype, parameters),
    size: [3, 3]
  });
}

describe('a runtime', () => {
  test('is made on first use, once a factory, and destroyed with its last subtype', () => {
    const {anari} = context;
    const log = [];
    const factory = recordingFactory(log);
    anari.registerRenderer('a', factory).registerRenderer('b', factory);
    const frames = [frameWith('a'), frameWith('b')];
    expect(log).toEqual([]);
    for (const frame of frames) frame.render();
    frames[0].destroy();
    anari.registerRenderer('a', recordingFactory([]));
    expect(log.splice(0)).toEqual(['create', 'render', 'render', 'destroyFrame']);
    anari.registerRenderer('b', recordingFactory([]));
    frames[1].render();
    expect(log).toEqual(['destroy']);
  });

  test('may be registered after its renderer is made, with parameters of its own', async () => {
    const {anari} = context;
    const frame = frameWith('late', undefined, {steps: 5});
    expect(() => frame.render()).toThrow(/Unknown renderer subtype "late"/);
    const seen = [];
    const parameters = {
      steps: float({description: '', maximum: 9}),
      gain: float({description: '', default: 2})
    };
    anari.registerRenderer(
      'late',
      recordingFactory([], ({state}) => seen.push(state.renderer.state)),
      {parameters}
    );
    frame.render();
    expect(seen).toMatchObject([{steps: 5, gain: 2, exposure: 1}]);
    expect(() => anari.newRenderer('late', {steps: 10})).toThrow(/at most 9/);
    expect(await frame.pick(0, 0)).toBeNull();
    await expect(frame.map('color')).rejects.toThrow(/no channels/);
  });

  test('that lacks a method is refused, and the device can still be destroyed', () => {
    const {anari} = context;
    anari.registerRenderer('partial', () => ({render() {}}));
    expect(() => frameWith('partial').render()).toThrow(
      /must have the methods destroyFrame, destroy/
    );
    anari.destroy();
  });

  test('whose factory throws passes the error on, is tried again, and harms no other', async () => {
    const {anari} = context;
    const log = [];
    let isBroken = true;
    anari.registerRenderer('flaky', () => {
      if (isBroken) throw new Error('No memory.');
      return recordingFactory(log)();
    });
    const frame = frameWith('flaky');
    expect(() => frame.render()).toThrow('No memory.');
    await expect(frame.settle()).rejects.toThrow('No memory.');
    anari.registerRenderer('sound', recordingFactory([]));
    expect(frameWith('sound').render().drawCount).toBe(0);
    isBroken = false;
    frame.render();
    expect(log).toEqual(['create', 'render']);
  });

  test('is destroyed once with its device, after its frames', () => {
    const {anari} = context;
    const log = [];
    anari.registerRenderer('used', recordingFactory(log));
    anari.registerRenderer('unused', recordingFactory(log));
    const frame = frameWith('used');
    frame.render();
    anari.destroy();
    anari.destroy();
    expect(log).toEqual(['create', 'render', 'destroyFrame', 'destroy']);
    expect(() => frame.render()).toThrow(/destroyed/);
  });

  test('can be swapped on a frame at any time', async () => {
    const {anari} = context;
    const log = [];
    anari.registerRenderer('other', recordingFactory(log));
    const frame = frameWith('nanite', anari.newWorld({surface: surfaceOf(anari, cube())}));
    const nanite = frame.getParameter('renderer');
    frame.render();
    expect(
      frame.setParameter('renderer', anari.newRenderer('other')).commitParameters().render()
        .triangleCount
    ).toBe(12);
    frame.setParameter('renderer', nanite).commitParameters();
    expect((await frame.map('depth')).data[4]).toBeCloseTo(3);
    expect(log).toEqual(['create', 'render', 'destroyFrame']);
  });
});

describe('a runtime whose code is fetched', () => {
  function lazyFrame() {
    const log = [];
    const download = {};
    const code = new Promise((resolve, reject) => Object.assign(download, {resolve, reject}));
    const hooks = {
      settle: async () => log.push('settle'),
      map: async () => ({data: [...log]})
    };
    context.anari.registerRenderer(
      'lazy',
      lazyRuntime(() => code.then(() => () => ({...recordingFactory(log)(), ...hooks})))
    );
    const world = context.anari.newWorld({surface: surfaceOf(context.anari, cube())});
    return {frame: frameWith('lazy', world), log, download};
  }

  test('draws a frame that was rendered too soon, before it is read', async () => {
    const {frame, download} = lazyFrame();
    expect(frame.render()).toMatchObject({triangleCount: 12, refinementProgress: 0});
    const mapped = frame.map('color');
    download.resolve();
    expect((await mapped).data).toEqual(['create', 'render']);
  });

  test('is waited for by settle', async () => {
    const {frame, log, download} = lazyFrame();
    const settled = frame.settle();
    download.resolve();
    await settled;
    expect(log).toEqual(['create', 'settle', 'render']);
  });

  test.each([
    ['its frame', ({frame}) => frame.destroy(), ['create']],
    ['its device', () => context.anari.destroy(), []]
  ])('draws nothing if %s is destroyed meanwhile', async (_, destroy, expected) => {
    const lazy = lazyFrame();
    lazy.frame.render();
    const settled = lazy.frame.settle();
    destroy(lazy);
    lazy.download.resolve();
    await expect(settled).rejects.toThrow(/destroyed/);
    expect(lazy.log).toEqual(expected);
  });

  test('reports a failed download', async () => {
    const {frame, download} = lazyFrame();
    frame.render();
    download.reject(new Error('Offline'));
    await expect(frame.settle()).rejects.toThrow(/could not be loaded.*Offline/);
    expect(() => frame.render()).toThrow(/Offline/);
    expect(context.statuses).toMatchObject([{severity: 'error'}]);
  });
});

describe('a change set', () => {
  function watchedScene() {
    const {anari} = context;
    const [first, second] = [surfaceOf(anari, cube()), surfaceOf(anari, cube())];
    const transforms = [0, 1, 2, 3].map(x => placed({at: [x, 0, 0]}));
    const group = anari.newGroup({surface: [first, second]});
    const instance = anari.newInstance({group, transform: transforms.flat()});
    const light = anari.newLight('point');
    const world = anari.newWorld({instance: [instance], light: [light]});
    const frame = frameWith('nanite', world);
    let {version} = frame.committedWorld;
    const takeChanges = () => {
      const {committedWorld} = frame;
      const changes = committedWorld.changesSince(version);
      version = committedWorld.version;
      const kinds = ['topology', 'transforms', 'materials', 'lights'].filter(kind => changes[kind]);
      return [kinds.join(), changes.dirtyPlacements.map(({first, count}) => [first, count])];
    };
    return {frame, first, second, transforms, instance, light, world, takeChanges};
  }

  test('has the category and the placements of each commit', () => {
    const {anari} = context;
    const {first, second, transforms, instance, light, world, takeChanges} = watchedScene();
    const changesAfter = (object, parameters) => {
      object.setParameters(parameters).commitParameters();
      return takeChanges();
    };
    expect(changesAfter(anari.newLight('point'), {intensity: 2})).toEqual(['', []]);
    expect(changesAfter(light, {intensity: 2})).toEqual(['lights', []]);
    expect(changesAfter(first.getParameter('material'), {color: [1, 0, 0]})).toEqual([
      'materials',
      []
    ]);
    expect(changesAfter(second, {material: anari.newMaterial('matte')})).toEqual(['materials', []]);
    const moved = transforms.with(1, placed({at: [0, 5, 0]})).flat();
    expect(changesAfter(instance, {transform: moved})).toEqual([
      'transforms',
      [
        [1, 1],
        [5, 1]
      ]
    ]);
    expect(changesAfter(second, {geometry: anari.newGeometry('quad')})).toEqual([
      'topology',
      [[4, 4]]
    ]);
    expect(
      changesAfter(world, {instance: [instance, instanceOf(anari, first, [placed()])]})
    ).toEqual(['topology,materials', [[8, 1]]]);
    expect(changesAfter(world, {light: []})).toEqual(['lights', []]);
  });

  test('of a surface that is restyled or hidden is that surface alone', async () => {
    const {anari} = context;
    const geometry = anari.newGeometry('quad');
    const surfaces = Array.from({length: 200}, () =>
      anari.newSurface({geometry, material: anari.newMaterial('matte')})
    );
    const frame = frameWith('nanite', anari.newWorld({surface: surfaces}));
    await frame.settle();
    const {layout} = frame.committedWorld;
    const edits = [
      {material: surfaces[9].getParameter('material')},
      {material: anari.newMaterial('matte')},
      {id: 7},
      {visible: false},
      {visible: true}
    ];
    for (const edit of edits) {
      surfaces[2].setParameters(edit).commitParameters();
      const {sceneUploadBytes, surfaceCount} = frame.render();
      expect(sceneUploadBytes).toBeGreaterThan(0);
      expect(sceneUploadBytes).toBeLessThan(200);
      expect(surfaceCount).toBe(edit.visible === false ? 199 : 200);
    }
    expect(frame.committedWorld.layout).toBe(layout);
  });

  test('covers all the versions that a consumer missed', () => {
    const {frame, instance, light, takeChanges} = watchedScene();
    const commit = (object, parameters) =>
      object.setParameters(parameters).commitParameters() && frame.committedWorld;
    commit(instance, {visible: [true, true, true, false]});
    commit(light, {intensity: 3});
    commit(instance, {visible: [false, true, true, false]});
    expect(takeChanges()).toEqual([
      'transforms,lights',
      [
        [0, 1],
        [3, 2],
        [7, 1]
      ]
    ]);
    for (let intensity = 0; intensity < 100; intensity++) commit(light, {intensity});
    expect(takeChanges()).toEqual(['topology,transforms,materials,lights', [[0, 8]]]);
  });
});
