// Each kind of allocation fails in turn, since each is used by other calls before WebGPU tells of it.

import {Texture} from '@luma.gl/core';
import {expect} from 'vitest';
import {cube, placed} from '../../support/shapes.ts';
import {expectSamePicture, pictureOf} from './pictures.ts';
import {FRONT, meshParameters, newFrame, newStage, SIZE} from './stage.ts';

export const LOWERED = {
  severity: 'warning',
  message: expect.stringMatching(/run out of memory, so detail is lowered/)
};

/** The image does not fit the budget whole, so it is read back and streamed. */
const WIDE_IMAGE = {width: 1100, height: 130};
const MAGNIFYING = placed({scale: [0.01, 0.01, 1]});
const RENDERER = {textureBudgetBytes: 1 << 20, bloomIntensity: 0.1};

/** Luma.gl numbers what has no label. */
const kindOf = (label: string) => label.replace(/\d+/g, '');

function addEveryKindOfMemory(anari, {world}, texture) {
  const tinted = (side, Kind, value) =>
    anari.newArray({data: new Kind(4 * side * side).fill(value), dimensions: [side, side]});
  const looks = [
    {baseColor: anari.newSampler('image2D', {image: texture, inTransform: MAGNIFYING})},
    {baseColor: anari.newSampler('image2D', {image: tinted(16, Uint8Array, 200)})},
    {alphaMode: 'blend', opacity: 0.5},
    {transmission: 1, roughness: 0.2},
    {emissive: [0.5, 0.5, 0.2]}
  ];
  const geometry = anari.newGeometry('triangle', meshParameters(cube()));
  const boxes = looks.map((look, index) => {
    const material = anari.newMaterial('physicallyBased', {metallic: 0, ...look});
    return anari.newInstance({
      group: anari.newGroup({surface: [anari.newSurface({geometry, material})]}),
      transform: placed({at: [index - 2, 0.4, 1.8], scale: [0.3, 0.3, 0.3]})
    });
  });
  const sky = anari.newLight('hdri', {radiance: tinted(8, Float32Array, 0.2)});
  const {instance, light} = world.getParameters();
  world.setParameters({instance: [...instance, ...boxes], light: [...light, sky]});
  world.commitParameters();
}

/** Draws in a loop, deforms a mesh, resizes, settles and reads all that can be read. */
async function live({anari, graphics}, runtime, texture) {
  const stage = newStage(anari);
  addEveryKindOfMemory(anari, stage, texture);
  const frame = newFrame(anari, runtime, stage.world, FRONT, [9, 7]);
  frame.state.renderer.setParameters(RENDERER).commitParameters();
  const {geometry} = stage.ball.state;
  try {
    frame.render();
    graphics.submit();
    await frame.settle();
    const positions = geometry.getParameter('vertex.position').map(value => 0.9 * value);
    geometry.setParameter('vertex.position', positions).commitParameters();
    frame.setParameter('size', SIZE).commitParameters().render();
    graphics.submit();
    await frame.settle();
    await Promise.all([frame.map('color'), frame.pick(8, 6), frame.readStatistics()]);
    return await pictureOf(frame);
  } finally {
    frame.destroy();
  }
}

/** The context fails the test on any WebGPU error. */
export async function checkEachRefusal(context, runtime) {
  const {anari, graphics, ledger, statuses} = context;
  const usage = Texture.SAMPLE | Texture.RENDER;
  const texture = graphics.createTexture({...WIDE_IMAGE, format: 'rgba8unorm', usage});
  try {
    const kinds = new Set<string>();
    ledger.refuses = label => {
      kinds.add(kindOf(label));
      return false;
    };
    const expected = await live(context, runtime, texture);
    expect([...kinds]).toEqual(expect.arrayContaining(['upload ring', 'tile pool', 'texels']));
    for (const kind of kinds) {
      anari.replaceDevice(graphics);
      statuses.length = 0;
      const {refusalCount} = ledger;
      ledger.refuses = label => kindOf(label) === kind && ledger.refusalCount === refusalCount;
      expectSamePicture(await live(context, runtime, texture), expected, runtime);
      expect(statuses, kind).toEqual([LOWERED]);
    }
  } finally {
    ledger.refuses = () => false;
    texture.destroy();
  }
}
