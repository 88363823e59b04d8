// Builds a quadtree of an environment's light, from which a kernel makes its blurred images.

import type {Buffer} from '@luma.gl/core';
import type {Environment} from '../../../device/index.ts';
import {mathWgsl} from '../../../wgsl/common/math.ts';
import {prefilterWgsl} from '../../../wgsl/lighting/prefilter.ts';
import {
  bind,
  constantsWgsl,
  type Gpu,
  kernel,
  Layout,
  type Source,
  structWgsl,
  Uniform
} from '../../gpu/index.ts';
import {type Flux, solidAngleOf} from './environment-distribution.ts';

/** Stands in the place of an alpha for the diffuse lobe. */
const COSINE_LOBE = 2;

/** Each image is twice as wide as high. Its outer rows lie on the poles, which floors face. */
const PREFILTERED_LEVELS = [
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

export const prefilteredLevelsSource: Source = [
  `const COSINE_LOBE = f32(${COSINE_LOBE});`,
  `const PREFILTERED_LEVEL_COUNT = ${PREFILTERED_LEVELS.length}u;`,
  `const PREFILTERED_LEVELS = array(${PREFILTERED_LEVELS.map(({alpha, rows}) => `vec2f(${alpha}, ${rows})`)});`
];

const FINEST_ROWS = 256;
const COARSEST_ROWS = 4;
const PREFILTER_THREADS = 64;

/** Its directions are sums, weighed by light and by solid angle. */
const FLUX_CELL = new Layout('FluxCell', {
  flux: 'vec3f',
  solidAngle: 'f32',
  toLight: 'vec3f',
  toCell: 'vec3f'
});

const BLUR = new Layout('Blur', {finestDepth: 'u32', leastAlpha: 'f32'});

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

/** Of the centre of a cell of a `Flux`. */
export function directionOf(cell: number, rows: number): number[] {
  const turn = Math.PI * (((cell % (2 * rows)) + 0.5) / rows - 1);
  const tilt = (Math.PI * (Math.floor(cell / (2 * rows)) + 0.5)) / rows;
  return [Math.sin(tilt) * Math.sin(turn), Math.cos(tilt), Math.sin(tilt) * Math.cos(turn)];
}

/** The levels of the quadtree, from the coarsest. */
function quadtreeOf({rows, values}: Flux): Float32Array[] {
  const {offsets, words} = FLUX_CELL;
  const finest = new Float32Array(2 * rows ** 2 * words);
  for (let cell = 0, at = 0; at < finest.length; cell++, at += words) {
    const direction = directionOf(cell, rows);
    const solidAngle = solidAngleOf(cell, rows);
    const brightness = values[3 * cell] + values[3 * cell + 1] + values[3 * cell + 2];
    for (let part = 0; part < 3; part++) {
      finest[at + offsets.flux + part] = values[3 * cell + part];
      finest[at + offsets.toLight + part] = direction[part] * brightness;
      finest[at + offsets.toCell + part] = direction[part] * solidAngle;
    }
    finest[at + offsets.solidAngle] = solidAngle;
  }
  const levels: Float32Array[] = [finest];
  for (let high = rows; high > COARSEST_ROWS; high /= 2)
    levels.unshift(halve(levels[0], high, words));
  return levels;
}

/** Narrower lobes would not blur an image of this size, so the image itself serves for them. */
export function leastAlphaOf({width, height}: Environment): number {
  return Math.min(Math.PI / Math.max(height, width / 2) / 4, 1);
}

/** Making it is all that compiling it ahead takes. */
export function prefilterKernel(gpu: Gpu) {
  return kernel(gpu, 'prefilter environment', {
    bindings: {
      blur: bind.uniform(BLUR),
      cells: bind.read('array<FluxCell>', structWgsl(FLUX_CELL)),
      texels: bind.write('array<u32>')
    },
    source: [
      constantsWgsl('', {COARSEST_ROWS, PREFILTER_THREADS}),
      mathWgsl,
      prefilteredLevelsSource,
      prefilterWgsl
    ]
  });
}

/**
 * Fills `texels` with every level, one after another, but for those below `leastAlpha`.
 * Call it between passes.
 */
export function prefilter(gpu: Gpu, flux: Flux, leastAlpha: number, texels: Buffer): void {
  const levels = quadtreeOf(flux);
  const cells = gpu.createBuffer(
    'quadtree of light',
    levels.reduce((sum, {byteLength}) => sum + byteLength, 0)
  );
  let address = 0;
  for (const level of levels) {
    gpu.uploads.write(cells, address, new Uint32Array(level.buffer));
    address += level.length;
  }
  const blur = new Uniform(gpu, BLUR);
  blur.write({finestDepth: levels.length - 1, leastAlpha});

  const workgroups = Math.ceil((2 * PREFILTERED_LEVELS[0].rows ** 2) / PREFILTER_THREADS);
  const pass = gpu.encoder.beginComputePass({label: 'prefilter environment'});
  prefilterKernel(gpu).dispatch(
    pass,
    {blur: blur.buffer, cells, texels},
    workgroups,
    PREFILTERED_LEVELS.length
  );
  pass.end();
  gpu.retire(cells, blur);
}
