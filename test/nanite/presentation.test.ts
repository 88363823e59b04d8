import {Texture} from '@luma.gl/core';
import {expect, test} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {srgbFromLinear} from '../support/numbers.ts';
import {
  change,
  countWhere,
  frameOf,
  lookingAt,
  pixelOf,
  renderChannel,
  worldOf
} from '../support/scenes.ts';
import {blob, cube, placed} from '../support/shapes.ts';

const toByte = value => 255 * Math.min(value, 1);

/** From the Khronos specification of the curve. */
function pbrNeutral(color) {
  const darkest = Math.min(...color);
  const lowered = color.map(part => part - (darkest < 0.08 ? darkest - 6.25 * darkest ** 2 : 0.04));
  const peak = Math.max(...lowered);
  if (peak < 0.76) return lowered;
  const newPeak = 1 - 0.24 ** 2 / (peak + 0.24 - 0.76);
  const kept = 1 / (0.15 * (peak - newPeak) + 1);
  return lowered.map(part => ((part * newPeak) / peak) * kept + newPeak * (1 - kept));
}

const CURVES = [
  color => color,
  color => color.map(part => part / (1 + part)),
  pbrNeutral,
  color => color.map(x => (x * (2.51 * x + 0.03)) / (x * (2.43 * x + 0.59) + 0.14))
];

function expectBytes(actual, expected) {
  for (const [index, value] of expected.entries())
    expect(Math.abs(actual[index] - value)).toBeLessThan(0.6);
}

describeOnBothDevices('presentation', context => {
  const emptyFrame = renderer =>
    frameOf(context.anari, context.anari.newWorld(), {}, renderer, [5, 3]);

  async function firstTexel(texture) {
    const {handle} = context.graphics;
    const buffer = handle.createBuffer({
      size: 16,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST
    });
    context.graphics.commandEncoder.handle.copyTextureToBuffer(
      {texture: texture.handle},
      {buffer},
      [1, 1]
    );
    context.graphics.submit();
    await buffer.mapAsync(GPUMapMode.READ);
    return buffer.getMappedRange().slice(0);
  }

  async function presentTo(format, renderer) {
    const {graphics} = context;
    const texture = graphics.createTexture({
      format,
      width: 7,
      height: 4,
      usage: Texture.RENDER | Texture.COPY_SRC
    });
    const framebuffer = graphics.createFramebuffer({
      width: 7,
      height: 4,
      colorAttachments: [texture]
    });
    const frame = emptyFrame(renderer)
      .setParameter('framebuffer', framebuffer)
      .unsetParameter('size')
      .commitParameters();
    await frame.settle();
    expect(frame.size).toEqual([7, 4]);
    expect(frame.texture).toBeUndefined();
    return {texel: await firstTexel(texture), color: pixelOf(await frame.map('color'), 6, 3)};
  }

  test.each([0, 1, 2, 3])(
    'tone map %i follows exposure and precedes exact sRGB',
    async toneMapMode => {
      const frame = emptyFrame({toneMapMode, exposure: 2});
      for (const background of [
        [0.001, 0.09, 0.25],
        [2, 0.6, 0.1],
        [0.02, 0.02, 0.02]
      ]) {
        change(frame, 'renderer', {background});
        const expected = CURVES[toneMapMode](background.map(part => 2 * part))
          .map(srgbFromLinear)
          .map(toByte);
        expectBytes(await renderChannel(frame, 'color'), [...expected, 255]);
        expectBytes(new Uint8Array(await firstTexel(frame.texture)), expected);
        expect(pixelOf(await frame.map('radiance'), 4, 2)).toEqual([
          ...background.map(Math.fround),
          1
        ]);
      }
    }
  );

  test.each(['rgba8unorm', 'bgra8unorm', 'rgba8unorm-srgb'])(
    '%s shows PBR Neutral, encoded once',
    async format => {
      const background = [1.5, 0.3, 0.1];
      const {texel, color} = await presentTo(format, {background});
      const expected = pbrNeutral(background).map(srgbFromLinear).map(toByte);
      expectBytes(
        new Uint8Array(texel),
        format === 'bgra8unorm' ? expected.toReversed() : expected
      );
      expectBytes(color, expected);
    }
  );

  test('a float target gets linear radiance, exposed and beyond 1', async () => {
    const {texel, color} = await presentTo('rgba32float', {
      background: [8, 0.25, 0],
      exposure: 0.5
    });
    expect([...new Float32Array(texel)]).toEqual([4, 0.125, 0, 1]);
    expectBytes(color, [255, toByte(srgbFromLinear(0.125)), 0]);
  });

  test('outputColorSpace overrides the encoding', async () => {
    const {texel} = await presentTo('rgba8unorm', {
      background: [0.2, 0.4, 0.6],
      toneMapMode: 0,
      outputColorSpace: 'linear'
    });
    expectBytes(new Uint8Array(texel), [51, 102, 153]);
  });

  test('imageRegion renders a part of the picture', async () => {
    const {anari} = context;
    const world = worldOf(anari, [{mesh: blob(8), transforms: [placed()]}]);
    const camera = lookingAt([0.3, 0.2, 2.5]);
    const whole = await frameOf(anari, world, camera, {pixelError: 0}, [64, 48]).map('depth');
    const part = await frameOf(
      anari,
      world,
      {...camera, imageRegion: [0.5, 0.25, 0.75, 0.75]},
      {pixelError: 0},
      [16, 24]
    ).map('depth');
    for (const [x, y] of [
      [0, 0],
      [9, 12],
      [3, 23]
    ]) {
      expect(pixelOf(part, x, y)[0]).toBeCloseTo(pixelOf(whole, 32 + x, 12 + y)[0], 4);
    }
  });

  test('debug views tell clusters, triangles, levels, rasterisers and overdraw apart', async () => {
    const {anari} = context;
    const world = worldOf(anari, [
      {mesh: blob(16), transforms: [placed({at: [-1.2, 0, 0]})]},
      {mesh: cube(), transforms: [placed({at: [1.2, 0, 0]})]}
    ]);
    const camera = {...lookingAt([0, 0, 5]), height: 2.4};
    const frame = frameOf(anari, world, camera, {lodLevel: 0, occlusionCulling: false}, [128, 64]);
    await frame.settle();
    const show = async parameters => {
      change(frame, 'renderer', parameters);
      frame.render();
      return frame.map('color');
    };
    /** Shading scales a colour, which leaves its channels' shares as they are. */
    const hueOf = ([red, green, blue]) =>
      [red, green].map(part => Math.round((8 * part) / (red + green + blue))).join();
    const hueChanges = picture =>
      countWhere(
        Array(44).fill(0),
        (_, x) => hueOf(pixelOf(picture, x + 10, 32)) !== hueOf(pixelOf(picture, x + 11, 32))
      );

    const clusters = hueChanges(await show({debugView: 'clusters'}));
    expect(clusters).toBeGreaterThan(0);
    expect(hueChanges(await show({debugView: 'triangles'}))).toBeGreaterThan(3 * clusters);

    const finest = await show({debugView: 'lodLevel'});
    expect(hueOf(pixelOf(finest, 32, 32))).toBe(hueOf(pixelOf(finest, 96, 32)));
    const coarser = await show({lodLevel: 3});
    expect(hueOf(pixelOf(coarser, 32, 32))).not.toBe(hueOf(pixelOf(coarser, 96, 32)));

    const rasterizer = await show({debugView: 'rasterizer', lodLevel: 0, softwareRasterLimit: 32});
    const [software, hardware] = [pixelOf(rasterizer, 32, 32), pixelOf(rasterizer, 96, 32)];
    expect(software[2]).toBeGreaterThan(2 * software[0]);
    expect(hardware[0]).toBeGreaterThan(2 * hardware[2]);

    // Two layers are a quarter of the way from blue to red.
    const overdraw = await show({debugView: 'overdraw'});
    for (const x of [32, 96]) expectBytes(pixelOf(overdraw, x, 30), [0, 255, 255]);
    expectBytes(pixelOf(overdraw, 0, 0), [0, 0, 0]);
  });
});
