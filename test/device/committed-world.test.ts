import {setImmediate} from 'node:timers/promises';
import {setFlagsFromString} from 'node:v8';
import {runInNewContext} from 'node:vm';
import {expect, test} from 'vitest';
import type {CommittedWorld} from '../../src/device/committed-world.ts';
import {boundsOfRange} from '../../src/device/world-bounds.ts';
import {WorldCache} from '../../src/device/world-cache.ts';
import {useDevice} from '../support/gpu.ts';
import {placed, seededRandom} from '../support/shapes.ts';

const context = useDevice({portable: true});

/** Follows a world as a frame would, but with nothing on the GPU. */
function follow(world) {
  const cache = new WorldCache();
  const committed = cache.acquire(world, world);
  const commit = (...objects) => {
    for (const object of objects) cache.noteCommit(object.commitParameters());
    cache.acquire(world, world);
  };
  return {committed, commit, close: () => cache.release(world)};
}

/** Each visible placement, in world order. */
function shownIn({layout}: CommittedWorld) {
  return layout.ranges.flatMap(({surface: slot, owner}) => {
    const {surface, isVisible, objectId, material} = layout.surfaces[slot];
    const {count, transforms} = owner.placements;
    return Array.from({length: isVisible ? count : 0}, (_, at) => ({
      key: [owner.instance?.id, surface.id, transforms[16 * at + 12]].join(),
      look: [owner.firstId + at, objectId, layout.materials[material].id].join()
    }));
  });
}

/** What the GPU holds for each placement number. */
function rowsOf({layout}: CommittedWorld) {
  return layout.ranges.flatMap(({surface, count, owner: {firstId, placements}}) =>
    Array.from({length: count}, (_, at) =>
      [
        surface,
        layout.surfaces[surface].isVisible,
        firstId,
        placements.transforms[16 * at + 12]
      ].join()
    )
  );
}

test('a world that is edited is laid out as a new one is, and tells what has changed', () => {
  const {anari} = context;
  const random = seededRandom(11);
  const several = (length, make) => Array.from({length}, make);
  const below = end => Math.floor(random() * end);
  const oneOf = list => list[below(list.length)];
  const someOf = list => list.filter(() => random() < 0.5);
  const transform = count => several(count, () => placed({at: [20 * random(), 0, 0]})).flat();
  const geometries = several(3, () => anari.newGeometry('quad', {width: 1 + random()}));
  const materials = several(4, () => anari.newMaterial('matte'));
  const lights = several(2, () => anari.newLight('point'));
  const surfaces = several(8, () =>
    anari.newSurface({geometry: oneOf(geometries), material: oneOf(materials)})
  );
  const groups = several(6, () => anari.newGroup({surface: [oneOf(surfaces)]}));
  const instances = several(10, () =>
    anari.newInstance({group: oneOf(groups), transform: transform(1)})
  );
  const world = anari.newWorld({instance: instances});
  const listed = () => world.state.instance;
  const edits = [
    () => world.setParameter('instance', [...listed(), oneOf(instances)]),
    () => world.setParameter('instance', listed().toSpliced(below(listed().length), 1)),
    () => world.setParameters({surface: someOf(surfaces), light: someOf(lights)}),
    () => oneOf(groups).setParameters({surface: someOf(surfaces), light: someOf(lights)}),
    () =>
      oneOf(instances).setParameter(
        'group',
        several(below(3), () => oneOf(groups))
      ),
    () => oneOf(instances).setParameter('transform', transform(oneOf([0, 1, 1, 1, 2]))),
    () => oneOf(instances).setParameter('transform', transform(1)),
    () => oneOf(surfaces).setParameter('visible', random() < 0.6),
    () => oneOf(surfaces).setParameter('material', oneOf(materials)),
    () => oneOf(surfaces).setParameter('geometry', oneOf(geometries))
  ];

  const {committed, commit} = follow(world);
  const watch = committed.watch();
  /** Close the other worlds that hold the same instances. */
  const others = [];
  for (let round = 0; round < 600; round++) {
    const before = {version: committed.version, rows: rowsOf(committed), shown: shownIn(committed)};
    for (let update = oneOf([1, 1, 3]); update > 0; update--) {
      commit(...several(oneOf([1, 2]), () => oneOf(edits)()));
    }
    const {committed: fresh, close} = follow(world);
    if (others.push(close) > 2) others.splice(below(others.length), 1)[0]();
    const shown = shownIn(committed);
    expect(shown).toEqual(shownIn(fresh));
    expect([committed.counts, committed.lights]).toEqual([fresh.counts, fresh.lights]);

    const {layout, bounds} = committed;
    expect(layout.rangeStarts).toEqual(layout.ranges.map(({first}) => first));
    expect(bounds.min[0] <= fresh.bounds.min[0] && bounds.max[0] >= fresh.bounds.max[0]).toBe(true);
    for (const [slot, {ranges, placementCount}] of layout.surfaces.entries()) {
      const own = layout.ranges.filter(({surface}) => surface === slot);
      expect(ranges.length === own.length && ranges.every((range, at) => range === own[at])).toBe(
        true
      );
      expect(placementCount).toBe(own.reduce((sum, {count}) => sum + count, 0));
    }
    for (const range of layout.ranges) {
      if (range.count === 0 || !layout.surfaces[range.surface].isVisible) continue;
      const {min, max} = boundsOfRange(layout, range);
      const x = range.owner.placements.transforms[12];
      expect(min[0] < x && x < max[0]).toBe(true);
    }

    const {dirtyPlacements} = committed.changesSince(before.version);
    const isDirty = at =>
      dirtyPlacements.some(({first, count}) => first <= at && at < first + count);
    expect(rowsOf(committed).filter((row, at) => row !== before.rows[at] && !isDirty(at))).toEqual(
      []
    );

    const boxes = watch.takeBoxes(Number.MAX_SAFE_INTEGER);
    const [were, are] = [before.shown, shown].map(list => list.map(({key}) => key));
    const unboxed = [...were, ...are]
      .filter(key => were.includes(key) !== are.includes(key))
      .map(key => Number(key.split(',')[2]))
      .filter(x => !boxes.some(({min, max}) => min[0] < x && x < max[0]));
    expect(unboxed).toEqual([]);
  }
});

test('a crowd that is committed again and again with no frame keeps no old transforms', async () => {
  const {anari} = context;
  const transform = new Float64Array(Array(2000).fill(placed()).flat());
  const instance = anari.newInstance({group: anari.newGroup({}), transform});
  const world = anari.newWorld({instance: [instance]});
  const cache = new WorldCache();
  cache.acquire(world, world);
  const states = Array.from({length: 4}, () => {
    cache.noteCommit(instance.commitParameters());
    return new WeakRef(instance.state);
  });
  await setImmediate();
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  expect(states.filter(state => state.deref()).length).toBe(1);
  expect(cache.acquire(world, world).layout.instances[0].placements).toBe(instance.state);
});

test('a sampler dirties the materials that use it now, and no others', () => {
  const {anari} = context;
  const [first, second] = [0, 1].map(() => anari.newSampler('transform', {}));
  const materials = [first, first, second].map(color => anari.newMaterial('matte', {color}));
  const geometry = anari.newGeometry('quad');
  const surface = materials.map(material => anari.newSurface({geometry, material}));
  const world = anari.newWorld({surface});
  const {committed, commit} = follow(world);
  const dirtiedBy = sampler => {
    const {version} = committed;
    commit(sampler);
    return committed.changesSince(version).dirtyMaterials;
  };
  expect(dirtiedBy(first)).toEqual([{first: 0, count: 2}]);
  commit(materials[1].setParameter('color', second));
  expect(dirtiedBy(second)).toEqual([{first: 1, count: 2}]);

  commit(world.setParameter('surface', surface.slice(1)));
  const {version} = committed;
  commit(first, materials[0]);
  expect(committed.version).toBe(version);
});

test('a crowd keeps its entries when it grows, and its box shrinks when it draws together', () => {
  const {anari} = context;
  const surface = anari.newSurface({
    geometry: anari.newGeometry('quad'),
    material: anari.newMaterial('matte')
  });
  const group = anari.newGroup({surface: [surface]});
  const at = x => placed({at: [x, 0, 0]});
  const crowd = Array.from({length: 5000}, (_, x) => anari.newInstance({group, transform: at(x)}));
  const world = anari.newWorld({instance: crowd});
  const {committed, commit} = follow(world);
  const {version, layout} = committed;

  commit(world.setParameter('instance', [...crowd, anari.newInstance({group})]));
  expect(committed.layout.ranges[4999]).toBe(layout.ranges[4999]);
  expect(committed.changesSince(version).dirtyPlacements).toEqual([{first: 5000, count: 1}]);

  commit(...crowd.map((instance, x) => instance.setParameter('transform', at(x / 100))));
  expect(committed.bounds.max[0]).toBeLessThan(51);
});
