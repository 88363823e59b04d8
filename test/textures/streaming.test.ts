import {tileImage} from 'lumanari/clusters';
import {expect, test, vi} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {linearFromSrgb} from '../support/numbers.ts';
import {BYTE_TOLERANCE, expectAlbedo, worstError} from './compare.ts';
import {imageOf, mipsOf, noise, sample, sampleLevels} from './images.ts';
import {
  gated,
  LEVEL_1,
  LEVEL_2,
  LEVEL_3,
  levels,
  onLevel,
  SIDE,
  TAIL,
  TILE_BYTES,
  texelRegion,
  tick,
  tiled,
  tiles,
  useStreaming,
  watched
} from './sources.ts';
import {arrayOf, change, framing, showing} from './square.ts';

describeOnBothDevices('texture streaming', context => {
  const {frameShowing, warnings, run} = useStreaming(context);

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

  test.each(['repeat', 'mirrorRepeat', 'clampToEdge'])(
    'in perspective, streamed tiles give the picture of the whole image: %s',
    async wrapMode => {
      const {anari} = context;
      // Its last tiles are one and two texels wide.
      const odd = imageOf(513, 770, noise);
      const inTransform = [0.3, 0.1, 0, 0, -0.2, 0.9, 0, 0, 0, 0, 1, 0, 1.04, 0.09, 0, 1];
      const sampler = {wrapMode1: wrapMode, wrapMode2: wrapMode, inTransform};
      const camera = anari.newCamera('perspective', {
        position: [0.5, -1, 0.05],
        direction: [0.2, 1, -0.5],
        up: [0.3, 0, 1]
      });
      const albedoOf = source =>
        frameShowing(source, {camera, size: [64, 64]}, sampler).map('albedo');
      const {data} = await albedoOf(arrayOf(anari, odd));
      const streamed = await albedoOf(tileImage({...odd, srgb: true}));
      expect(new Set(data).size).toBeGreaterThan(500);
      expect(worstError(streamed, (_, [x, y]) => data.subarray(3 * (64 * y + x)))).toBeLessThan(
        BYTE_TOLERANCE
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

  test('a tiled image with impossible sides or no mean colour is refused at commit', () => {
    expect(() => showing(context.anari, {...tiled, width: 2 ** 30})).toThrow('texels a side');
    expect(() => showing(context.anari, {...tiled, meanColor: undefined})).toThrow('"meanColor"');
  });
});
