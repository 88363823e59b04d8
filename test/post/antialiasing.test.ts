import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {sumOf} from '../support/numbers.ts';
import {change, renderChannel} from '../support/scenes.ts';
import {seededRandom} from '../support/shapes.ts';
import {cardOf, coverageOf, largestDifference, pageOf, reds, SIDE, shifted} from './page.ts';

const TILTED = [7.3, 5.2, 26.6, 9.9, 22.1, 27.4, 4.4, 20.7];
/** A fifth of a pixel wide. */
const WIRE = [29, 1, 29.2, 1, 30.9, 31, 30.7, 31];
const ALL = [-SIDE, -SIDE, 2 * SIDE, -SIDE, 2 * SIDE, 2 * SIDE, -SIDE, 2 * SIDE];

describe('temporal antialiasing', () => {
  const context = useDevice({portable: true});
  const picture = async frame => reds(await renderChannel(frame, 'radiance'));
  const renderSome = (frame, count, step = () => {}) => {
    for (let index = 1; index <= count; index++) {
      step(index);
      frame.render();
    }
  };

  /** Every pixel has a grey of its own, so that no clamp to the neighbours' range can hide a trail. */
  function speckledGround() {
    const random = seededRandom(3);
    const texels = Uint8Array.from({length: SIDE * SIDE * 4}, () => 30 + 225 * random());
    const image = context.anari.newArray({data: texels, dimensions: [SIDE, SIDE]});
    const color = context.anari.newSampler('image2D', {image, filter: 'nearest'});
    return cardOf(context.anari, [0, 0, SIDE, 0, SIDE, SIDE, 0, SIDE], {color, depth: 10});
  }

  test('is on by default, starts at the centres, and converges to the covered share of each pixel', async () => {
    const cards = [TILTED, WIRE].map(corners => cardOf(context.anari, corners));
    const frame = pageOf(context.anari, cards);
    const first = await picture(frame);
    expect(first.every(value => value < 0.01 || value > 0.99)).toBe(true);

    await frame.settle({frames: 255});
    const [settled, next] = [await picture(frame), await picture(frame)];
    expect(largestDifference(settled, coverageOf([TILTED, WIRE]))).toBeLessThan(0.025);
    expect(largestDifference(settled, next)).toBeLessThan(1 / 255);
  });

  test('follows a moving camera and a moving instance, and keeps their edges narrow', async () => {
    const card = cardOf(context.anari, TILTED);
    const frame = pageOf(context.anari, [card]);
    const [cameraStep, cardStep] = [0.23, 0.37];
    renderSome(frame, 24, index => {
      change(frame, 'camera', {position: [SIDE / 2, -SIDE / 2 - cameraStep * (index - 24), 1]});
      card.moveTo(cardStep * (index - 24), 0);
    });
    const moving = reds((await frame.map('radiance')).data);
    const truth = coverageOf([TILTED]);
    const squaredError = values =>
      values.reduce((sum, value, at) => sum + (value - truth[at]) ** 2, 0);
    expect(squaredError(moving)).toBeLessThan(0.5 * squaredError(truth.map(Math.round)));
  });

  test('keeps the light of small things far brighter than white while the camera moves', async () => {
    const lefts = [3, 9.3, 15.6, 21.9];
    const bars = lefts.map(x => [x, 4, x + 2, 4, x + 3, 28, x + 1, 28]);
    const cards = bars.map(corners => cardOf(context.anari, corners));
    const frame = pageOf(context.anari, cards, {ambientRadiance: 1000});
    renderSome(frame, 24, index =>
      change(frame, 'camera', {position: [SIDE / 2 + 0.13 * (index - 24), -SIDE / 2, 1]})
    );
    const light = sumOf(reds((await frame.map('radiance')).data));
    expect(Math.abs(light / (1000 * bars.length * 2 * 24) - 1)).toBeLessThan(0.03);
  });

  test('does not flash at a glint that jitter finds now and then', async () => {
    const glint = cardOf(context.anari, [16.1, 16.1, 16.4, 16.1, 16.4, 16.4, 16.1, 16.4]);
    const ground = cardOf(context.anari, ALL, {color: [0, 0, 0], depth: 1});
    const frame = pageOf(context.anari, [glint, ground], {ambientRadiance: 1000});
    let brightest = 0;
    for (let index = 0; index < 24; index++) {
      ground.moveTo(0.001 * index, 0);
      brightest = Math.max(brightest, ...(await picture(frame)));
    }
    expect(brightest).toBeGreaterThan(0);
    expect(brightest).toBeLessThan(1);
  });

  test('leaves no trail where something has moved away', async () => {
    const card = cardOf(context.anari, [0, 8, 6, 8, 6, 24, 0, 24], {color: [0.5, 0.5, 0.5]});
    const frame = pageOf(context.anari, [speckledGround(), card]);
    const alone = pageOf(context.anari, [speckledGround()], {temporalAntialiasing: false});
    renderSome(frame, 12);
    renderSome(frame, 6, index => card.moveTo(4 * index, 0));
    const [moved, ground] = [reds((await frame.map('radiance')).data), await picture(alone)];
    const isBehind = (_, at) => at % SIDE < 23;
    expect(largestDifference(moved.filter(isBehind), ground.filter(isBehind))).toBeLessThan(0.02);
  });

  test('leaves no trail along an edge that it passed in front of', async () => {
    const ground = cardOf(context.anari, [0, 16.5, SIDE, 16.5, SIDE, SIDE, 0, SIDE], {depth: 20});
    const card = cardOf(context.anari, [0, 8, 6, 8, 6, 24, 0, 24], {color: [1, 0, 0]});
    const frame = pageOf(context.anari, [ground, card]);
    renderSome(frame, 10, index => card.moveTo(2 * index, 0));
    const {data} = await frame.map('radiance');
    const redness = reds(data).map((red, at) => red - data[4 * at + 1]);
    expect(Math.max(...redness.filter((_, at) => at % SIDE < 18))).toBeLessThan(0.01);
  });

  test('shows a change of light on a texture at once', async () => {
    const frame = pageOf(context.anari, [speckledGround()]);
    renderSome(frame, 12);
    const before = await picture(frame);
    change(frame, 'renderer', {ambientRadiance: 0.8});
    const after = await picture(frame);
    expect(
      largestDifference(
        after,
        before.map(value => 0.8 * value)
      )
    ).toBeLessThan(0.01);
  });

  test('converges as well after moving, and starts afresh at another size or world', async () => {
    const card = cardOf(context.anari, TILTED);
    const frame = pageOf(context.anari, [card]);
    renderSome(frame, 8, index => card.moveTo(0.7 * (index - 7), 0));
    renderSome(frame, 200);
    const truth = coverageOf([shifted(TILTED, 0.7, 0)]);
    expect(largestDifference(await picture(frame), truth)).toBeLessThan(0.03);

    const isFresh = values => values.every(value => value < 0.01 || value > 0.99);
    frame.setParameters({size: [24, 24]}).commitParameters();
    expect(isFresh(await picture(frame))).toBe(true);
    renderSome(frame, 4);
    expect(isFresh(await picture(frame))).toBe(false);
    const world = context.anari.newWorld({instance: [card.instance]});
    frame.setParameters({world}).commitParameters();
    expect(isFresh(await picture(frame))).toBe(true);
  });

  test('keeps infinite radiance out of its history and its neighbours', async () => {
    const glaring = cardOf(context.anari, TILTED, {color: [1e4, 1e4, 1e4]});
    const frame = pageOf(context.anari, [glaring, cardOf(context.anari, ALL, {depth: 10})]);
    change(frame, 'renderer', {ambientRadiance: 1e38});
    renderSome(frame, 3, index => glaring.moveTo(0.3 * index, 0));
    change(frame, 'renderer', {ambientRadiance: 1});
    const after = await picture(frame);
    expect(after.every(value => value > 0.99 && value < 1.01e4)).toBe(true);
  });
});
