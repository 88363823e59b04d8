import {Texture} from '@luma.gl/core';
import {tileCountOf, tileImage} from 'lumanari/clusters';
import {afterEach, expect, test, vi} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {imageOf, linearFromSrgb, mipsOf, noise, sample, sampleLevels} from './images.ts';
import {
  arrayOf,
  BYTE_TOLERANCE,
  change,
  expectAlbedo,
  frameOf,
  framing,
  gridOf,
  showing,
  worstError
} from './stage.ts';

const TILE_BYTES = 128 * 128 * 4;
const SIDE = 1024;
const image = imageOf(SIDE, SIDE, noise);
const levels = mipsOf(image, true);
const tiled = tileImage({...image, srgb: true});
const tiles = await Promise.all(
  Array.from({length: tileCountOf(image)}, (_, tile) => tiled.readTile(tile))
);
const [LEVEL_1, LEVEL_2, LEVEL_3, TAIL] = [64, 80, 84, 85];

/** A square of so many of the image's texels, from a corner. */
const texelRegion = (x, y, side) => [x, y, side, side].map(value => value / SIDE);
const onLevel = level => uv => sampleLevels(levels, level, uv);
const tick = () => new Promise(resolve => setTimeout(resolve));

/** The image behind a source that lists its reads, and serves each once `serve` has resolved. */
function watched(serve = () => {}) {
  const reads = [];
  const readTile = async (tile, signal) => {
    reads.push({tile, signal});
    await serve(tile);
    return tiles[tile];
  };
  return {source: {...tiled, readTile}, reads};
}

/** A source that serves a tile only when the test releases it. */
function gated() {
  const gates = new Map();
  const release = tile => gates.get(tile)();
  return {...watched(tile => new Promise(open => gates.set(tile, open))), release};
}

describeOnBothDevices('texture streaming', context => {
  afterEach(() => vi.restoreAllMocks());

  const frameShowing = (source, options, sampler) =>
    frameOf(context.anari, showing(context.anari, source, sampler), options);
  const warnings = () => context.statuses.map(({message}) => message);
  const bytesOf = async frame => (await frame.readStatistics()).textureBytes;

  /** Runs frames as an application does, which never settles. */
  async function run(frames, count = 3) {
    for (let frame = 0; frame < count; frame++) {
      for (const each of [frames].flat()) each.render();
      context.graphics.submit();
      await context.graphics.handle.queue.onSubmittedWorkDone();
      await tick();
    }
  }

  /** The level, in eighths, that the whole of a picture shows. */
  async function levelShown(frame, region) {
    const picture = await frame.map('albedo');
    const errors = Array.from({length: 40}, (_, step) =>
      worstError(picture, onLevel(step / 8), region)
    );
    expect(Math.min(...errors)).toBeLessThan(BYTE_TOLERANCE);
    return errors.indexOf(Math.min(...errors)) / 8;
  }

  test('a view reads only its own tiles, coarse first, over the mean colour', async () => {
    const {source, reads} = watched();
    const region = texelRegion(150, 270, 32);
    const frame = frameShowing(source, {region});
    frame.render();
    await expectAlbedo(frame, () => tiled.meanColor.map(byte => linearFromSrgb(byte / 255)));
    await run(frame);
    await expectAlbedo(frame, onLevel(0), {region});
    expect(reads.map(({tile}) => tile)).toEqual([TAIL, LEVEL_3, LEVEL_2, LEVEL_1 + 4, 17]);
    expect(frame.render().sceneUploadBytes).toBe(0);
    expect(warnings()).toEqual([]);
  });

  test.each([0, 1.5, 3, 5.25])(
    'a settled view of level %f is exact, across tiles and repeats',
    async level => {
      const scale = (32 * 2 ** level) / SIDE;
      const sampler = {
        wrapMode1: 'repeat',
        wrapMode2: 'repeat',
        inTransform: [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, 1, 0, 0.9995 - scale, 0.5005, 0, 1]
      };
      await expectAlbedo(frameShowing(tiled, {}, sampler), ([u, v]) =>
        sampleLevels(levels, level, [0.9995 + (u - 1) * scale, 0.5005 + v * scale], sampler)
      );
    }
  );

  test('the finest level that has arrived stands in, whatever the order', async () => {
    const {source, release} = gated();
    const region = texelRegion(150, 270, 32);
    const frame = frameShowing(source, {region});
    await run(frame);
    for (const [tile, level] of [
      [LEVEL_2, 2],
      [TAIL, 2],
      [17, 0],
      [LEVEL_1 + 4, 0]
    ]) {
      release(tile);
      await run(frame, 2);
      await expectAlbedo(frame, onLevel(level), {region});
    }
  });

  test('beside a missing tile, every pixel is of one level or the next', async () => {
    const {source} = watched(tile => tile === 18 && Promise.reject(new Error('lost')));
    const region = texelRegion(248, 270, 16);
    await expectAlbedo(
      frameShowing(source, {region}),
      uv => onLevel(uv[0] * SIDE < 255.5 ? 0 : 1)(uv),
      {region}
    );
  });

  test('settling waits for slow tiles that come out of order, 32 at a time', async () => {
    let [reading, most] = [0, 0];
    const {source, reads} = watched(async tile => {
      most = Math.max(most, ++reading);
      await new Promise(resolve => setTimeout(resolve, noise(tile, 0)[0] / 16));
      reading--;
    });
    const frame = frameShowing(source, {size: [640, 640]});
    await expectAlbedo(frame, (uv, [x, y]) =>
      (x + y) % 37 ? undefined : onLevel(Math.log2(SIDE / 640))(uv)
    );
    expect(most).toBe(32);
    expect(reads).toHaveLength(tiles.length);
  });

  test('a frame uploads a limited number of tiles', async () => {
    const frame = frameShowing(watched().source, {size: [640, 640]});
    await run(frame, 1);
    await frame.readStatistics();
    await tick();
    const tileCounts = [0, 1, 2].map(() =>
      Math.floor(frame.render().sceneUploadBytes / TILE_BYTES)
    );
    expect(tileCounts).toEqual([64, tiles.length - 64, 0]);
  });

  test('reads are aborted when the view moves on, and when the frame goes', async () => {
    const {source, reads} = gated();
    const frame = frameShowing(source, {region: texelRegion(10, 10, 32)});
    await run(frame);
    change(frame.state.camera, framing(texelRegion(300, 10, 32)));
    await run(frame);
    expect(reads.filter(({signal}) => signal.aborted).map(({tile}) => tile)).toEqual([LEVEL_1, 0]);

    const settling = frame.settle();
    for (let turn = 0; turn < 20; turn++) await tick();
    frame.destroy();
    await expect(settling).rejects.toThrow('destroyed');
    expect(reads.every(({signal}) => signal.aborted)).toBe(true);
  });

  test('a failure is reported once, leaves a coarser level, and is retried later', async () => {
    let isDown = true;
    const {source, reads} = watched(
      tile => isDown && tile < LEVEL_1 && Promise.reject(new Error('HTTP 503'))
    );
    const region = texelRegion(112, 112, 32);
    const frame = frameShowing(source, {region});
    const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
    await expectAlbedo(frame, onLevel(1), {region});
    const readCount = reads.length;
    isDown = false;
    await run(frame);
    expect(reads).toHaveLength(readCount);

    clock.mockReturnValue(60_000);
    await run(frame);
    await expectAlbedo(frame, onLevel(0), {region});
    expect(warnings()).toEqual([expect.stringMatching(/sampler.*cannot be read: HTTP 503/)]);
  });

  test('a source that gives the wrong size leaves the mean colour', async () => {
    const source = {
      ...tiled,
      meanColor: [255, 0, 255, 255],
      readTile: async () => new Uint8Array(7)
    };
    await expectAlbedo(frameShowing(source), () => [1, 0, 1]);
    expect(warnings()).toEqual([expect.stringContaining('not a Uint8Array of 65536 bytes')]);
  });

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

  test('an array wider than the device allows is sharp at its far end', async () => {
    const {anari, graphics} = context;
    const width = graphics.handle.limits.maxTextureDimension2D + 130;
    const wide = imageOf(width, 24, noise);
    const [level] = mipsOf(wide, true);
    const inTransform = [16 / width, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1 - 16 / width, 0, 0, 1];
    await expectAlbedo(frameShowing(arrayOf(anari, wide), {}, {inTransform}), ([u, v]) =>
      sample(level, [1 + (16 * (u - 1)) / width, v])
    );
    expect(warnings()).toEqual([]);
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

  test('a tiled image with impossible sides or no mean colour is refused at commit', () => {
    expect(() => showing(context.anari, {...tiled, width: 2 ** 30})).toThrow('texels a side');
    expect(() => showing(context.anari, {...tiled, meanColor: undefined})).toThrow('"meanColor"');
  });
});
