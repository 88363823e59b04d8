import {beforeEach, describe, expect, test, vi} from 'vitest';
import * as building from '../../src/building/build-clusters.ts';
import * as buildingNow from '../../src/clusters/build.ts';
import {sheet, torus, unwelded} from '../clusters/meshes.ts';
import {closeTo} from '../support/close-to.ts';
import {useDevice} from '../support/gpu.ts';
import {
  countWhere,
  frameOf,
  instanceOf,
  lookingAt,
  pixelOf,
  renderChannel
} from '../support/scenes.ts';
import {placed} from '../support/shapes.ts';
import {commit, expectToShow, geometryOf, mapPoints, skinned, twoJoints} from './support.ts';

beforeEach(() => {
  vi.spyOn(building, 'buildClusters');
  vi.spyOn(buildingNow, 'buildClustersNow');
});

const RENDERERS = {
  nanite: {temporalAntialiasing: false},
  default: {temporalAntialiasing: false},
  raytrace: {maxBounces: 0, denoise: false, adaptiveResolution: false}
};
const SIZE = [64, 48];
const CAMERA = lookingAt([0.3, -2.5, 3.5]);
const FROM_ABOVE = {...lookingAt([0.5, 0.5, 3], [0.5, 0.5, 0]), height: 1, aspect: 1};
const ring = torus(40, 20);
const flat = sheet(48, 48, (u, v) => [u, v, 0]).mesh;
const buildCount = () =>
  building.buildClusters.mock.calls.length + buildingNow.buildClustersNow.mock.calls.length;
const once = (mesh, positions, transform = placed()) => ({
  mesh: {...mesh, positions},
  transforms: [transform]
});

describe('animation', () => {
  const context = useDevice({portable: true});

  describe.each(Object.keys(RENDERERS))('through %s', renderer => {
    const newSurface = (geometry, color = [1, 1, 1]) =>
      context.anari.newSurface({
        geometry,
        material: context.anari.newMaterial('matte', {color})
      });

    async function show(contents, camera = CAMERA, parameters = {pixelError: 0}) {
      const {anari} = context;
      // Out of sight. It gives all these worlds the same features, and so the same shaders.
      const speck = anari.newGeometry('sphere', {
        'vertex.position': [0, 0, 50],
        radius: 0.01,
        segments: 3,
        color: [1, 1, 1]
      });
      const world = anari.newWorld({
        ...contents,
        light: [anari.newLight('directional', {direction: [1, 0, -1]})],
        surface: [...(contents.surface ?? []), newSurface(speck, 'attribute3')]
      });
      const frame = frameOf(anari, world, camera, {}, SIZE);
      commit(frame, {
        renderer: anari.newRenderer(renderer, {...RENDERERS[renderer], ...parameters})
      });
      await frame.settle();
      return frame;
    }

    test('two skins pose one geometry, after its morph targets', async () => {
      const rigging = twoJoints(ring);
      const swell = mapPoints(ring.positions, ([x, , z]) => [0, 0, z + 0.3 * x]);
      const geometry = geometryOf(context.anari, ring, {
        ...rigging,
        morphTargets: [{POSITION: swell}]
      });
      const surfaces = [newSurface(geometry), newSurface(geometry)];
      const transform = placed({turn: [0, 0.2, 0], scale: [0.8, 0.8, -1]});
      const frame = await show({
        instance: surfaces.map(each => instanceOf(context.anari, each, [transform]))
      });
      const builds = buildCount();

      for (const weight of [0.7, -0.4]) {
        const morphed = ring.positions.map((value, at) => value + weight * swell[at]);
        commit(geometry, {morphWeights: [weight]});
        const objects = surfaces.map((surface, side) => {
          const at = [3 * side - 1.5, 0, 0];
          const matrices = [
            placed({at}),
            placed({at, turn: [weight + side, 0, 0.3], scale: [1, 1.3, 1]})
          ];
          commit(surface, {skin: {jointMatrices: matrices.flat()}});
          return once(ring, skinned(morphed, rigging, matrices), transform);
        });
        await expectToShow(frame, objects, CAMERA);
      }
      expect(buildCount()).toBe(builds);
    });

    test('a flat sheet that starts to wave gets its detail back', async () => {
      const geometry = geometryOf(context.anari, flat);
      const frame = await show({surface: [newSurface(geometry)]}, FROM_ABOVE, {pixelError: 0.5});
      const builds = buildCount();
      const waves = mapPoints(flat.positions, ([x, y]) => [
        x,
        y,
        0.2 * Math.sin(11 * x) * Math.cos(7 * y)
      ]);
      commit(geometry, {'vertex.position': waves});
      const depths = await renderChannel(frame, 'depth');
      const errors = depths.map((depth, at) => {
        const [x, y] = [
          ((at % SIZE[0]) + 0.5) / SIZE[0],
          1 - (Math.floor(at / SIZE[0]) + 0.5) / SIZE[1]
        ];
        return Math.abs(3 - depth - 0.2 * Math.sin(11 * x) * Math.cos(7 * y));
      });
      expect(Math.max(...errors)).toBeLessThan(1 / SIZE[1]);
      expect(buildCount()).toBe(builds);
    });

    test('a mesh may leave its rest bounds far behind', async () => {
      const geometry = geometryOf(context.anari, ring);
      const camera = lookingAt([5e6, -250, 350], [5e6, 0, 0]);
      const frame = await show({surface: [newSurface(geometry)]}, camera);
      const positions = mapPoints(ring.positions, ([x, y, z]) => [5e6 + 100 * x, 100 * y, 100 * z]);
      commit(geometry, {'vertex.position': positions});
      await expectToShow(frame, [once(ring, positions)], camera);
    });

    test('a shadow follows its caster into each pose', async () => {
      const {anari} = context;
      const {mesh: card} = sheet(2, 2, (u, v) => [0.2 * u - 1, 0.4 + 0.2 * v, 1]);
      const along = mapPoints(card.positions, () => [1, 0, 0]);
      const geometry = geometryOf(anari, card, {morphTargets: [{POSITION: along}]});
      const surface = [newSurface(geometry), newSurface(geometryOf(anari, flat))];
      const frame = await show({surface}, FROM_ABOVE);
      const places = [0.1, 0.4, 0.7];
      for (const place of places) {
        commit(geometry, {morphWeights: [place - 0.1]});
        frame.render();
        const radiance = await frame.map('radiance');
        const isLit = x => pixelOf(radiance, Math.floor(x * SIZE[0]), SIZE[1] / 2)[0] > 0.1;
        expect(places.map(isLit)).toEqual(places.map(x => x !== place));
      }
    });

    test('normals follow new values, morph targets and joints', async () => {
      const up = mapPoints(flat.positions, () => [0, 0, 1]);
      const geometry = geometryOf(context.anari, {...flat, normals: up});
      const surface = newSurface(geometry);
      const frame = await show({surface: [surface]}, FROM_ABOVE);
      const normal = async () => {
        frame.render();
        return pixelOf(await frame.map('normal'), 20, 20);
      };
      commit(geometry, {'vertex.normal': mapPoints(up, () => [0.6, 0, 0.8])});
      expect(await normal()).toEqual(closeTo([0.6, 0, 0.8], 2));

      commit(geometry, {
        ...twoJoints(flat),
        morphTargets: [{NORMAL: mapPoints(up, () => [-1.2, 1.2, 0])}],
        morphWeights: [0.5]
      });
      expect(await normal()).toEqual(closeTo([0, 0.6, 0.8], 2));
      const stretch = placed({scale: [1, 2, 1]});
      commit(surface, {skin: {jointMatrices: [stretch, stretch].flat()}});
      expect(await normal()).toEqual(
        closeTo(
          [0, 0.3, 0.8].map(value => value / Math.hypot(0.3, 0.8)),
          2
        )
      );
    });

    test('a field of any scope replaces the last, with no build', async () => {
      const soup = unwelded(sheet(12, 12, (u, v) => [u, v, 0]).mesh);
      const geometry = geometryOf(context.anari, soup, {
        'vertex.color': soup.positions.map(() => 0.5)
      });
      const instance = instanceOf(context.anari, newSurface(geometry), [placed()]);
      const frame = await show({instance: [commit(instance, {color: [0, 0, 1]})]}, FROM_ABOVE);
      const builds = buildCount();
      const primitives = await renderChannel(frame, 'primitiveId');
      const expectColors = async colorAt => {
        const albedo = await renderChannel(frame, 'albedo');
        const isOff = (value, at) => {
          const pixel = Math.floor(at / 3);
          const [x, y] = [
            ((pixel % SIZE[0]) + 0.5) / SIZE[0],
            1 - (Math.floor(pixel / SIZE[0]) + 0.5) / SIZE[1]
          ];
          return !(Math.abs(value - colorAt(x, y, primitives[pixel])[at % 3]) < 0.01);
        };
        expect(countWhere(albedo, isOff)).toBe(0);
      };
      const shade = primitive => (primitive % 7) / 7;
      await expectColors(() => [0.5, 0.5, 0.5]);

      commit(geometry, {
        'faceVarying.color': mapPoints(soup.positions, ([x], corner) => [
          x,
          shade(Math.floor(corner / 3)),
          0
        ]),
        'vertex.color': soup.positions,
        'primitive.color': Array.from({length: soup.indices.length / 3}, (_, at) => [
          shade(at),
          1,
          0
        ]),
        color: [1, 0.25, 0]
      });
      await expectColors((x, _, primitive) => [x, shade(primitive), 0]);
      for (const [unset, colorAt] of [
        ['faceVarying.color', (x, y) => [x, y, 0]],
        ['vertex.color', (_x, _y, primitive) => [shade(primitive), 1, 0]],
        ['primitive.color', () => [1, 0.25, 0]],
        ['color', () => [0, 0, 1]]
      ]) {
        geometry.unsetParameter(unset).commitParameters();
        await expectColors(colorAt);
      }
      expect(buildCount()).toBe(builds);
    });

    test.each(['attribute0', 'attribute2'])(
      'a scalar %s on a flat sheet is not simplified away',
      async name => {
        const wave = (x, rate) => 0.5 + 0.5 * Math.sin(rate * x);
        const scalars = rate =>
          flat.positions.filter((_, at) => at % 3 === 0).map(x => wave(x, rate));
        const geometry = geometryOf(context.anari, flat, {[`vertex.${name}`]: scalars(0)});
        const frame = await show({surface: [newSurface(geometry, name)]}, FROM_ABOVE, {
          pixelError: 1
        });
        const builds = buildCount();
        const field = x => wave(x, 15);
        commit(geometry, {[`vertex.${name}`]: scalars(15)});
        const albedo = await renderChannel(frame, 'albedo');
        const isOff = (value, at) =>
          at % 3 === 0 && Math.abs(value - field((((at / 3) % SIZE[0]) + 0.5) / SIZE[0])) > 0.04;
        expect(countWhere(albedo, isOff)).toBe(0);
        expect(buildCount()).toBe(builds);
      }
    );

    test.each([
      [
        'sphere',
        {
          'vertex.position': [0.75, 0.5, 0, 0.25, 0.5, 0],
          'primitive.index': [1, 0],
          radius: 0.2,
          segments: 12
        },
        [1, 0]
      ],
      [
        'cylinder',
        {'vertex.position': [0.25, 0, 0, 0.25, 1, 0, 0.75, 0, 0, 0.75, 1, 0], radius: 0.2},
        [0, 0, 1, 1]
      ],
      [
        'quad',
        {
          'vertex.position': [0, 0.5].flatMap(x => [x, 0, 0, x + 0.5, 0, 0, x + 0.5, 1, 0, x, 1, 0])
        },
        [0, 0, 0, 0, 1, 1, 1, 1]
      ]
    ])('a list of %ss takes new colours', async (subtype, parameters, primitiveOfVertex) => {
      const geometry = context.anari.newGeometry(subtype, {...parameters, color: [1, 1, 0]});
      const frame = await show({surface: [newSurface(geometry)]}, FROM_ABOVE);
      const builds = buildCount();
      const colors = [
        [1, 0, 0.5],
        [0, 1, 0.25]
      ];
      for (const [changes, expected] of [
        [{'primitive.color': colors.toReversed()}, colors.toReversed()],
        [{'vertex.color': primitiveOfVertex.map(primitive => colors[primitive])}, colors]
      ]) {
        commit(geometry, changes);
        frame.render();
        const albedo = await frame.map('albedo');
        expect([16, 48].map(x => pixelOf(albedo, x, 24))).toEqual(
          expected.map(color => closeTo(color, 2))
        );
      }
      expect(buildCount()).toBe(builds);
    });

    test('each placement of an instance has its own colour', async () => {
      const {anari} = context;
      const halves = [0, 0.5].map(x => placed({at: [x, 0, 0], scale: [0.5, 1, 1]}));
      const instance = instanceOf(anari, newSurface(geometryOf(anari, flat)), halves);
      const frame = await show(
        {instance: [commit(instance, {attribute1: [3, 4], color: [1, 1, 1]})]},
        FROM_ABOVE
      );
      commit(instance, {color: Uint8Array.of(255, 0, 0, 0, 51, 255)});
      frame.render();
      const albedo = await frame.map('albedo');
      expect([16, 48].map(x => pixelOf(albedo, x, 24))).toEqual([
        closeTo([1, 0, 0], 2),
        closeTo([0, 0.2, 1], 2)
      ]);

      commit(instance, {color: Uint8Array.of(255, 0, 0, 0, 255, 255)});
      frame.render();
      const edited = await frame.map('albedo');
      expect([16, 48].map(x => pixelOf(edited, x, 24))).toEqual([
        closeTo([1, 0, 0], 2),
        closeTo([0, 1, 1], 2)
      ]);
    });
  });
});
