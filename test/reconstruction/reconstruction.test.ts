import {describe, expect, test} from 'vitest';
import {cardOf, coverageOf, largestDifference, pageOf, reds, SIDE, shifted} from '../post/page.ts';
import {useDevice} from '../support/gpu.ts';
import {sumOf} from '../support/numbers.ts';
import {change, lookingAt, pixelOf, renderChannel, worldOf} from '../support/scenes.ts';
import {cube, placed} from '../support/shapes.ts';

const TILTED = [7.3, 5.2, 26.6, 9.9, 22.1, 27.4, 4.4, 20.7];
const FIXED = {adaptiveResolution: false, maxBounces: 2};
/** No frame is this quick, so the scale falls to its least. */
const HURRIED = {adaptiveResolution: true, targetFrameTimeMilliseconds: 1e-6};

const radianceOf = async frame => reds((await frame.map('radiance')).data);
const errorOf = (values, truth) =>
  Math.sqrt(sumOf(values.map((value, at) => (value - truth[at]) ** 2)) / values.length);

describe('reconstruction', () => {
  const context = useDevice({portable: true});
  const page = (cards, parameters) =>
    pageOf(context.anari, cards, {...FIXED, ...parameters}, 'raytrace');

  /** Renders as an application would, which lets the times of frames come back. */
  async function play(frame, count, step = () => {}) {
    let statistics;
    for (let index = 1; index <= count; index++) {
      step(index);
      statistics = frame.render();
      context.graphics.submit();
      await context.graphics.handle.queue.onSubmittedWorkDone();
    }
    return statistics.rayTracing;
  }

  /** A block on the floor under a low roof, where the sky comes in from the sides. */
  function shelter(parameters, side = 40) {
    const {anari} = context;
    const transforms = [
      placed({at: [0, -0.1, 0], scale: [6, 0.1, 6]}),
      placed({at: [0, 3, 0], scale: [4, 0.1, 4]}),
      placed({at: [0, 0.5, 0], turn: [0, 0.5, 0], scale: [0.5, 0.5, 0.5]})
    ];
    return anari.newFrame({
      world: worldOf(anari, [{mesh: cube(), transforms}]),
      camera: anari.newCamera('perspective', lookingAt([0, 2.5, 2])),
      renderer: anari.newRenderer('raytrace', {ambientRadiance: 1, ...FIXED, ...parameters}),
      size: [side, side]
    });
  }
  const moveBack = (frame, left) => change(frame, 'camera', lookingAt([0.04 * left, 2.5, 2]));

  test('one denoised path a frame, in motion, beats 32 raw ones and keeps the light', async () => {
    const [converged, raw] = [1, 2].map(samplingSeed => shelter({denoise: false, samplingSeed}));
    await converged.settle({frames: 256});
    await raw.settle({frames: 32});
    const frame = shelter();
    moveBack(frame, 24);
    await frame.settle();
    await play(frame, 24, index => moveBack(frame, 24 - index));

    const [truth, noisy, denoised] = await Promise.all([converged, raw, frame].map(radianceOf));
    expect(errorOf(denoised, truth)).toBeLessThan(0.8 * errorOf(noisy, truth));
    expect(Math.abs(sumOf(denoised) / sumOf(truth) - 1)).toBeLessThan(0.03);

    change(frame, 'renderer', {ambientRadiance: 0.25});
    await play(frame, 8);
    expect(Math.abs(sumOf(await radianceOf(frame)) / sumOf(truth) - 0.25)).toBeLessThan(0.06);
  });

  test('several paths a frame, which share one filtering, beat one', async () => {
    const converged = shelter({denoise: false, samplesPerPixel: 16, samplingSeed: 1}, 24);
    await converged.settle({frames: 32});
    const truth = await radianceOf(converged);
    const errors = [];
    for (const samplesPerPixel of [1, 4]) {
      const frame = shelter({samplesPerPixel}, 24);
      moveBack(frame, 8);
      await frame.settle();
      await play(frame, 8, index => moveBack(frame, 8 - index));
      errors.push(errorOf(await radianceOf(frame), truth));
    }
    expect(errors[1]).toBeLessThan(0.85 * errors[0]);
  });

  test('a mirror image stays sharp and in place while the camera moves', async () => {
    const {anari} = context;
    const bars = [-1, 0, 1].map(x => placed({at: [x, 1, -1], scale: [0.2, 1, 0.1]}));
    const world = worldOf(anari, [{mesh: cube(), transforms: bars, material: {color: [0, 0, 0]}}]);
    const mirror = anari.newSurface({
      geometry: anari.newGeometry('quad', {width: 20}),
      material: anari.newMaterial('physicallyBased', {metallic: 1, roughness: 0.02})
    });
    world.setParameters({surface: [mirror]}).commitParameters();
    const [converged, frame] = [false, true].map(denoise =>
      shelter({denoise, background: [1, 1, 1, 1]})
        .setParameters({world})
        .commitParameters()
    );
    await converged.settle({frames: 32});
    moveBack(frame, 16);
    await frame.settle();
    await play(frame, 16, index => moveBack(frame, 16 - index));

    const [truth, denoised] = await Promise.all([converged, frame].map(radianceOf));
    const {data: normals} = await frame.map('normal');
    const isDarkImage = (_, at) => normals[3 * at + 1] > 0.9 && truth[at] < 0.05;
    const image = denoised.filter(isDarkImage);
    expect(image.length).toBeGreaterThan(50);
    expect(sumOf(image) / image.length).toBeLessThan(0.2);
  });

  /** The shadow of a card that is out of sight, on a page that the sun alone makes white. */
  function shadowedPage(parameters) {
    const {anari} = context;
    const sheet = cardOf(anari, [-20, -20, 60, -20, 60, 60, -20, 60]);
    const caster = cardOf(anari, shifted(TILTED, 100, 0), {depth: -100, color: [0, 0, 0]});
    const frame = page([sheet, caster], {ambientRadiance: 0, ...parameters});
    const sun = {direction: [-1, 0, -1], irradiance: Math.PI * Math.SQRT2};
    change(frame, 'world', {light: [anari.newLight('directional', sun)]});
    return frame;
  }
  const panBack = (frame, left) =>
    change(frame, 'camera', {position: [SIDE / 2 + 0.27 * left, -SIDE / 2 + 0.13 * left, 1]});
  const UNSHADOWED = coverageOf([TILTED]).map(share => 1 - share);

  // A ray through each centre errs by 0.076 here, and one for every four pixels by 0.17.
  test.each([
    [1, 0.035],
    [0.5, 0.09]
  ])('in motion at scale %d, a hard shadow keeps its edge', async (resolutionScale, error) => {
    const frame = shadowedPage({resolutionScale});
    panBack(frame, 24);
    await frame.settle();
    await play(frame, 24, index => panBack(frame, 24 - index));
    expect(errorOf(await radianceOf(frame), UNSHADOWED)).toBeLessThan(error);
  });

  test('in motion, black print does not darken the page beside it', async () => {
    const {anari} = context;
    const sheet = cardOf(anari, [-20, -20, 60, -20, 60, 60, -20, 60], {depth: 0.01});
    const frame = page([sheet, cardOf(anari, TILTED, {color: [0, 0, 0]})]);
    panBack(frame, 32);
    await frame.settle();
    await play(frame, 32, index => panBack(frame, 32 - index));
    expect(errorOf(await radianceOf(frame), UNSHADOWED)).toBeLessThan(0.05);
  });

  test.each([1, 0.5])('at scale %d, a blended veil is smooth and true', async scale => {
    const {anari} = context;
    const sheetOf = (depth, parameters) => {
      const card = cardOf(anari, [-20, -20, 60, -20, 60, 60, -20, 60], {depth});
      const [surface] = card.instance.getParameter('group').getParameter('surface');
      const material = anari.newMaterial('physicallyBased', parameters);
      surface.setParameters({material}).commitParameters();
      return card;
    };
    const veil = {
      baseColor: [0.1, 1, 0.1],
      metallic: 0,
      specular: 0,
      alphaMode: 'blend',
      opacity: 0.4
    };
    const frame = page([sheetOf(0, veil), sheetOf(1, {unlit: true})], {resolutionScale: scale});
    const truth = new Array(SIDE * SIDE).fill(0.4 * 0.1 + 0.6);
    // Of 32 paths that each stop at the veil or pass it.
    const rawError = 0.9 * Math.sqrt((0.4 * 0.6) / 32);
    const expectVeil = async () => {
      const picture = await radianceOf(frame);
      expect(sumOf(picture) / sumOf(truth)).toBeCloseTo(1, 1);
      expect(errorOf(picture, truth)).toBeLessThan(rawError);
    };
    panBack(frame, 12);
    await frame.settle({frames: 8});
    await expectVeil();
    await play(frame, 12, index => panBack(frame, 12 - index));
    await expectVeil();
  });

  test('undenoised, a lone path in motion goes through its centre, and stays out of the mean', async () => {
    const frame = shadowedPage({denoise: false});
    panBack(frame, 1);
    await frame.settle();
    await play(frame, 1, () => panBack(frame, 0));
    const isWrong = (light, at) =>
      Math.abs(UNSHADOWED[at] - 0.5) > 0.02 && Math.abs(light - Math.round(UNSHADOWED[at])) > 1e-4;
    // Only at a corner may the centre lie in the lesser part of a pixel.
    expect((await radianceOf(frame)).filter(isWrong).length).toBeLessThanOrEqual(4);
    expect((await play(frame, 32)).accumulatedSamples).toBe(32);
    expect(errorOf(await radianceOf(frame), UNSHADOWED)).toBeLessThan(0.015);
  });

  test('a resting picture ends as the plain mean of its paths, to the bit', async () => {
    const [denoised, plain] = [true, false].map(denoise =>
      shelter({denoise, samplesPerPixel: 32}, 6)
    );
    const {rayTracing} = await denoised.settle({frames: 32});
    await plain.settle({frames: 32});
    expect(rayTracing).toMatchObject({accumulatedSamples: 1024, resolutionScale: 1});
    expect(await radianceOf(denoised)).toEqual(await radianceOf(plain));
  });

  test.each([true, false])(
    'a sixteenth of the paths gives sharp edges, with denoise %s',
    async denoise => {
      const card = cardOf(context.anari, TILTED, {color: [0.5, 0.5, 0.5]});
      const frame = page([card], {denoise, resolutionScale: 0.25, background: [2, 2, 2, 1]});
      await frame.settle();
      const statistics = await play(frame, 3, index => card.moveTo(3 - index, 0));
      expect(statistics).toMatchObject({
        internalWidth: 8,
        internalHeight: 8,
        sampledPixelCoverage: 1 / 16
      });

      const picture = await radianceOf(frame);
      const coverage = coverageOf([TILTED]);
      const isSurrounded = (share, at) =>
        [0, 1, -1, SIDE, -SIDE].every(step => coverage[at + step] === share);
      const inside = picture.filter((_, at) => isSurrounded(1, at));
      expect(sumOf(inside) / inside.length).toBeCloseTo(0.5, 1);
      expect(Math.max(...inside)).toBeLessThan(1);
      expect(Math.min(...picture.filter((_, at) => isSurrounded(0, at)))).toBeGreaterThan(1.99);
    }
  );

  test('something that moves leaves no trail', async () => {
    const card = cardOf(context.anari, [0, 8, 6, 8, 6, 24, 0, 24]);
    const frame = page([card], {background: [0.1, 0.1, 0.1, 1]});
    await frame.settle({frames: 8});
    await play(frame, 6, index => card.moveTo(3.3 * index, 0));
    const picture = await frame.map('radiance');
    const behind = reds(picture.data).filter((_, at) => at % SIDE < 18);
    expect(
      largestDifference(
        behind,
        behind.map(() => 0.1)
      )
    ).toBeLessThan(1e-3);
    expect(pixelOf(picture, 23, 16)[0]).toBeCloseTo(1, 1);
  });

  test('the budget lowers the scale, a resting view still converges, and settling ignores it', async () => {
    const frame = page([cardOf(context.anari, TILTED)], {
      ...HURRIED,
      denoise: false,
      samplesPerPixel: 8,
      minimumResolutionScale: 0.5
    });
    await frame.settle();
    const hurried = await play(frame, 48);
    expect(hurried.resolutionScale).toBe(0.5);
    expect(hurried.frameTimeMilliseconds).toBeGreaterThan(0);
    expect(errorOf(await radianceOf(frame), coverageOf([TILTED]))).toBeLessThan(0.02);

    // Red rises with the count of paths: the noisy edge gets them, and the empty corner does without.
    change(frame, 'renderer', {debugView: 'history'});
    const counts = {data: await renderChannel(frame, 'radiance'), width: SIDE, height: SIDE};
    expect(pixelOf(counts, 16, 7)[0]).toBeGreaterThan(pixelOf(counts, 30, 30)[0] + 0.2);

    expect((await frame.settle()).rayTracing).toMatchObject({
      resolutionScale: 1,
      internalWidth: SIDE
    });
  });

  test.each([true, false])('a lens blurs an edge out of focus, with denoise %s', async denoise => {
    const card = cardOf(context.anari, [-20, -20, 16, -20, 16, 52, -20, 52], {depth: 9});
    const frame = page([card], {denoise});
    // The card is twice as far as the focus, so its blur is a disc as large as the aperture.
    change(frame, 'camera', {apertureRadius: 6, focusDistance: 5});
    await frame.settle({frames: 16});
    const picture = await radianceOf(frame);
    for (const x of [8, 12, 14, 17, 19, 23]) {
      const cosine = Math.min(Math.max((x + 0.5 - 16) / 6, -1), 1);
      const segment = (Math.acos(cosine) - cosine * Math.sqrt(1 - cosine ** 2)) / Math.PI;
      expect(sumOf(picture.filter((_, at) => at % SIDE === x)) / SIDE).toBeCloseTo(segment, 1);
    }
  });

  test('older paths fade out past `historySampleLimit`, and seeds differ', async () => {
    const frames = [{historySampleLimit: 4}, {}, {samplingSeed: 1}].map(parameters =>
      shelter({denoise: false, ...parameters}, 16)
    );
    const statistics = await Promise.all(frames.map(frame => frame.settle({frames: 48})));
    expect(statistics.map(({rayTracing}) => rayTracing.accumulatedSamples)).toEqual([4, 48, 48]);
    const [limited, whole, other] = await Promise.all(frames.map(radianceOf));
    expect(errorOf(other, whole)).toBeGreaterThan(0);
    expect(errorOf(limited, whole)).toBeGreaterThan(1.5 * errorOf(other, whole));
  });

  test('a long frame is traced in bands and submissions, and no pixel is missed', async () => {
    const frame = page([cardOf(context.anari, [0, 0, 1, 0, 1, 1, 0, 1])], {
      denoise: false,
      background: [3, 2, 1, 1]
    });
    // One path a frame is a slow rate on any GPU, so the budget splits as finely as it ever does.
    frame.setParameters({size: [1, 1]}).commitParameters();
    await frame.settle();
    await play(frame, 5);
    frame.setParameters({size: [600, 450]}).commitParameters();
    change(frame, 'camera', {position: [100, 0, 1]});
    const encoder = context.graphics.commandEncoder;
    frame.render();
    expect(context.graphics.commandEncoder).not.toBe(encoder);
    const {data} = await frame.map('radiance');
    expect(data.every((value, at) => value === [3, 2, 1, 1][at % 4])).toBe(true);
  });
});
