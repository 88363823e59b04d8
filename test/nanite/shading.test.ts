import {expect, test} from 'vitest';
import {layeredBrdf} from '../materials/reference-brdf.ts';
import {describeOnBothDevices} from '../support/gpu.ts';
import {dot, unit} from '../support/numbers.ts';
import {frameOf, instanceOf, lookingAt, pixelOf, surfaceOf} from '../support/scenes.ts';
import {blob, placed} from '../support/shapes.ts';

const SIDE = 33;
/** Looks straight down on 33 × 33 unit squares, so that pixel (x, y) shows (x - 16, 0, y - 16). */
const FROM_ABOVE = {position: [0, 9, 0], direction: [0, -1, 0], up: [0, 0, -1], height: SIDE};

function expectClose(actual, expected, share = 0.003) {
  for (const [index, value] of expected.entries()) {
    expect(Math.abs(actual[index] - value)).toBeLessThanOrEqual(share * Math.abs(value) + 1e-7);
  }
}

describeOnBothDevices('shading', context => {
  function floor(material, subtype = 'matte', geometry = {}) {
    const {anari} = context;
    return anari.newSurface({
      geometry: anari.newGeometry('quad', {width: 100, ...geometry}),
      material: anari.newMaterial(subtype, material)
    });
  }

  function radianceOf(world, renderer = {}) {
    const {anari} = context;
    return frameOf(anari, anari.newWorld(world), FROM_ABOVE, renderer, [SIDE, SIDE]).map(
      'radiance'
    );
  }

  test('sun, ambient lights, the sky and emission add up on a matte surface', async () => {
    const {anari} = context;
    const light = [
      anari.newLight('directional', {direction: [-1, -2, -1], irradiance: 3, color: [1, 0.5, 0]}),
      anari.newLight('directional', {direction: [0, 1, 0], irradiance: 100}),
      anari.newLight('ambient', {radiance: 0.25})
    ];
    const surface = floor({color: [0.7, 0.6, 0.5], emissive: [0, 0, 0.5], emissiveStrength: 4e5});
    const radiance = await radianceOf(
      {surface, light},
      {ambientRadiance: 0.5, ambientColor: [1, 0, 0]}
    );
    const sun = (3 * 2) / Math.sqrt(6) / Math.PI;
    const [red, green, blue] = pixelOf(radiance, 3, 20);
    expectClose([red, green, blue], [0.7 * (sun + 0.75), 0.6 * (sun / 2 + 0.25), 2e5]);
  });

  test.each([
    [{intensity: 20}, 20],
    [{power: 80 * Math.PI}, 20],
    [{radiance: 80 / Math.PI, radius: 0.5, visible: false}, 20]
  ])('a point light of %o falls off with the square of distance', async (strength, intensity) => {
    const light = context.anari.newLight('point', {position: [2, 3, -1], ...strength});
    const radiance = await radianceOf({surface: floor({color: [1, 1, 1]}), light});
    for (const [x, z] of [
      [2, -1],
      [-9, 4],
      [16, 16]
    ]) {
      const distance = Math.hypot(x - 2, 3, z + 1);
      expectClose(pixelOf(radiance, x + 16, z + 16), [(intensity * 3) / distance ** 3 / Math.PI]);
    }
  });

  test("a spot in a group follows its instance, and fades over its cone's rim", async () => {
    const {anari} = context;
    const spot = anari.newLight('spot', {intensity: 50, openingAngle: 2, falloffAngle: 0.4});
    const transform = placed({at: [0, 8, 0], turn: [-Math.PI / 2, 0, 0]});
    const instance = anari.newInstance({group: anari.newGroup({light: [spot]}), transform});
    const radiance = await radianceOf({surface: floor({color: [1, 1, 1]}), instance});
    for (const x of [0, 5, 7, 9, 11, 13]) {
      const cosine = 8 / Math.hypot(x, 8);
      const rim = Math.min(Math.max((cosine - Math.cos(1)) / (Math.cos(0.6) - Math.cos(1)), 0), 1);
      expectClose(pixelOf(radiance, 16 + x, 16), [
        (rim * rim * (3 - 2 * rim) * 50 * cosine ** 3) / 64 / Math.PI
      ]);
    }
  });

  test.each([
    {baseColor: 0.5, metallic: 0, roughness: 0.4},
    {baseColor: 0.9, metallic: 1, roughness: 0.2},
    {baseColor: 0.3, metallic: 0.6, roughness: 0.8},
    {baseColor: 0.1, metallic: 0, roughness: 0.6, ior: 2.4, specular: 0.4}
  ])('%o reflects by the layered model', async material => {
    const light = context.anari.newLight('point', {position: [0, 6, 0]});
    const surface = floor(
      {...material, baseColor: Array(3).fill(material.baseColor)},
      'physicallyBased'
    );
    const radiance = await radianceOf({surface, light});
    for (const x of [0, 1, 3, 8, 16]) {
      const brdf = layeredBrdf(material, [0, 0, 1], unit([-x, 0, 6]));
      expectClose(pixelOf(radiance, 16 + x, 16), [brdf / (x * x + 36)], 0.005);
    }
  });

  test('under a constant sky, a white dielectric neither gains nor loses light', async () => {
    const surface = floor({metallic: 0, roughness: 0.3}, 'physicallyBased');
    expectClose(pixelOf(await radianceOf({surface}, {ambientRadiance: 2}), 5, 5), [2, 2, 2, 1]);
  });

  test('an unlit surface ignores lights, and the background lights nothing', async () => {
    const {anari} = context;
    const light = anari.newLight('directional', {direction: [0, -1, 0]});
    const background = [3, 2, 1, 0.5];
    const unlit = floor({color: [0.2, 0.4, 0.6], unlit: true}, 'matte', {width: 9});
    const radiance = await radianceOf({surface: unlit, light}, {background});
    expectClose(pixelOf(radiance, 16, 16), [0.2, 0.4, 0.6, 1]);
    expect(pixelOf(radiance, 0, 0)).toEqual(background);
    expect(pixelOf(await radianceOf({surface: floor({})}, {background}), 16, 16)).toEqual([
      0, 0, 0, 1
    ]);
  });

  test('vertex colours are interpolated, and tint the material', async () => {
    const {anari} = context;
    const surface = floor({color: [1, 0.5, 1]}, 'matte', {
      'vertex.position': [-16, 0, -16, -16, 0, 16, 16, 0, 16, 16, 0, -16],
      'vertex.color': Uint8Array.of(0, 255, 0, 0, 255, 255, 255, 255, 255, 255, 255, 0)
    });
    const albedo = await frameOf(anari, anari.newWorld({surface}), FROM_ABOVE, {}, [
      SIDE,
      SIDE
    ]).map('albedo');
    expectClose(pixelOf(albedo, 8, 24), [0.25, 0.5, 0.75]);
  });

  test.each([
    ['stretched', [2, 0.7, 1]],
    ['mirrored and stretched', [-2, 0.7, 1]],
    ['turned inside out', [-1, -1.5, -0.5]]
  ])("a %s ball has an ellipsoid's normals", async (_, scale) => {
    const {anari} = context;
    const mesh = blob(24, 0);
    const surface = surfaceOf(anari, {...mesh, normals: mesh.positions}, {doubleSided: false});
    const world = anari.newWorld({instance: instanceOf(anari, surface, [placed({scale})])});
    const frame = frameOf(anari, world, lookingAt([1, 2, 4]), {pixelError: 0}, [64, 64]);
    const normals = await frame.map('normal');
    for (const [x, y] of [
      [32, 32],
      [26, 30],
      [38, 35]
    ]) {
      const {position, normal} = await frame.pick(x, y);
      const expected = unit(position.map((part, axis) => part / scale[axis] ** 2));
      expect(dot(normal, expected)).toBeGreaterThan(0.9999);
      expect(pixelOf(normals, x, y)).toEqual(normal);
    }
    expect(pixelOf(normals, 0, 0)).toEqual([0, 0, 0]);
  });
});
