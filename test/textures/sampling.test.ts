import {Texture} from '@luma.gl/core';
import {expect, test} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {expectAlbedo} from './compare.ts';
import {imageOf, mipsOf, noise, sample, sampleLevels} from './images.ts';
import {arrayOf, change, frameOf, gridOf, showing, square} from './square.ts';

const WRAP_MODES = ['clampToEdge', 'repeat', 'mirrorRepeat'];
const checker = side => imageOf(side, side, (x, y) => Array(4).fill(255 * ((x + y) % 2)));
const scaling = (u, v) => [u, 0, 0, 0, 0, v, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

describeOnBothDevices('sampling', context => {
  const frameShowing = (image, sampler, options) =>
    frameOf(context.anari, showing(context.anari, arrayOf(context.anari, image), sampler), options);

  test('row 0 is at v = 0, and a small image is whole in the first render', async () => {
    const texels = Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 255);
    const frame = frameShowing({width: 2, height: 2, texels}, {filter: 'nearest'}, {size: [2, 2]});
    frame.render();
    expect([...(await frame.map('albedo')).data]).toEqual([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]);
  });

  test.each([
    [undefined, true],
    ['unorm8x4-srgb', true],
    ['unorm8x4', false]
  ])('colour bytes of type %s are sRGB: %s', async (elementType, srgb) => {
    const {anari} = context;
    const image = imageOf(5, 7, noise);
    const [level] = mipsOf(image, srgb);
    await expectAlbedo(frameOf(anari, showing(anari, arrayOf(anari, image, elementType))), uv =>
      sample(level, uv)
    );
  });

  test('one, two and three channels, and 16 bits, are filled up and scaled', async () => {
    for (const [texels, expected] of [
      [Uint8Array.of(255), [1, 0, 0]],
      [Uint16Array.of(0x4000, 0xffff), [0.25, 1, 0]],
      [Float32Array.of(0.5, 2, 0.125), [0.5, 2, 0.125]]
    ]) {
      await expectAlbedo(frameShowing({width: 1, height: 1, texels}), () => expected, {
        tolerance: 1e-3
      });
    }
  });

  test.each([0, 1.5, 4])('floats keep their range, on level %f', async level => {
    const image = imageOf(160, 160, (x, y) => noise(x, y).map(byte => byte / 2), Float32Array);
    const levels = mipsOf(image);
    const side = (8 * 2 ** level) / 160;
    const region = [0.82 - side, 0.82 - side, side, side].map(value => Math.max(value, 0.01));
    const frame = frameShowing(image, {}, {size: [8, 8], region});
    await expectAlbedo(frame, uv => sampleLevels(levels, level, uv), {region, tolerance: 0.2});
  });

  test.each([
    ['rgba8unorm', Uint8Array, false],
    ['rgba8unorm-srgb', Uint8Array, true],
    ['rgba32float', Float32Array, false]
  ])('a luma.gl texture of %s reads as its format says', async (format, Kind, srgb) => {
    const {anari, graphics} = context;
    const scale = Kind === Float32Array ? 1 / 100 : 1;
    const image = imageOf(6, 4, (x, y) => noise(x, y).map(byte => byte * scale), Kind);
    const usage = Texture.SAMPLE | Texture.COPY_DST;
    const texture = graphics.createTexture({width: 6, height: 4, format, usage});
    texture.writeData(image.texels);
    const [level] = mipsOf(image, srgb);
    await expectAlbedo(frameOf(anari, showing(anari, texture)), uv => sample(level, uv));
    texture.destroy();
  });

  test('a texture that cannot be filtered is refused', () => {
    const texture = context.graphics.createTexture({width: 1, height: 1, format: 'r32uint'});
    expect(() => showing(context.anari, texture)).toThrow(/"image".*r32uint/);
    texture.destroy();
  });

  test.each(['linear', 'nearest'])(
    'each pair of wrap modes holds with the %s filter',
    async filter => {
      const image = imageOf(3, 5, noise);
      const [level] = mipsOf(image, true);
      for (const wrapMode1 of WRAP_MODES) {
        for (const wrapMode2 of WRAP_MODES) {
          const sampler = {
            filter,
            wrapMode1,
            wrapMode2,
            inTransform: scaling(5, 4),
            inOffset: [-2.01, -1.51, 0, 0]
          };
          await expectAlbedo(frameShowing(image, sampler), ([u, v]) =>
            sample(level, [5 * u - 2.01, 4 * v - 1.51], sampler)
          );
        }
      }
    }
  );

  test.each([
    [256, 256, [122, 122]],
    [301, 259, [250, 250]],
    [129, 385, [122, 378]]
  ])('%i × %i has no seam across tiles, nor where it repeats', async (width, height, [x, y]) => {
    const image = imageOf(width, height, noise);
    const [level] = mipsOf(image, true);
    const [inTransform, inOffset] = [
      scaling(12 / width, 12 / height),
      [x / width, y / height, 0, 0]
    ];
    const sampler = {wrapMode1: 'repeat', wrapMode2: 'repeat', inTransform, inOffset};
    await expectAlbedo(frameShowing(image, sampler, {size: [48, 48]}), ([u, v]) =>
      sample(level, [(x + 12 * u) / width, (y + 12 * v) / height], sampler)
    );
  });

  test.each([1, 2, 2.5, 4, 6.25, 8])('level %f of an odd size holds area means', async level => {
    const image = imageOf(301, 135, (x, y) => [...noise(x, y).slice(0, 2), x % 256, 255]);
    const levels = mipsOf(image, true);
    const [across, down] = [(32 * 2 ** level) / 301, (32 * 2 ** level) / 135];
    const sampler = {
      wrapMode1: 'repeat',
      wrapMode2: 'mirrorRepeat',
      inTransform: scaling(across, down)
    };
    await expectAlbedo(frameShowing(image, sampler), ([u, v]) =>
      sampleLevels(levels, level, [u * across, v * down], sampler)
    );
  });

  test('the transforms of coordinates and of results are column-major', async () => {
    const image = imageOf(8, 8, noise);
    const [level] = mipsOf(image, true);
    const frame = frameShowing(image, {
      inTransform: [0.5, 0.25, 0, 0, -0.25, 0.5, 0, 0, 0, 0, 1, 0, 0.3, 0.1, 0, 1],
      inOffset: [0.05, 0.1, 0, 0],
      outTransform: [0, 0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0],
      outOffset: [0.1, 0.2, 0.3, 1]
    });
    await expectAlbedo(frame, ([u, v]) => {
      const [red, green, , alpha] = sample(level, [
        0.5 * u - 0.25 * v + 0.35,
        0.25 * u + 0.5 * v + 0.2
      ]);
      return [alpha + 0.1, 0.5 * red + 0.2, green + 0.3];
    });
  });

  test('two maps of one material each use their own coordinates', async () => {
    const {anari} = context;
    const image = imageOf(4, 4, noise);
    const [level] = mipsOf(image, true);
    const [color, baseColorTexture] = ['attribute0', 'attribute1'].map(inAttribute =>
      anari.newSampler('image2D', {image: arrayOf(anari, image), inAttribute})
    );
    const surface = anari.newSurface({
      geometry: square(anari, {'vertex.attribute1': [1, 0, 1, 0.5, 0, 0.5, 0, 0]}),
      material: anari.newMaterial('matte', {color, baseColorTexture})
    });
    await expectAlbedo(frameOf(anari, {surface}), ([u, v]) =>
      sample(level, [u, v]).map((value, channel) => value * sample(level, [1 - v, u / 2])[channel])
    );
  });

  /** Looks along the square from just above its lower edge, and says which point a pixel shows. */
  function grazing(image, roll = 0) {
    const {anari} = context;
    const [size, height, slope] = [64, 0.1, 0.25];
    const camera = anari.newCamera('perspective', {
      position: [0.5, -1, height],
      direction: [0, 1, -slope],
      up: [
        Math.sin(roll),
        (slope * Math.cos(roll)) / Math.hypot(1, slope),
        Math.cos(roll) / Math.hypot(1, slope)
      ],
      fovy: 2 * Math.atan(0.25)
    });
    const pointAt = ([column, row]) => {
      const [across, up] = [(column + 0.5) / size - 0.5, 0.5 - (row + 0.5) / size].map(v => v / 2);
      const x = across * Math.cos(roll) + up * Math.sin(roll);
      const y = up * Math.cos(roll) - across * Math.sin(roll);
      const ray = [x * Math.hypot(1, slope), 1 + slope * y, y - slope];
      const uv = [0.5 - (ray[0] * height) / ray[2], 1 + (ray[1] * height) / ray[2]];
      return ray[2] < 0 && uv.every(value => value > 0.1 && value < 0.9) ? uv : undefined;
    };
    return {frame: frameShowing(image, {}, {size: [size, size], camera}), pointAt};
  }

  test('coordinates are interpolated in perspective', async () => {
    const ramp = imageOf(64, 64, (x, y) => [(x + 0.5) / 64, (y + 0.5) / 64, 0, 1], Float32Array);
    const {frame, pointAt} = grazing(ramp);
    await expectAlbedo(frame, (_, pixel) => pointAt(pixel), {tolerance: 2e-3});
  });

  test.each([0, Math.PI / 4])(
    'stripes that run away at a grazing angle stay sharp, rolled by %f',
    async roll => {
      // Where these are checked, a pixel is under 2 texels across them and 5 to 12 along them.
      const {frame, pointAt} = grazing(
        imageOf(256, 256, x => Array(4).fill(x & 8 ? 255 : 0)),
        roll
      );
      const expectedAt = (_, pixel) => {
        const [u, v] = pointAt(pixel) ?? [0, 0];
        const isMidStripe = Math.abs(((u * 256) % 8) - 4) < 1;
        return v > 0.25 && v < 0.5 && isMidStripe ? [(u * 256) & 8 ? 1 : 0] : undefined;
      };
      await expectAlbedo(frame, expectedAt, {tolerance: 0.1});
    }
  );

  test.each([1.2, 1.45, 1.55, 2.6, 7.9])(
    'a footprint %f times as long as wide keeps the level of its width',
    async ratio => {
      const stripes = imageOf(256, 256, x => noise(x, 0));
      const [, level] = mipsOf(stripes, true);
      const frame = frameShowing(stripes, {inTransform: scaling(0.25, 0.25 * ratio)});
      await expectAlbedo(frame, ([u]) => sample(level, [u / 4, 0]));
    }
  );

  test('a checker is sharp at a texel a pixel, and its linear mean from afar', async () => {
    const region = [0.5, 0.5, 32 / 512, 32 / 512];
    await expectAlbedo(frameShowing(checker(512), {}, {region}), (_, [x, y]) => [(x + y) % 2]);
    await expectAlbedo(frameShowing(checker(512), {}, {size: [37, 23]}), () => [0.5]);
    await expectAlbedo(grazing(checker(1024)).frame, (_, [x, y]) =>
      y > 12 && y < 40 && x > 20 && x < 44 ? [0.5] : undefined
    );
  });

  test('500 distinct images are drawn at once', async () => {
    const {anari, statuses} = context;
    const images = Array.from({length: 500}, (_, index) =>
      imageOf(1 + (index % 3), 1, () => noise(index, 0))
    );
    const materials = images.map(image => showing(anari, arrayOf(anari, image, 'unorm8x4')));
    const frame = frameOf(anari, gridOf(anari, materials, 25), {size: [25, 25]});
    await expectAlbedo(frame, (_, [x, y]) =>
      y < 20 ? noise(y * 25 + x, 0).map(byte => byte / 255) : undefined
    );
    expect(statuses).toEqual([]);
  });

  test('committing an array or a texture again shows in the next render', async () => {
    const {anari, graphics} = context;
    const array = arrayOf(
      anari,
      imageOf(2, 2, () => [255, 0, 0, 255])
    );
    const sampler = anari.newSampler('image2D', {image: array});
    const frame = frameOf(anari, anari.newMaterial('matte', {color: sampler}));
    const expectNext = color => {
      frame.render();
      return expectAlbedo(frame, () => color);
    };
    await expectNext([1, 0, 0]);
    change(array, {data: imageOf(200, 3, () => [0, 255, 0, 255]).texels, dimensions: [200, 3]});
    await expectNext([0, 1, 0]);

    const usage = Texture.SAMPLE | Texture.COPY_DST;
    const texture = graphics.createTexture({width: 1, height: 1, format: 'rgba8unorm', usage});
    for (const color of [
      [0, 0, 1],
      [1, 1, 0]
    ]) {
      texture.writeData(Uint8Array.of(...color.map(value => value * 255), 255));
      change(sampler, {image: texture});
      await expectNext(color);
    }
    texture.destroy();
  });

  test('memory goes back as materials leave, and what stays is unharmed', async () => {
    const {anari} = context;
    const images = [imageOf(1024, 512, () => [9, 9, 9, 9]), imageOf(512, 512, noise)];
    const {instance} = gridOf(
      anari,
      images.map(image => showing(anari, arrayOf(anari, image))).reverse(),
      1
    );
    const frame = frameOf(anari, {instance: instance[1]});
    const bytesWith = async shown => {
      change(frame.state.world, {instance: shown});
      frame.render();
      return (await frame.readStatistics()).textureBytes;
    };
    await bytesWith([instance[1]]);
    const both = await bytesWith(instance);
    expect(await bytesWith([instance[0]])).toBeLessThan(both / 2);
    const levels = mipsOf(images[1], true);
    await expectAlbedo(frame, uv => sample(levels[4], uv));
    expect(await bytesWith([])).toBe(0);
  });
});
