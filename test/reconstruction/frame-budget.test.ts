import {describe, expect, test} from 'vitest';
import {FrameBudget} from '../../src/runtimes/raytrace/reconstruction/frame-budget.ts';
import {seededRandom} from '../support/shapes.ts';

const PIXELS = 1920 * 1080;
const OPTIONS = {
  adaptiveResolution: true,
  resolutionScale: 1,
  minimumResolutionScale: 0.25,
  targetFrameTimeMilliseconds: 20
};

/** The scales of frames whose costs come back two frames late. */
function scalesOf(budget, millisecondsAt, options = OPTIONS, frames = 60) {
  const inFlight = [];
  return Array.from({length: frames}, (_, frame) => {
    const scale = budget.nextScale(options, false);
    inFlight.push({
      scale,
      pathCount: PIXELS * scale ** 2,
      milliseconds: millisecondsAt(scale, frame)
    });
    if (inFlight.length > 2) budget.record(inFlight.shift());
    return scale;
  });
}

describe('the frame budget', () => {
  test('settles on a scale that fits, and holds it though the times vary', () => {
    const random = seededRandom(1);
    for (let trial = 0; trial < 50; trial++) {
      const [fixed, paths] = [8 * random(), 25 + 120 * random()];
      const cost = scale => fixed + paths * scale ** 2;
      const last = scalesOf(
        new FrameBudget(),
        scale => cost(scale) * (0.97 + 0.06 * random())
      ).slice(30);
      expect(new Set(last).size).toBeLessThanOrEqual(2);
      expect(last.filter((scale, at) => at > 0 && scale > last[at - 1])).toEqual([]);
      expect(cost(last.at(-1))).toBeLessThan(20 / 0.97);
      expect(cost(last.at(-1))).toBeGreaterThan(12);
    }
  });

  test('ignores one stall, and recovers when frames get cheaper', () => {
    const budget = new FrameBudget();
    expect(new Set(scalesOf(budget, (_, frame) => (frame === 5 ? 3000 : 5)))).toEqual(new Set([1]));
    expect(scalesOf(budget, () => 1000).at(-1)).toBe(0.25);
    expect(scalesOf(budget, scale => 10 * scale ** 2).at(-1)).toBe(1);
  });

  test('keeps to `resolutionScale` only while something changes', () => {
    for (const adaptiveResolution of [true, false]) {
      const options = {...OPTIONS, adaptiveResolution, resolutionScale: 0.5};
      const budget = new FrameBudget();
      expect(new Set(scalesOf(budget, () => 1, options))).toEqual(new Set([0.5]));
      expect(budget.nextScale(options, true)).toBe(1);
    }
  });

  test('keeps the submissions of a slow frame short', () => {
    const budget = new FrameBudget();
    scalesOf(budget, () => 3000, {...OPTIONS, adaptiveResolution: false});
    expect((budget.pathsPerSubmission / PIXELS) * 3000).toBeLessThan(750);
  });
});
