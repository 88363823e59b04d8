import {tileImage} from 'lumanari/clusters';
import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {countWhere, frameOf, instanceOf, renderChannel, surfaceOf} from '../support/scenes.ts';
import {placed} from '../support/shapes.ts';
import {imageOf} from '../textures/images.ts';
import {arrayOf, square} from '../textures/square.ts';
import {floor, litShares, pointsOf} from './stage.ts';

const SIZE = [64, 64];
/** Under the panes, looking down on the floor from -1 to 1. */
const BELOW = {position: [0, 0.5, 1e-4], direction: [0, -0.5, -1e-4], height: 2};
const CHECKS = 4;
const isSolidCheck = (x, z) =>
  (Math.floor(((x + 1) * CHECKS) / 2) + Math.floor(((z + 1) * CHECKS) / 2)) % 2 === 0;
const isNearCheckEdge = value =>
  Math.abs((value * CHECKS) / 2 - Math.round((value * CHECKS) / 2)) < 0.1;

const checksOf = side =>
  imageOf(side, side, (x, y) => [
    255,
    255,
    255,
    isSolidCheck((2 * x) / side - 1, (2 * y) / side - 1) ? 255 : 0
  ]);

describe('masked and translucent surfaces', () => {
  const context = useDevice({portable: true});

  /** Level panes from -1 to 1, each `[height, material]`, over a floor and under a sun. */
  function paneFrame(panes, camera = BELOW, renderer = {}) {
    const {anari} = context;
    const instance = panes.map(([height, material]) =>
      instanceOf(anari, anari.newSurface({geometry: square(anari), material}), [
        placed({at: [-1, height, -1], turn: [-Math.PI / 2, 0, 0], scale: [2, 2, 2]})
      ])
    );
    instance.push(instanceOf(anari, surfaceOf(anari, floor().mesh), floor().transforms));
    const light = [anari.newLight('directional', {direction: [0, -1, 0]})];
    const direct = {shadows: true, ambientRadiance: 0, ambientOcclusion: false, ...renderer};
    return frameOf(anari, anari.newWorld({instance, light}), camera, direct, SIZE);
  }

  function checkered(image = arrayOf(context.anari, checksOf(64))) {
    const color = context.anari.newSampler('image2D', {image});
    return context.anari.newMaterial('matte', {color, alphaMode: 'mask'});
  }

  /** Of the floor's pixels, under checks. */
  async function countWronglyLit(frame) {
    const points = await pointsOf(frame, BELOW);
    const shares = await litShares(context.anari, frame);
    const isWrong = ([x, , z], pixel) =>
      ![x, z].some(isNearCheckEdge) &&
      Math.abs(shares[pixel][0] - Number(!isSolidCheck(x, z))) > 0.01;
    return countWhere(points, isWrong);
  }

  const blended = opacity => context.anari.newMaterial('matte', {opacity, alphaMode: 'blend'});

  /** The mean share of light in the middle of the picture, and how far any pixel is from it. */
  async function middleShare(frame) {
    const all = await litShares(context.anari, frame);
    const middle = all.filter((_, pixel) =>
      [pixel % 64, pixel >> 6].every(at => at >= 8 && at < 56)
    );
    const mean = [0, 1, 2].map(
      channel => middle.reduce((sum, share) => sum + share[channel], 0) / middle.length
    );
    expect(countWhere(middle, ([share]) => Math.abs(share - mean[0]) > 0.02)).toBe(0);
    return mean;
  }

  test.each([
    ['hardware', 0],
    ['software', 64]
  ])('a mask cuts its holes in the %s rasteriser', async (_, softwareRasterLimit) => {
    const camera = {position: [0, 3, 1e-4], direction: [0, -3, -1e-4], height: 2.5};
    const frame = paneFrame([[1, checkered()]], camera, {softwareRasterLimit});
    await frame.settle();
    const points = (await pointsOf(frame, camera)).filter(([x, , z]) =>
      [x, z].every(value => Math.abs(value) < 1 && !isNearCheckEdge(value))
    );
    expect(points.length).toBeGreaterThan(1000);
    expect(countWhere(points, ([x, y, z]) => y > 0.5 !== isSolidCheck(x, z))).toBe(0);
  });

  test('a mask lets light through its holes, until its cutoff closes them', async () => {
    const material = checkered();
    const frame = paneFrame([[1, material]]);
    await frame.settle();
    expect(await countWronglyLit(frame)).toBe(0);

    material.setParameter('alphaCutoff', 0).commitParameters();
    frame.render();
    expect((await middleShare(frame))[0]).toBe(0);
  });

  test('a streamed mask that the camera never sees gets its tiles, and its shadow is redrawn', async () => {
    const tiled = tileImage({...checksOf(512), srgb: true});
    let open;
    const gate = new Promise(resolve => {
      open = resolve;
    });
    const readTile = tile => gate.then(() => tiled.readTile(tile));
    const frame = paneFrame([[1, checkered({...tiled, readTile})]]);
    const floorLight = async () =>
      (await renderChannel(frame, 'radiance')).filter((_, at) => at % 4 === 0);
    await floorLight();
    expect(new Set(await floorLight()).size).toBe(1);

    // As an application does, which never settles.
    open();
    await expect
      .poll(async () => new Set(await floorLight()).size, {timeout: 60_000})
      .toBeGreaterThan(1);
    await frame.settle();
    expect(await countWronglyLit(frame)).toBe(0);
  });

  test('blended panes each take their opacity, and follow it when it changes', async () => {
    const upper = blended(0.5);
    const frame = paneFrame([
      [2, upper],
      [1, blended(0.2)]
    ]);
    await frame.settle();
    expect((await middleShare(frame))[0]).toBeCloseTo(0.5 * 0.8, 2);
    upper.setParameter('opacity', 0.1).commitParameters();
    frame.render();
    expect((await middleShare(frame))[0]).toBeCloseTo(0.9 * 0.8, 2);
    upper.setParameter('alphaMode', 'opaque').commitParameters();
    frame.render();
    expect((await middleShare(frame))[0]).toBe(0);
  });

  test('a blended receiver is shaded by the pane above it, and not by itself', async () => {
    const brightness = async panes => {
      const frame = paneFrame([...panes, [0.2, blended(0.999)]]);
      await frame.settle();
      return (await renderChannel(frame, 'radiance'))[4 * (20 * 64 + 30)];
    };
    const open = await brightness([]);
    expect(open).toBeCloseTo(0.8 / Math.PI, 2);
    expect((await brightness([[1, blended(0.3)]])) / open).toBeCloseTo(0.7, 1);
  });

  test('thin glass tints the light, and a solid blocks it', async () => {
    const baseColor = [1, 0.5, 0.1];
    const glass = context.anari.newMaterial('physicallyBased', {
      baseColor,
      metallic: 0,
      roughness: 0,
      transmission: 1
    });
    const frame = paneFrame([[1, glass]]);
    await frame.settle();
    const reflected = 0.04;
    for (const [channel, share] of (await middleShare(frame)).entries())
      expect(share).toBeCloseTo(baseColor[channel] * (1 - reflected), 1);
    glass.setParameter('thickness', 0.1).commitParameters();
    frame.render();
    expect(await middleShare(frame)).toEqual([0, 0, 0]);
  });
});
