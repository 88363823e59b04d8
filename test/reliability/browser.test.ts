import {expect, test} from 'vitest';
import {describeInChromium, FROM_SOURCE, useVite} from '../browser/browser.ts';

describeInChromium('running out of GPU memory', open => {
  const root = new URL('page', import.meta.url).pathname;
  const site = useVite('development', () => ({...FROM_SOURCE, root}));

  test("the frame is drawn again, and the only WebGPU error is the page's own", async () => {
    const page = await open(site.url);
    expect(await page.evaluate(() => window.runOutOfMemory())).toEqual({
      albedo: [1, 0, 0],
      saved: expect.stringMatching(/read back: .* run out of memory/),
      statuses: [expect.stringMatching(/detail is lowered/)],
      errors: [expect.stringMatching(/debug group/i)]
    });
  });
});
