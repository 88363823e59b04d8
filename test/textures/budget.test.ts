import {Texture} from '@luma.gl/core';
import {expect, test, vi} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {expectAlbedo} from './compare.ts';
import {imageOf, mipsOf, noise, sampleLevels} from './images.ts';
import {
  LEVEL_1,
  levels,
  onLevel,
  TILE_BYTES,
  texelRegion,
  tiled,
  useStreaming,
  watched
} from './sources.ts';
import {arrayOf, change, frameOf, framing, gridOf, showing} from './square.ts';

describeOnBothDevices('the texture budget', context => {
  const {frameShowing, warnings, bytesOf, run, levelShown} = useStreaming(context);

  test('a budget that is too small lowers detail evenly, with a warning and no thrashing', async () => {
    const {source, reads} = watched();
    const region = texelRegion(112, 112, 32);
    const frame = frameShowing(source, {region, textureBudgetBytes: 8 * TILE_BYTES - 1});
    await run(frame, 4);
    const readCount = reads.length;
    for (let frames = 0; frames < 3; frames++) {
      expect(await levelShown(frame, region)).toBe(1);
      await run(frame);
    }
    expect(reads).toHaveLength(readCount);
    expect(await bytesOf(frame)).toBe(7 * TILE_BYTES);
    expect(warnings()).toEqual([expect.stringContaining('"textureBudgetBytes"')]);
  });

  test('detail and memory follow the budget down to nothing and back', async () => {
    const region = texelRegion(112, 112, 32);
    const frame = frameShowing(tiled, {region});
    for (const [slotCount, level] of [
      [500, 0],
      [8, 0],
      [4, 1],
      [3, 2],
      [2, 3],
      [1, 4],
      [0],
      [9, 0]
    ]) {
      change(frame.state.renderer, {textureBudgetBytes: slotCount * TILE_BYTES});
      await frame.settle();
      expect(await bytesOf(frame)).toBeLessThanOrEqual(slotCount * TILE_BYTES);
      if (slotCount > 0) expect(await levelShown(frame, region)).toBe(level);
      else await expectAlbedo(frame, () => levels.at(-1).values, {tolerance: 0.02});
    }
  });

  test('a camera that sways at the edge of the budget neither flickers nor reads again', async () => {
    const {source, reads} = watched();
    const frame = frameShowing(source, {textureBudgetBytes: 5 * TILE_BYTES});
    // One place needs all five slots, and the other six.
    const swayTo = async x => {
      const region = texelRegion(x, 40, 32);
      change(frame.state.camera, framing(region));
      await run(frame);
      return levelShown(frame, region);
    };
    expect(await swayTo(80)).toBe(0);
    const readCount = reads.length;
    for (const x of [100, 80, 100, 80]) expect(await swayTo(x)).toBe(1);
    expect(reads).toHaveLength(readCount);
    await frame.settle();
    expect(await swayTo(80)).toBe(0);
  });

  test('images past the number of slots show their mean colours', async () => {
    const {anari} = context;
    const materials = Array.from({length: 16}, (_, index) =>
      showing(
        anari,
        arrayOf(
          anari,
          imageOf(4, 4, () => noise(index, 1)),
          'unorm8x4'
        )
      )
    );
    const frame = frameOf(anari, gridOf(anari, materials, 4), {
      size: [4, 4],
      textureBudgetBytes: 3 * TILE_BYTES
    });
    await expectAlbedo(frame, (_, [x, y]) => noise(4 * y + x, 1).map(byte => byte / 255));
    expect(await bytesOf(frame)).toBe(3 * TILE_BYTES);
  });

  test('as the camera moves, the least recently seen tiles go, and no texture passes the budget', async () => {
    const created = vi.spyOn(context.graphics.handle, 'createTexture');
    const {source, reads} = watched();
    const frame = frameShowing(source, {textureBudgetBytes: 8 * TILE_BYTES});
    const tilesReadAt = async (column, row) => {
      const region = texelRegion(column * 128 + 40, row * 128 + 40, 32);
      change(frame.state.camera, framing(region));
      await run(frame, 4);
      await expectAlbedo(frame, onLevel(0), {region});
      return reads.splice(0).map(({tile}) => tile);
    };
    for (const [column, row] of [
      [0, 0],
      [1, 0],
      [0, 1],
      [1, 1]
    ])
      await tilesReadAt(column, row);
    expect(await tilesReadAt(0, 0)).toEqual([]);
    expect(await tilesReadAt(2, 0)).toEqual([LEVEL_1 + 1, 2]);
    expect(await tilesReadAt(1, 1)).toEqual([]);
    expect(await tilesReadAt(1, 0)).toEqual([1]);

    const pools = created.mock.results
      .map(({value}) => value)
      .filter(({label}) => label === 'tile pool');
    const sizes = pools.map(pool => pool.width * pool.height * pool.depthOrArrayLayers * 4);
    expect(Math.max(...sizes)).toBe(8 * TILE_BYTES);
    expect(warnings()).toEqual([]);
  });

  test('a pool that grows keeps its tiles', async () => {
    const {anari} = context;
    const region = texelRegion(112, 112, 32);
    const {source, reads} = watched();
    const black = arrayOf(anari, {width: 2048, height: 1024, texels: new Uint8Array(8 << 20)});
    const {instance} = gridOf(anari, [showing(anari, source), showing(anari, black)], 1);
    const frame = frameOf(anari, {instance: instance[0]}, {region});
    await frame.settle();
    const before = await bytesOf(frame);
    change(frame.state.world, {instance});
    frame.render();
    await expectAlbedo(frame, onLevel(0), {region});
    expect(await bytesOf(frame)).toBeGreaterThan(before);
    expect(reads).toHaveLength(8);
  });

  test.each([
    ['array', 'rgba8unorm-srgb'],
    ['array', 'rgba32float'],
    ['texture', 'rgba8unorm-srgb'],
    ['texture', 'rgba32float']
  ])('the %s of %s that is past the budget streams', async (kind, format) => {
    const {anari, graphics} = context;
    const [width, height, isFloat] = [1100, 130, format === 'rgba32float'];
    const large = isFloat
      ? imageOf(width, height, (x, y) => noise(x, y).map(byte => byte / 64), Float32Array)
      : imageOf(width, height, noise);
    const mips = mipsOf(large, !isFloat);
    const texture = graphics.createTexture({
      width,
      height,
      format,
      usage: Texture.SAMPLE | Texture.COPY_DST
    });
    texture.writeData(large.texels);
    const inTransform = [
      48 / width,
      0,
      0,
      0,
      0,
      48 / height,
      0,
      0,
      0,
      0,
      1,
      0,
      1000 / width,
      82 / height,
      0,
      1
    ];
    const textureBudgetBytes = (isFloat ? 32 : 16) * TILE_BYTES;
    const frame = frameShowing(
      kind === 'array' ? arrayOf(anari, large) : texture,
      {textureBudgetBytes},
      {inTransform}
    );
    await expectAlbedo(frame, ([u, v]) =>
      sampleLevels(mips, Math.log2(1.5), [(1000 + 48 * u) / width, (82 + 48 * v) / height])
    );
    expect(await bytesOf(frame)).toBe(textureBudgetBytes);
    expect(warnings()).toEqual([]);
    texture.destroy();
  });

  test('frames that share a pool each get their tiles, together or in turn', async () => {
    const {anari} = context;
    const {source, reads} = watched();
    const regions = [0, 1, 2, 3].map(index => texelRegion(40 + 256 * index, 40 + 256 * index, 32));
    const {world, renderer} = frameShowing(source).state;
    const frames = regions.map(region =>
      anari.newFrame({
        world,
        renderer,
        camera: anari.newCamera('orthographic', framing(region)),
        size: [32, 32]
      })
    );
    const expectSharp = index => expectAlbedo(frames[index], onLevel(0), {region: regions[index]});
    await run(frames);
    for (const index of frames.keys()) await expectSharp(index);
    expect(reads).toHaveLength(12);

    change(renderer, {textureBudgetBytes: 5 * TILE_BYTES});
    await run(frames);
    for (const [index, frame] of frames.entries()) {
      await frame.settle();
      await expectSharp(index);
    }
    change(renderer, {textureBudgetBytes: 16 * TILE_BYTES});
    await Promise.all(frames.map(frame => frame.settle()));
    for (const index of frames.keys()) await expectSharp(index);
  });
});
