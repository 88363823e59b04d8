import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {linearFromSrgb} from '../support/numbers.ts';
import {frameOf, pixelOf} from '../support/scenes.ts';
import {square} from '../textures/square.ts';

const SIDE = 8;
const LEFT_TO_RIGHT = [0, 1, 1, 0];
const RAMP = [
  [0, 0, 1],
  [0, 1, 0],
  [1, 0, 0],
  [1, 1, 1]
];
const scaling = (factor, [x, y, z] = [0, 0, 0]) =>
  [
    [factor, 0, 0, 0],
    [0, factor, 0, 0],
    [0, 0, factor, 0],
    [x, y, z, 1]
  ].flat();

function rampAt(value) {
  const place = Math.min(Math.max(value * RAMP.length - 0.5, 0), RAMP.length - 1);
  const [low, high] = [RAMP[Math.floor(place)], RAMP[Math.ceil(place)]];
  return low.map((part, channel) => part + (high[channel] - part) * (place % 1));
}

describe('attributes as material values', () => {
  const context = useDevice({portable: true});

  /** Shows x from 0 to 1 and y from 0 to -1. A second surface gives all worlds the same shaders. */
  function frameShowing(geometry, color, transform = scaling(1)) {
    const {anari} = context;
    const surfaceOf = (geometry, color) =>
      anari.newSurface({geometry, material: anari.newMaterial('matte', {color})});
    const aside = surfaceOf(
      anari.newGeometry('sphere', {
        'vertex.position': [9, 0, 0],
        segments: 4,
        attribute2: [0, 0, 0, 1]
      }),
      anari.newSampler('image1D', {image: RAMP, inAttribute: 'attribute2'})
    );
    const group = anari.newGroup({surface: surfaceOf(geometry, color)});
    const world = anari.newWorld({surface: aside, instance: anari.newInstance({group, transform})});
    return frameOf(anari, world, {position: [0.5, -0.5, 9], height: 1}, {}, [SIDE, SIDE]);
  }

  async function expectAlbedo(frame, expectedAt) {
    await frame.settle();
    const albedo = await frame.map('albedo');
    for (const [x, y] of [
      [0, 6],
      [2, 3],
      [5, 1],
      [7, 4]
    ]) {
      const expected = expectedAt((x + 0.5) / SIDE, (y + 0.5) / SIDE);
      expect(pixelOf(albedo, x, y)).toEqual(expected.map(value => expect.closeTo(value, 2)));
    }
  }

  test.each(['attribute0', 'attribute1', 'attribute2', 'attribute3'])(
    '%s is a colour',
    async name => {
      const values = [
        [0, 0, 0.5],
        [1, 0, 0.5],
        [1, 1, 0.5],
        [0, 1, 0.5]
      ];
      const geometry = square(context.anari, {[`vertex.${name}`]: values});
      await expectAlbedo(frameShowing(geometry, name), (u, v) => [u, v, 0.5]);
    }
  );

  test('positions and normals are in the space that they name', async () => {
    const far = 4096;
    const positions = [0, 0, 0, 0, 0, 0.5, 0, 0.5, 0.5, 0, 0.5, 0].map((value, at) =>
      at % 3 === 0 ? far : value
    );
    const geometry = square(context.anari, {'vertex.position': positions});
    // Twice the size, and x, y and z go to z, -y and x.
    const transform = [0, 0, 2, 0, 0, -2, 0, 0, 2, 0, 0, 0, 0, 0, 0.25 - 2 * far, 1];
    const show = (inAttribute, outOffset, factor = 1) => {
      const parameters = {inAttribute, outOffset, outTransform: scaling(factor)};
      return frameShowing(geometry, context.anari.newSampler('transform', parameters), transform);
    };
    await expectAlbedo(show('worldPosition', [0, 1, 0, 0]), (u, v) => [u, 1 - v, 0.25]);
    await expectAlbedo(show('objectPosition', [0.75 - far, 0, 0, 0]), (u, v) => [
      0.75,
      v / 2,
      u / 2
    ]);
    await expectAlbedo(show('worldNormal', [0.5, 0.5, 0.5, 0], 0.5), () => [0.5, 0.5, 1]);
    await expectAlbedo(show('objectNormal', [0.5, 0.5, 0.5, 0], 0.5), () => [1, 0.5, 0.5]);
  });

  test('a colour map follows a scalar field as it changes', async () => {
    const {anari} = context;
    const geometry = square(anari, {'vertex.attribute2': [200, 300, 300, 200]});
    const sampler = anari.newSampler('image1D', {
      image: RAMP,
      inAttribute: 'attribute2',
      inTransform: scaling(0.01),
      inOffset: [-2, 0, 0, 0]
    });
    const frame = frameShowing(geometry, sampler);
    await expectAlbedo(frame, u => rampAt(u));
    geometry.setParameter('vertex.attribute2', [300, 300, 200, 200]).commitParameters();
    await expectAlbedo(frame, (_, v) => rampAt(1 - v));
  });

  test('a colour map of bytes wraps, and replaces the vertex colours that it reads', async () => {
    const {anari} = context;
    const image = anari.newArray({data: Uint8Array.of(255, 0, 128, 0, 255, 128), dimensions: [2]});
    const parameters = {image, inAttribute: 'color', inTransform: scaling(2), filter: 'nearest'};
    const sampler = anari.newSampler('image1D', {...parameters, wrapMode: 'repeat'});
    const geometry = square(anari, {'vertex.color': LEFT_TO_RIGHT.map(red => [red, 0, 0])});
    await expectAlbedo(frameShowing(geometry, sampler), u => {
      const second = Math.floor(u * 4) % 2;
      return [1 - second, second, linearFromSrgb(128 / 255)];
    });
  });

  test('a primitive sampler gives each triangle its element, and the last past the end', async () => {
    const sampler = context.anari.newSampler('primitive', {array: RAMP, inOffset: 1});
    const frame = frameShowing(square(context.anari), sampler);
    await expectAlbedo(frame, (u, v) => RAMP[u > v ? 1 : 2]);
    sampler.setParameter('inOffset', 3).commitParameters();
    await expectAlbedo(frame, () => RAMP[3]);
  });

  test('bad names and colour maps are refused with their cause', () => {
    const {anari} = context;
    expect(() => anari.newMaterial('matte', {opacity: 'attribute4'})).toThrow(
      /one of "attribute0"/
    );
    expect(() => anari.newSampler('image1D', {image: [0, 1, 0]})).toThrow(/list of lists/);
    const ragged = anari.newArray({data: new Float32Array(7), elementType: 'float32x3'});
    expect(() => anari.newSampler('primitive', {array: ragged})).toThrow(/has 7 numbers/);
    const volume = {attenuationDistance: 0};
    expect(() => anari.newMaterial('physicallyBased', volume)).toThrow(/greater than 0/);
  });
});
