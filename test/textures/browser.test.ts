import {expect, test} from 'vitest';
import {describeInChromium, FROM_SOURCE, useVite} from '../browser/browser.ts';
import {linearFromSrgb} from '../support/numbers.ts';
import {BYTE_TOLERANCE, worstError} from './compare.ts';
import {imageOf, mipsOf, opaqueNoise, sampleLevels} from './images.ts';

describeInChromium('ImageBitmaps', open => {
  const root = new URL('page', import.meta.url).pathname;
  const site = useVite('development', () => ({...FROM_SOURCE, root}));

  /** The last 24 texels of each side, on 16 pixels. */
  function corner(width, height, settles) {
    const [across, down] = [24 / width, 24 / height];
    const inTransform = [across, 0, 0, 0, 0, down, 0, 0, 0, 0, 1, 0, 1 - across, 1 - down, 0, 1];
    const levels = mipsOf(imageOf(width, height, opaqueNoise), true);
    return [
      {width, height, settles, sampler: {inTransform}, options: {size: [16, 16]}},
      ([u, v]) => sampleLevels(levels, Math.log2(1.5), [1 + (u - 1) * across, 1 + (v - 1) * down])
    ];
  }

  test('a small one is whole at once; one past the texture limit shows its mean, then streams', async () => {
    const color = [200, 100, 50, 255];
    const cases = [
      corner(200, 150, false),
      [{width: 8300, height: 2, color}, () => color.map(byte => linearFromSrgb(byte / 255))],
      corner(8300, 40, true)
    ];
    const page = await open(site.url);
    const pictures = await page.evaluate(
      each => window.drawBitmaps(each),
      cases.map(([how]) => how)
    );
    for (const [index, [, expectedAt]] of cases.entries()) {
      expect(worstError(pictures[index], expectedAt), `case ${index}`).toBeLessThan(BYTE_TOLERANCE);
    }
  });

  test('one that is saved keeps the colour of nearly clear texels', async () => {
    const bytes = [200, 100, 50, 1, 10, 20, 30, 255];
    const page = await open(site.url);
    expect(await page.evaluate(each => window.saveBitmap(each), bytes)).toEqual(bytes);
  });
});
