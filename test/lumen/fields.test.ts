import {Matrix4, vec3} from '@math.gl/core';
import {buildClusters} from 'lumanari/clusters';
import {describe, expect, test} from 'vitest';
import {streamedFrom, streamedSurface} from '../nanite/streamed-meshes.ts';
import {useDevice} from '../support/gpu.ts';
import {
  change,
  countWhere,
  instanceOf,
  lookingAt,
  pixelOf,
  surfaceOf,
  worldOf
} from '../support/scenes.ts';
import {blob, cube, knot, placed, scattered, seededRandom} from '../support/shapes.ts';
import {probeOf} from './field-probe.ts';
import {between, colouredRoom, IN_ROOM, lumenFrame, wallsAround} from './stage.ts';
import {bouncesOf, expectHits, pointIn, raysFrom, trueHits} from './true-rays.ts';

const context = useDevice({portable: true});

const around = (reach, [x, y, z] = [0, 0, 0]) => [
  [x - reach, y - reach, z - reach],
  [x + reach, y + reach, z + reach]
];
const TILTED = placed({at: [0.1, 0.2, -0.3], turn: [0.4, 0.7, 0.2]});
const under = (outer, inner) => [...new Matrix4(outer).multiplyRight(inner)];
const missesOf = hits => countWhere(hits, ({isMiss}) => isMiss);
/** Twice what medium quality allows a mesh field within a focus of radius 4: once for its cut, once for its contours. */
const FINE = 2 * (4 / 512);

/** A square from -1 to 1 in x and z. */
function sheet(side, heightAt = (_x, _z) => 0) {
  const [positions, indices] = [[], []];
  for (let vertex = 0; vertex < (side + 1) ** 2; vertex++) {
    const [column, row] = [vertex % (side + 1), Math.floor(vertex / (side + 1))];
    const [x, z] = [(2 * column) / side - 1, (2 * row) / side - 1];
    positions.push(x, heightAt(x, z), z);
    const next = vertex + side + 1;
    if (column < side && row < side)
      indices.push(vertex, next, vertex + 1, vertex + 1, next, next + 1);
  }
  return {positions: Float32Array.from(positions), indices: Uint32Array.from(indices)};
}

const waves = (x, z) => 0.2 * Math.sin(4 * x) * Math.cos(3 * z);

async function expectAsTriangles(probe, objects, rays, limits = {}) {
  const found = await probe.trace(rays, 'meshField');
  expectHits(rays, found, trueHits(objects, rays), {tolerance: FINE, ...limits});
}

async function draw({frame}) {
  frame.render();
  await frame.readStatistics();
}

describe('a mesh field is met where its triangles are', () => {
  const rays = raysFrom(around(2), 1000, around(0.9));

  test.each([
    ['a box, from within and without', cube(), TILTED, 0],
    ['an open sheet with no thickness, from both sides', sheet(1), TILTED, 0],
    ['a wavy sheet', sheet(24, waves), TILTED, 0],
    ['a mirrored and stretched knot', knot(80, 10), placed({scale: [-1, 1.5, 0.7]}), 0],
    ['a box that is scaled flat', cube(), under(TILTED, placed({scale: [1, 0, 1]})), 0],
    // Its cut may lie within its outline.
    ['a ball of many clusters', blob(30), TILTED, 0.01]
  ])('%s', async (_name, mesh, transform, late) => {
    const objects = [{mesh, transforms: [transform]}];
    const probe = await probeOf(context.anari, worldOf(context.anari, objects));
    await expectAsTriangles(probe, objects, rays, {late});
  });

  test('streamed clusters, of which no view asks for a page', async () => {
    const {anari} = context;
    const mesh = blob(30);
    const surface = streamedSurface(anari, streamedFrom(await buildClusters(mesh)));
    const world = anari.newWorld({instance: [instanceOf(anari, surface, [TILTED])]});
    const objects = [{mesh, transforms: [TILTED]}];
    await expectAsTriangles(await probeOf(anari, world), objects, rays, {late: 0.01});
  });

  test('spheres', async () => {
    const {anari} = context;
    const spheres = [
      {center: [-0.5, 0, 0], radius: 0.8},
      {center: [0.7, 0.3, 0.2], radius: 0.3}
    ];
    const geometry = anari.newGeometry('sphere', {
      'vertex.position': spheres.flatMap(({center}) => center),
      'vertex.radius': spheres.map(({radius}) => radius)
    });
    const surface = [anari.newSurface({geometry, material: anari.newMaterial('matte')})];
    const truth = rays.map(({origin, direction}) => {
      const hits = spheres.flatMap(({center, radius}) => {
        const offset = vec3.subtract([], origin, center);
        const nearest = -vec3.dot(offset, direction);
        const half = Math.sqrt(nearest ** 2 - vec3.dot(offset, offset) + radius ** 2);
        return [nearest - half, nearest + half].map(distance => ({
          distance,
          normal: vec3.normalize([], vec3.scaleAndAdd([], offset, direction, distance))
        }));
      });
      const ahead = hits.filter(({distance}) => distance > 0);
      return ahead.sort((a, b) => a.distance - b.distance)[0] ?? {distance: Infinity};
    });
    const probe = await probeOf(anari, anari.newWorld({surface}));
    expectHits(rays, await probe.trace(rays, 'meshField'), truth, {tolerance: FINE, late: 0.01});
  });

  test('a building in one mesh, with the 2 cm slits in its 1 cm walls', async () => {
    const slabs = [];
    for (let at = -12; at <= 12; at += 3) {
      slabs.push(
        between([at, 0, -12], [at + 0.01, 1, 12]),
        between([at, 1.02, -12], [at + 0.01, 3, 12])
      );
      slabs.push(between([-12, 0, at], [12, 3, at + 0.01]));
    }
    slabs.push(between([-12, -0.1, -12], [12, 0, 12]), between([-12, 3, -12], [12, 3.1, 12]));
    const objects = [
      {mesh: scattered(cube(), slabs.length, at => slabs[at]), transforms: [placed()]}
    ];
    const center = [4.5, 1.5, -7.5];
    const probe = await probeOf(context.anari, worldOf(context.anari, objects), {
      center,
      radius: 2
    });
    await expectAsTriangles(probe, objects, raysFrom(around(1.4, center), 500));
    const [alongSlit] = await probe.trace([
      {origin: center.with(1, 1.01), direction: [1, 0, 0], reach: 5, kind: 'shadow'}
    ]);
    expect(alongSlit.isMiss).toBe(true);
  });

  test.each([
    ['in millimetres', 1000, [0, 0, 0]],
    ['in thousands of kilometres', 1e-6, [0, 0, 0]],
    ['on the Earth', 1, [4e6, 3e6, -3.9e6]]
  ])('%s', async (_name, unit, center) => {
    const moved = placed({at: center, scale: [unit, unit, unit]});
    const objects = [{mesh: knot(80, 10), transforms: [under(moved, TILTED)]}];
    const probe = await probeOf(context.anari, worldOf(context.anari, objects), {
      center,
      radius: 4 * unit
    });
    const own = raysFrom(around(2 * unit, center), 500, around(0.9 * unit, center));
    await expectAsTriangles(probe, objects, own, {tolerance: FINE * unit});
    expectHits(own, await probe.trace(own, 'globalField'), trueHits(objects, own), {
      tolerance: 0.2 * unit,
      early: 0.25
    });
  });
});

describe('a ray', () => {
  const objects = [
    {mesh: sheet(1), transforms: [placed({at: [0, -1.2, 0], scale: [50, 1, 50]})]},
    {mesh: blob(12), transforms: [TILTED]},
    {mesh: cube(), transforms: [between([12, -1.2, -9], [12.05, 9, 9])]}
  ];

  test('goes through mesh fields and then the global field, and names what it meets', async () => {
    const probe = await probeOf(context.anari, worldOf(context.anari, objects));
    const rays = Array.from({length: 100}, (_, at) => ({
      origin: [11.9 - at / 10, 3, 0.3],
      direction: [1, 0, 0]
    }));
    const found = await probe.trace(rays);
    for (const [at, hit] of found.entries()) {
      expect(hit.distance).toBeCloseTo(0.1 + at / 10, 2);
      expect(hit.normal[0]).toBeCloseTo(-1);
      expect(hit.placement).toBe(2);
    }
    const stages = found.map(({stage}) => stage);
    expect([stages[0], stages[99]]).toEqual(['meshField', 'globalField']);
  });

  test('leaves a surface without meeting it', async () => {
    const probe = await probeOf(context.anari, worldOf(context.anari, objects));
    const seen = raysFrom(around(0.5, [2, 1, 2]), 1000, around(1.2));
    const rays = bouncesOf(seen, trueHits(objects, seen));
    const truth = trueHits(objects, rays);
    const shadows = await probe.trace(rays.map(ray => ({...ray, kind: 'shadow'})));
    expect(countWhere(shadows, ({isMiss}, at) => isMiss !== truth[at].placement < 0)).toBeLessThan(
      0.02 * rays.length
    );
    expectHits(rays, await probe.trace(rays), truth, {tolerance: 0.1, early: 0.05, late: 0.005});
  });

  test('reaches a light that lies on a wall, and none behind it', async () => {
    const probe = await probeOf(context.anari, worldOf(context.anari, objects));
    const rays = [12, 12.02].map(reach => ({
      origin: [0, 3, 0],
      direction: [1, 0, 0],
      reach,
      kind: 'shadow'
    }));
    expect((await probe.trace(rays)).map(({isMiss}) => isMiss)).toEqual([true, false]);
  });

  test('passes masked foliage as often as it has holes', async () => {
    const {anari} = context;
    const {positions, indices} = sheet(32);
    const geometry = anari.newGeometry('triangle', {
      'vertex.position': positions,
      'primitive.index': indices,
      'primitive.color': Array.from({length: indices.length / 3}, (_, at) => [
        1,
        1,
        1,
        at % 4 ? 0 : 1
      ]).flat()
    });
    const material = anari.newMaterial('matte', {alphaMode: 'mask'});
    const layers = [1, 9].map(height => placed({at: [0, height, 0], scale: [20, 1, 20]}));
    const world = anari.newWorld({
      instance: [instanceOf(anari, anari.newSurface({geometry, material}), layers)]
    });
    const probe = await probeOf(anari, world);
    const rays = raysFrom(around(0.5), 2000, around(1, [0, 5, 0]));
    expect(missesOf(await probe.trace(rays)) / rays.length).toBeCloseTo(0.75 ** 2, 1);
    for (const {tint} of await probe.trace(
      rays.slice(0, 50).map(ray => ({...ray, kind: 'shadow'}))
    )) {
      expect(tint[0]).toBeCloseTo(0.75 ** 2, 1);
    }
  });

  test('meets nothing in an empty world', async () => {
    const probe = await probeOf(context.anari, context.anari.newWorld());
    expect(missesOf(await probe.trace(raysFrom(around(1), 10)))).toBe(10);
  });
});

describe('no ray leaves a sealed room, at any level of the clipmaps', () => {
  const walls = wallsAround(...around(1));
  const sides = [
    [0, 0, 0],
    [Math.PI / 2, 0, 0],
    [0, 0, Math.PI / 2]
  ].flatMap(turn => [-1, 1].map(height => under(placed({turn}), placed({at: [0, height, 0]}))));

  test.each([
    ['of six boxes', cube(), walls],
    ['of six sheets that only touch', sheet(1), sides],
    ['in one mesh', cube(), [placed()]]
  ])('%s', async (_name, mesh, parts) => {
    const poses = [0, 3, 9, 30, 100, 300].flatMap(distance => [
      placed({at: [distance, 0, 0]}),
      placed({at: [-3 - distance, 0.3 * distance, 0.2 * distance], turn: [0.4, 0.7, distance]})
    ]);
    const objects = [
      {mesh, transforms: poses.flatMap(pose => parts.map(part => under(pose, part)))}
    ];
    const probe = await probeOf(context.anari, worldOf(context.anari, objects), {
      radius: 2,
      quality: 'low'
    });

    const atCorners = [-1, 1].flatMap(end =>
      raysFrom(around(0.99), 100, around(0.02, [end, end, end]))
    );
    const inAir = [...raysFrom(around(0.999), 100), ...atCorners];
    const inRoom = [
      ...inAir,
      ...bouncesOf(inAir, trueHits([{mesh: cube(), transforms: [placed()]}], inAir))
    ];
    const leaks = [];
    for (const pose of poses.map(each => new Matrix4(each))) {
      const rays = inRoom.map(({origin, direction, normal = [0, 0, 0]}) => ({
        origin: pose.transformAsPoint(origin),
        direction: pose.transformAsVector(direction),
        normal: pose.transformAsVector(normal),
        reach: 4
      }));
      const hits = [
        ...(await probe.trace(rays)),
        ...(await probe.trace(rays, 'globalField')),
        ...(await probe.trace(rays.map(ray => ({...ray, kind: 'shadow'}))))
      ];
      leaks.push(missesOf(hits));
    }
    expect(leaks).toEqual(poses.map(() => 0));
  });
});

describe('the global field', () => {
  const GROUND = {mesh: sheet(1), transforms: [placed({at: [0, -1, 0], scale: [40, 1, 40]})]};
  const TOWER = {mesh: cube(), transforms: [between([30, -1, 30], [32, 20, 32])]};
  const crate = at => placed({at, scale: [0.4, 0.4, 0.4]});

  test('keeps the place and the normal of a slanted wall that is thinner than its cells', async () => {
    const wall = under(TILTED, placed({scale: [6, 6, 0.02]}));
    const objects = [{mesh: cube(), transforms: [wall]}];
    const probe = await probeOf(context.anari, worldOf(context.anari, objects));
    const rays = raysFrom(around(5), 500, around(1));
    const [found, truth] = [await probe.trace(rays, 'globalField'), trueHits(objects, rays)];
    expectHits(rays, found, truth, {tolerance: 0.01});
    const isTurned = ({isMiss, normal}, at) =>
      !isMiss && Math.abs(vec3.dot(normal, truth[at].normal)) < 0.99;
    expect(countWhere(found, isTurned)).toBeLessThan(0.03 * rays.length);
  });

  test('is updated only where something has changed', async () => {
    const {anari} = context;
    const world = worldOf(anari, [GROUND, TOWER, {mesh: cube(), transforms: [crate([1, 0, 0])]}]);
    const probe = await probeOf(anari, world, {radius: 2});
    const madeAfter = async edit => {
      edit();
      await draw(probe);
      return probe.madeBrickCount;
    };
    const moving = world.getParameter('instance')[2];
    const all = await madeAfter(() => Object.assign(probe, {radius: 4}));
    expect(all).toBeGreaterThan(2000);
    expect(await madeAfter(() => {})).toBe(0);
    expect(await madeAfter(() => change(probe.frame, 'camera', {direction: [1, 0, 0]}))).toBe(0);
    const forCrate = await madeAfter(() =>
      moving.setParameter('transform', crate([1.2, 0, 0])).commitParameters()
    );
    expect(forCrate).toBeGreaterThan(0);
    expect(forCrate).toBeLessThan(0.02 * all);
    const forStep = await madeAfter(() => change(probe.frame, 'camera', {position: [1, 0, 0]}));
    expect(forStep).toBeGreaterThan(0);
    expect(forStep).toBeLessThan(0.1 * all);
  });

  test('follows the camera, and things that move, come, go and hide, within the frame', async () => {
    const {anari} = context;
    const random = seededRandom(3);
    const somewhere = () =>
      pointIn(
        [
          [-9, 0, -9],
          [9, 3, 9]
        ],
        random
      );
    const surface = surfaceOf(anari, cube());
    const newCrate = (at = somewhere()) => ({
      at,
      instance: instanceOf(anari, surface, [crate(at)])
    });
    const crates = Array.from({length: 8}, () => newCrate());
    const world = worldOf(anari, [GROUND]);
    const [ground] = world.getParameter('instance');
    const list = () =>
      world
        .setParameter('instance', [...crates.map(({instance}) => instance), ground])
        .commitParameters();
    list();
    const probe = await probeOf(anari, world, {quality: 'low'});
    const visited = [];
    for (let step = 0; step < 8; step++) {
      visited.push(...crates.map(({at}) => at));
      crates[2].at = somewhere();
      crates[2].instance.setParameter('transform', crate(crates[2].at)).commitParameters();
      if (step % 3 === 0) crates.splice(1, 1);
      if (step % 3 === 1) crates.unshift(newCrate());
      if (step % 3 < 2) list();
      if (step === 5) {
        crates[4].isHidden = true;
        crates[4].instance.setParameter('visible', false).commitParameters();
      }
      change(probe.frame, 'camera', {position: somewhere()});
      await draw(probe);

      const shown = crates.map(({at, isHidden}) => crate(isHidden ? [0, -1e6, 0] : at));
      const places = [...new Set([...visited, ...crates.map(({at}) => at)])];
      const rays = places.map(at => ({origin: at.with(1, 8), direction: [0, -1, 0]}));
      const truth = trueHits([{mesh: cube(), transforms: shown}, GROUND], rays);
      const found = await probe.trace(rays);
      expectHits(rays, found, truth, {tolerance: 0.01, early: 0});
      expect(found.map(({placement}) => placement)).toEqual(truth.map(({placement}) => placement));
    }
  });

  test('makes a cloud of small things as opaque as they are', async () => {
    const random = seededRandom(5);
    const transforms = Array.from({length: 3000}, () =>
      placed({
        at: pointIn(around(2, [40, 2, 0]), random),
        turn: [random(), 6 * random(), 0],
        scale: [0.03, 0.03, 0.03]
      })
    );
    const objects = [GROUND, {mesh: cube(), transforms}];
    const probe = await probeOf(context.anari, worldOf(context.anari, objects));
    const rays = raysFrom(around(0.5, [0, 0, 0]), 1000, around(1.3, [40, 2, 0]));
    // Cauchy's mean shadow of a cube, times how many there are over a unit of area.
    const passing = Math.exp((-1.5 * 0.06 ** 2 * 3000) / 16);
    for (const kind of ['gather', 'shadow']) {
      expect(
        missesOf(await probe.trace(rays.map(ray => ({...ray, kind})))) / rays.length
      ).toBeCloseTo(passing, 1);
    }
  });
});

describe('a mesh that deforms', () => {
  const deform = (surface, {positions}) =>
    surface.getParameter('geometry').setParameter('vertex.position', positions).commitParameters();

  test('gets the field of its pose, even one with detail that it lacked at rest', async () => {
    const {anari} = context;
    const surface = surfaceOf(anari, sheet(40));
    const probe = await probeOf(anari, anari.newWorld({surface: [surface]}));
    const mesh = sheet(40, waves);
    deform(surface, mesh);
    await probe.frame.settle();
    await expectAsTriangles(
      probe,
      [{mesh, transforms: [placed()]}],
      raysFrom(around(2), 500, around(0.5)),
      {late: 0.005}
    );
  });

  test('blocks rays in every frame, but not those that leave it', async () => {
    const {anari} = context;
    const poseAt = time =>
      sheet(16, (x, z) => 0.01 * time + 0.1 * Math.sin(2 * x + z + 0.08 * time));
    const surface = surfaceOf(anari, poseAt(0));
    const transforms = [placed({scale: [4, 1, 4]})];
    const probe = await probeOf(
      anari,
      anari.newWorld({instance: [instanceOf(anari, surface, transforms)]})
    );
    deform(surface, poseAt(1));
    await probe.frame.settle();
    const rays = raysFrom(around(0.5, [0, 4, 0]), 200, around(1));
    for (let time = 2; time <= 16; time++) {
      deform(surface, poseAt(time));
      await draw(probe);
      const truth = trueHits([{mesh: poseAt(time), transforms}], rays);
      expectHits(rays, await probe.trace(rays), truth, {tolerance: 0.1, early: 0});
      const upwards = bouncesOf(rays, truth).map(ray => ({...ray, direction: ray.normal}));
      expect(missesOf(await probe.trace(upwards))).toBe(rays.length);
      // As if workers took three frames.
      if (time % 3 === 0) await probe.refine();
    }
  });
});

test.each([
  ['a perspective', IN_ROOM],
  ['a distant orthographic', {...lookingAt([300, 400, 500], [0, 1, 0]), height: 5}]
])('the debug views of the fields show the normals that %s camera sees', async (_name, camera) => {
  const {anari} = context;
  const side = 32;
  const frame = lumenFrame(
    anari,
    colouredRoom(anari),
    camera,
    {tracing: 'distanceField', debugView: 'meshFields'},
    [side, side]
  );
  await frame.settle();
  for (const [debugView, mostWrong] of [
    ['meshFields', 0.02],
    ['globalField', 0.1],
    ['tracedScene', 0.1]
  ]) {
    change(frame, 'renderer', {debugView});
    frame.render();
    const [shown, normals] = [await frame.map('radiance'), await frame.map('normal')];
    const isWrong = (_, at) => {
      const [color, normal] = [shown, normals].map(each =>
        pixelOf(each, at % side, Math.floor(at / side))
      );
      const expected = normal.map(part => (vec3.length(normal) > 0 ? 0.5 + 0.5 * part : 0));
      return vec3.distance(color, expected) > 0.05;
    };
    expect(countWhere(new Uint8Array(side ** 2), isWrong)).toBeLessThan(mostWrong * side ** 2);
  }
});
