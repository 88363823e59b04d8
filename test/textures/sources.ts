// One image of noise, behind sources that a test can watch and hold back.

import {tileCountOf, tileImage} from 'lumanari/clusters';
import {expect} from 'vitest';
import {BYTE_TOLERANCE, worstError} from './compare.ts';
import {imageOf, mipsOf, noise, sampleLevels} from './images.ts';
import {frameOf, showing} from './square.ts';

export const TILE_BYTES = 128 * 128 * 4;
export const SIDE = 1024;
export const image = imageOf(SIDE, SIDE, noise);
export const levels = mipsOf(image, true);
export const tiled = tileImage({...image, srgb: true});
export const tiles = await Promise.all(
  Array.from({length: tileCountOf(image)}, (_, tile) => tiled.readTile(tile))
);
export const [LEVEL_1, LEVEL_2, LEVEL_3, TAIL] = [64, 80, 84, 85];

/** A square of so many of the image's texels, from a corner. */
export const texelRegion = (x, y, side) => [x, y, side, side].map(value => value / SIDE);
export const onLevel = level => uv => sampleLevels(levels, level, uv);
export const tick = () => new Promise(resolve => setTimeout(resolve));

/** The image behind a source that lists its reads, and serves each once `serve` has resolved. */
export function watched(serve = () => {}) {
  const reads = [];
  const readTile = async (tile, signal) => {
    reads.push({tile, signal});
    await serve(tile);
    return tiles[tile];
  };
  return {source: {...tiled, readTile}, reads};
}

/** A source that serves a tile only when the test releases it. */
export function gated() {
  const gates = new Map();
  const release = tile => gates.get(tile)();
  return {...watched(tile => new Promise(open => gates.set(tile, open))), release};
}

/** What the tests of a suite on one device share. */
export function useStreaming(context) {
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

  return {frameShowing, warnings, bytesOf, run, levelShown};
}
