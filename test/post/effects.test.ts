import {ToneMapMode} from 'lumanari';
import {bloomReach} from 'lumanari/runtime';
import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {sumOf} from '../support/numbers.ts';
import {change, pixelOf, renderChannel} from '../support/scenes.ts';
import {snapsCoarsely} from '../support/snapping.ts';
import {cardOf, pageOf, reds, SIDE} from './page.ts';

const SPOT = [14, 14, 18, 14, 18, 18, 14, 18];
const LINEAR = {toneMapMode: ToneMapMode.none, outputColorSpace: 'linear'};
const RUNTIMES = {
  nanite: {temporalAntialiasing: false},
  raytrace: {denoise: false, adaptiveResolution: false}
};

describe('post-processing', () => {
  const context = useDevice();
  const stagesOf = async frame => Object.keys((await frame.readStatistics()).stageMilliseconds);

  describe.each(Object.entries(RUNTIMES))('in %s', (subtype, plain) => {
    const page = (cards, parameters) =>
      pageOf(context.anari, cards, {...plain, ...LINEAR, ...parameters}, subtype);

    test('bloom spreads what exceeds its threshold evenly, and leaves the radiance alone', async () => {
      const frame = page([cardOf(context.anari, SPOT)], {
        exposure: 5,
        bloomThreshold: 1,
        bloomRadius: 4
      });
      await frame.settle();
      const radiance = (await frame.map('radiance')).data;
      const dull = reds((await frame.map('color')).data);
      expect(await stagesOf(frame)).not.toContain('bloom');

      change(frame, 'renderer', {bloomIntensity: 0.5});
      await frame.settle();
      const glowing = reds((await frame.map('color')).data);
      expect(await stagesOf(frame)).toContain('bloom');
      expect((await frame.map('radiance')).data).toEqual(radiance);
      // The spot itself is clipped to white, and holds about a third of the glow.
      const around = (sumOf(glowing) - sumOf(dull)) / 255 / (0.5 * (5 - 1) * 16);
      expect(around).toBeGreaterThan(0.55);
      expect(around).toBeLessThan(0.75);
      expect(glowing.every((value, at) => Math.abs(value - glowing.at(-1 - at)) <= 1)).toBe(true);
      const row = glowing.slice(16 * SIDE + 18, 17 * SIDE);
      expect(row).toEqual(row.toSorted((a, b) => b - a));

      change(frame, 'renderer', {bloomThreshold: 5.1});
      expect(reds(await renderChannel(frame, 'color'))).toEqual(dull);
    });

    test('fog veils surfaces by their distance, and not the background', async () => {
      const fog = {fogColor: [0.2, 0.4, 0.6], fogDensity: 0.1, background: [0, 1, 0, 1]};
      const frame = page([cardOf(context.anari, SPOT, {depth: 6})], fog);
      await frame.settle();
      const radiance = await frame.map('radiance');
      const through = Math.exp(-0.1 * 7);
      const expected = fog.fogColor.map(part => expect.closeTo(through + part * (1 - through), 2));
      expect(pixelOf(radiance, 16, 16)).toEqual([...expected, 1]);
      expect(pixelOf(radiance, 2, 2)).toEqual([0, 1, 0, 1]);
    });
  });

  test('the frame budget goes by timestamps where there are some', async () => {
    const hurried = {denoise: false, targetFrameTimeMilliseconds: 1e-6};
    const frame = pageOf(context.anari, [cardOf(context.anari, SPOT)], hurried, 'raytrace');
    await frame.settle();
    let statistics;
    for (let count = 0; count < 8; count++) {
      frame.render();
      statistics = await frame.readStatistics();
    }
    expect(statistics.gpuMilliseconds).toBeGreaterThan(0);
    expect(statistics.rayTracing.resolutionScale).toBe(0.25);
  });

  test.each([2, 3, 4])(
    'bloom of radius %d conserves light, and ends within its reach',
    async bloomRadius => {
      const bloom = {bloomIntensity: 1, bloomThreshold: 0, bloomRadius};
      const parameters = {...RUNTIMES.nanite, ...LINEAR, ...bloom, exposure: 0.5};
      const frame = pageOf(
        context.anari,
        [cardOf(context.anari, [8, 8, 24, 8, 24, 24, 8, 24])],
        parameters
      );
      expect(sumOf(reds(await renderChannel(frame, 'color'))) / 255 / (16 * 16)).toBeCloseTo(1, 1);

      const edge = pageOf(context.anari, [cardOf(context.anari, [0, 0, 1, 0, 1, SIDE, 0, SIDE])], {
        ...parameters,
        exposure: 1e4
      });
      const row = reds(await renderChannel(edge, 'color')).slice(0, SIDE);
      expect(row.findLastIndex(value => value > 0)).toBeGreaterThanOrEqual(bloomRadius);
      expect(row.findLastIndex(value => value > 0)).toBeLessThanOrEqual(bloomReach(bloom));
    }
  );

  test("an edge against a clear background has the surface's colour, with no fringe", async () => {
    const card = cardOf(context.anari, [4, 4, 20.5, 4, 20.5, 28, 4, 28], {color: [0.8, 0.2, 0.2]});
    const frame = pageOf(context.anari, [card], {...LINEAR, background: [0, 1, 0, 0]});
    await frame.settle({frames: 32});
    const color = await frame.map('color');
    const [inside, edge] = [pixelOf(color, 10, 16), pixelOf(color, 20, 16)];
    // Coarse snapping moves the edge by up to a sixteenth of the pixel.
    const snapped = (await snapsCoarsely(context.graphics)) ? 16 : 0;
    expect(Math.abs(edge[3] - 128)).toBeLessThan(10 + snapped);
    for (const channel of [0, 1, 2])
      expect(Math.abs(edge[channel] - inside[channel])).toBeLessThanOrEqual(1);
  });
});
