import {lookingAt, worldOf} from '../support/scenes.ts';
import {blob, cube, placed} from '../support/shapes.ts';

export const CAMERA = lookingAt([0.3, 1.2, 3], [0, 0.4, 0]);

/** Balls on the ground, which straddle the edges of tiles, under a sun. */
export function newStage(anari) {
  const material = {color: [0.8, 0.6, 0.4]};
  const ground = placed({at: [0, -1, 0], scale: [2.5, 1, 2.5]});
  const balls = [-1.2, 0, 1.1].map(x => placed({at: [x, 0.5, -x / 2], scale: [0.5, 0.5, 0.5]}));
  const objects = [
    {mesh: cube(), transforms: [ground], material},
    {mesh: blob(4), transforms: balls, material}
  ];
  const sun = anari.newLight('directional', {direction: [-1, -2, -1], irradiance: 3});
  return worldOf(anari, objects, [sun]);
}

/** Exports a picture and puts its tiles together. */
export async function stitch(frame, options) {
  const {width, height} = options;
  const tiles = [];
  let data: Float32Array | Uint32Array | Uint8Array;
  for await (const tile of frame.exportTiles(options)) {
    const components = tile.data.length / (tile.width * tile.height);
    const rowLength = tile.width * components;
    data ??= new tile.data.constructor(width * height * components);
    for (let row = 0; row < tile.height; row++) {
      const pixels = tile.data.subarray(row * rowLength, (row + 1) * rowLength);
      data.set(pixels, ((tile.y + row) * width + tile.x) * components);
    }
    tiles.push([tile.x, tile.y, tile.width, tile.height]);
  }
  return {data, width, height, tiles};
}
