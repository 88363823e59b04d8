// Blurs an environment by GGX lobes seen head on (Karis, "Real Shading in Unreal Engine 4", 2013).
// Sampling the lobe would miss a small sun, so this sums over a quadtree instead, whose cells act
// from the centres of their light: fine ones where the lobe changes fast, coarse ones elsewhere.

import {type Environment, packTexel} from '../../../device/index.ts';
import {type Flux, solidAngleOf} from './environment-distribution.ts';

/** Stands in the place of an alpha for the diffuse lobe. */
export const COSINE_LOBE = 2;

/** Each image is twice as wide as high. Its outer rows lie on the poles, which floors face. */
export const PREFILTERED_LEVELS = [
  {alpha: 0.0225, rows: 128},
  {alpha: 0.045, rows: 96},
  {alpha: 0.09, rows: 64},
  {alpha: 0.17, rows: 40},
  {alpha: 0.32, rows: 32},
  {alpha: 0.58, rows: 32},
  {alpha: 1, rows: 16},
  {alpha: COSINE_LOBE, rows: 32}
];

export const PREFILTERED_WORDS = PREFILTERED_LEVELS.reduce((sum, {rows}) => sum + 2 * rows ** 2, 0);

const FINEST_ROWS = 256;
const COARSEST_ROWS = 4;
/** A cell is taken whole if it spans less than this share of the angle over which the lobe changes. */
const OPENING = 0.6;
/** In radians. A broad lobe has a kink at the horizon, which wider cells would round off. */
const WIDEST_CELL = 0.21;
const BROAD_ALPHA = 0.25;

/** A cell's numbers: flux by colour, the direction of its light, its own, and its solid angle. */
const [RED, TO_LIGHT, TO_CELL, SOLID_ANGLE, CELL_LENGTH] = [0, 3, 6, 9, 10];

/** Adds each two by two cells into one. */
function halve(values: Float32Array, rows: number, cellLength: number): Float32Array {
  const halved = new Float32Array(values.length / 4);
  for (let y = 0, at = 0; y < rows; y++) {
    for (let x = 0; x < 2 * rows; x++) {
      const parent = ((y >> 1) * rows + (x >> 1)) * cellLength;
      for (let part = 0; part < cellLength; part++) halved[parent + part] += values[at++];
    }
  }
  return halved;
}

/** No finer than `prefilter` can use. */
export function coarsened({rows, values}: Flux): Flux {
  if (rows <= FINEST_ROWS) return {rows, values};
  return coarsened({rows: rows / 2, values: halve(values, rows, 3)});
}

/** @param inset How far the first and the last row lie from the poles, in rows. */
export function directionOf(texel: number, rows: number, inset: number): number[] {
  const turn = Math.PI * (((texel % (2 * rows)) + 0.5) / rows - 1);
  const tilt = (Math.PI * (Math.floor(texel / (2 * rows)) + inset)) / (rows - 1 + 2 * inset);
  return [Math.sin(tilt) * Math.sin(turn), Math.cos(tilt), Math.sin(tilt) * Math.cos(turn)];
}

function normalizeAt(cells: Float32Array, at: number): void {
  const length = Math.sqrt(cells[at] ** 2 + cells[at + 1] ** 2 + cells[at + 2] ** 2) || 1;
  for (let axis = 0; axis < 3; axis++) cells[at + axis] /= length;
}

/** The levels of the quadtree, from the coarsest. */
function quadtreeOf({rows, values}: Flux): Float32Array[] {
  const finest = new Float32Array(2 * rows ** 2 * CELL_LENGTH);
  for (let cell = 0, at = 0; at < finest.length; cell++, at += CELL_LENGTH) {
    const direction = directionOf(cell, rows, 0.5);
    const solidAngle = solidAngleOf(cell, rows);
    const brightness = values[3 * cell] + values[3 * cell + 1] + values[3 * cell + 2];
    for (let part = 0; part < 3; part++) {
      finest[at + RED + part] = values[3 * cell + part];
      finest[at + TO_LIGHT + part] = direction[part] * brightness;
      finest[at + TO_CELL + part] = direction[part] * solidAngle;
    }
    finest[at + SOLID_ANGLE] = solidAngle;
  }
  const levels: Float32Array[] = [finest];
  for (let high = rows; high > COARSEST_ROWS; high /= 2) {
    levels.unshift(halve(levels[0], high, CELL_LENGTH));
  }
  for (const cells of levels) {
    for (let at = 0; at < cells.length; at += CELL_LENGTH) {
      normalizeAt(cells, at + TO_LIGHT);
      normalizeAt(cells, at + TO_CELL);
    }
  }
  return levels;
}

/** The distribution of the half vector, times Smith's masking of the light, up to a factor. */
function lobeAt(cosine: number, squaredAlpha: number): number {
  if (cosine <= 0 || squaredAlpha > 1) return Math.max(cosine, 0);
  const root = 1 - cosine + squaredAlpha * (1 + cosine);
  const stretched = Math.sqrt(squaredAlpha + (1 - squaredAlpha) * cosine * cosine);
  return cosine / (root * root * (cosine + stretched));
}

/** Gives the packed mean of the radiance under a lobe about a direction. */
function blurBy(levels: Float32Array[], alpha: number) {
  const squaredAlpha = alpha ** 2;
  const widest = alpha > BROAD_ALPHA ? WIDEST_CELL : Math.PI;
  const sums = new Float64Array(4);
  const axis = new Float64Array(3);
  const cosineTo = (cells: Float32Array, at: number) =>
    axis[0] * cells[at] + axis[1] * cells[at + 1] + axis[2] * cells[at + 2];

  function add(level: number, x: number, y: number): void {
    const cells = levels[level];
    const rows = COARSEST_ROWS << level;
    const at = (y * 2 * rows + x) * CELL_LENGTH;
    const span = Math.PI / rows;
    const cosine = cosineTo(cells, at + TO_CELL);
    if (cosine < -0.75 * span) return;
    const squaredScale = 2 * (1 - cosine) + squaredAlpha;
    const isTooWide = span > widest || span * span > OPENING ** 2 * squaredScale;
    if (isTooWide && level + 1 < levels.length) {
      for (let child = 0; child < 4; child++) {
        add(level + 1, 2 * x + (child & 1), 2 * y + (child >> 1));
      }
      return;
    }
    const weight = lobeAt(cosineTo(cells, at + TO_LIGHT), squaredAlpha);
    for (let channel = 0; channel < 3; channel++) sums[channel] += weight * cells[at + channel];
    sums[3] += lobeAt(cosine, squaredAlpha) * cells[at + SOLID_ANGLE];
  }

  return (direction: number[]) => {
    axis.set(direction);
    sums.fill(0);
    for (let y = 0; y < COARSEST_ROWS; y++)
      for (let x = 0; x < 2 * COARSEST_ROWS; x++) add(0, x, y);
    return packTexel(sums[0] / sums[3], sums[1] / sums[3], sums[2] / sums[3]);
  };
}

/** Narrower lobes would not blur an image of this size, so the image itself serves for them. */
export function leastAlphaOf({width, height}: Environment): number {
  return Math.min(Math.PI / Math.max(height, width / 2) / 4, 1);
}

/** The texels of every level, one after another. Those below `leastAlpha` stay black. */
export function prefilter(flux: Flux, leastAlpha: number): Uint32Array {
  const levels = quadtreeOf(flux);
  const texels = new Uint32Array(PREFILTERED_WORDS);
  let at = 0;
  for (const {alpha, rows} of PREFILTERED_LEVELS) {
    const blur = blurBy(levels, alpha);
    const count = alpha < leastAlpha ? 0 : 2 * rows ** 2;
    for (let texel = 0; texel < count; texel++)
      texels[at + texel] = blur(directionOf(texel, rows, 0));
    at += 2 * rows ** 2;
  }
  return texels;
}
