// A closed scan with several textures, as an OBJ file.

import sharp from 'sharp';
import {blob} from '../support/shapes.ts';

/** Unequal and odd sizes, and coordinates that leave the unit square under each wrap mode. */
const TEXTURES = [
  {size: [512, 512], reach: 1},
  {size: [301, 173], reach: 1},
  {size: [64, 128], reach: 1.7},
  {size: [200, 200], reach: 1.5, options: '-clamp on'},
  {size: [128, 96], reach: 1, options: '-s 0.5 0.8 -o 0.3 0.1'},
  undefined
];

/** Waves in a hue of their own. They are level at the edges, where mip levels would clamp unalike. */
export function texturePng([width, height], seed) {
  const wave = (at, turns) => 128 + 100 * Math.cos(Math.PI * (2 * at + turns));
  const reds = Array.from({length: width}, (_, x) => wave((2 * x + 1) / width, seed));
  const texels = new Uint8Array(width * height * 4).fill(255);
  for (let y = 0, at = 0; y < height; y++) {
    const green = wave((y + 0.5) / height, seed >> 1);
    for (let x = 0; x < width; x++, at += 4) {
      texels[at] = reds[x];
      texels[at + 1] = green;
      texels[at + 2] = 50 * seed;
    }
  }
  return sharp(texels, {raw: {width, height, channels: 4}})
    .png()
    .toBuffer();
}

/** Each triangle takes the texture of the side of a cube that it lies towards. */
export async function scanFiles(n) {
  const {positions, indices} = blob(n);
  const pointAt = vertex => [...positions.subarray(vertex * 3, vertex * 3 + 3)];
  const lines = ['mtllib scan.mtl'];
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    lines.push(`v ${pointAt(vertex).join(' ')}`);
  }
  for (let first = 0; first < indices.length; first += 3) {
    const corners = [...indices.subarray(first, first + 3)];
    const middle = [0, 1, 2].map(axis => corners.reduce((sum, at) => sum + pointAt(at)[axis], 0));
    const axis = middle.map(Math.abs).indexOf(Math.max(...middle.map(Math.abs)));
    const side = 2 * axis + Number(middle[axis] < 0);
    for (const point of corners.map(pointAt)) {
      const across = [1, 2].map(turn => point[(axis + turn) % 3] / Math.abs(point[axis]));
      lines.push(`vt ${across.map(at => 0.5 + 0.5 * at * (TEXTURES[side]?.reach ?? 1)).join(' ')}`);
    }
    lines.push(`usemtl side${side}`, `f ${corners.map((at, k) => `${at + 1}/${k - 3}`).join(' ')}`);
  }
  const files = {'scan.obj': lines.join('\n'), 'scan.mtl': ''};
  for (const [side, texture] of TEXTURES.entries()) {
    files['scan.mtl'] += `newmtl side${side}\nKd 0.7 0.2 0.1\n`;
    if (!texture) continue;
    files['scan.mtl'] += `map_Kd ${texture.options ?? ''} ${side}.png\n`;
    files[`${side}.png`] = await texturePng(texture.size, side);
  }
  return files;
}
