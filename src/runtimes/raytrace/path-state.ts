// What the kernels of a wavefront keep of each path. Each row of a struct lies with that row of all
// the other slots, so that neighbouring threads read and write neighbouring memory.

import {mediaWgsl} from '../../wgsl/raytrace/media.ts';
import {pathStateWgsl} from '../../wgsl/raytrace/path-state.ts';
import {randomWgsl} from '../../wgsl/raytrace/random.ts';
import {
  bind,
  constantsWgsl,
  Layout,
  loaderWgsl,
  type Source,
  storerWgsl,
  WORD_BYTES
} from '../gpu/index.ts';
import {rayQueryWgsl, viewSource} from '../shared/index.ts';

const span = {origin: 'vec3f', start: 'f32', direction: 'vec3f', reach: 'f32'} as const;

/** A path's next ray or its shadow ray, as it waits to be traced. */
const WAITING_RAY = new Layout('WaitingRay', {
  ...span,
  source: 'vec2u',
  seed: 'u32',
  isFromCamera: 1,
  seeksOccluder: 1
});

/** Takes the next ray's place once that is traced. It reaches as far as its hit. */
const TRACED_RAY = new Layout('TracedRay', {
  ...span,
  placement: 'u32',
  primitive: 'u32',
  weights: 'vec2f'
});

const STORED_PATH = new Layout('StoredPath', {
  throughput: 'vec3f',
  density: 'f32',
  horizon: 'vec3f',
  width: 'f32',
  media: 'vec3u',
  spread: 'f32',
  seed: 'u32',
  sampleIndex: 'u32',
  diffuseShare: 'u32',
  surfaceCount: 16,
  bounceCount: 16
});

/** What the shadow ray brings if nothing stops it. */
const SHADOWED_LIGHT = new Layout('ShadowedLight', {
  radiance: 'vec3f',
  diffuseShare: 24,
  isSharp: 1
});

/** What has come by way of the first surface. */
const SCATTERED_LIGHT = new Layout('ScatteredLight', {
  diffuse: 'vec3f',
  transparency: 'f32',
  specular: 'vec3f',
  specularDistance: 'f32'
});

/** What the camera's ray met. */
const FIRST_SURFACE = new Layout('FirstSurface', {
  direct: 'vec3f',
  distance: 'f32',
  albedo: 'vec2u',
  normal: 'u32',
  pixelX: 16,
  pixelY: 16
});

const REGIONS = {
  ray: WAITING_RAY,
  shadowRay: WAITING_RAY,
  path: STORED_PATH,
  shadowedLight: SHADOWED_LIGHT,
  scatteredLight: SCATTERED_LIGHT,
  firstSurface: FIRST_SURFACE
};

/** The rows of a grid of paths that are in flight together. */
export const BATCH = new Layout('Batch', {
  size: 'vec2u',
  firstRow: 'u32',
  slotCount: 'u32',
  /** Whether their first rays are those through the pixels' centres, which are traced already. */
  startsAtCentres: 'u32',
  addedAlbedo: 'f32'
});

/** By the region's name, the words of a slot that come before it. */
const regionStarts: Record<string, number> = {};
let slotWords = 0;
for (const [name, {words}] of Object.entries(REGIONS)) {
  regionStarts[name] = slotWords;
  slotWords += words;
}

export const SLOT_BYTES = slotWords * WORD_BYTES;

/** The queues' buffer starts with the waves' counts. Two queues of paths, and one of shadow rays, follow. */
export const MOST_WAVES = 512;
const COUNTS_PER_WAVE = 3;
export const COUNT_BYTES = COUNTS_PER_WAVE * MOST_WAVES * WORD_BYTES;
export const QUEUE_BYTES_PER_SLOT = 3 * WORD_BYTES;

export const WAVE_THREADS = 64;
export const RAYS_PER_THREAD = 16;

export const pathStateBindings = {
  batch: bind.uniform(BATCH),
  slots: bind.write('array<vec4u>'),
  queues: bind.write('array<atomic<u32>>')
};

export const pathStateSource: Source = [
  constantsWgsl('', {MOST_WAVES, COUNTS_PER_WAVE, WAVE_THREADS, RAYS_PER_THREAD}),
  constantsWgsl('REGION', regionStarts),
  [...Object.values(REGIONS), TRACED_RAY].map(layout => [
    loaderWgsl(layout, 'slots', 'batch.slotCount'),
    storerWgsl(layout, 'slots', 'batch.slotCount')
  ]),
  viewSource,
  rayQueryWgsl,
  randomWgsl,
  mediaWgsl,
  pathStateWgsl
];
