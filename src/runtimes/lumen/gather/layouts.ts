import {harmonicsWgsl} from '../../../wgsl/lumen/gather/harmonics.ts';
import {probesWgsl, readProbesWgsl} from '../../../wgsl/lumen/gather/probes.ts';
import {sphereMapWgsl} from '../../../wgsl/lumen/sphere-map.ts';
import {
  bind,
  constantsWgsl,
  type FieldValues,
  Layout,
  loaderWgsl,
  type Resources,
  type Source,
  storerWgsl
} from '../../gpu/index.ts';
import {gBufferReadBindings, gBufferReadSource} from '../../shared/index.ts';
import {type IlluminationJob, illuminationBindings} from '../job.ts';
import {worldRaySource} from '../rays/layouts.ts';

export const PROBE_SIDE = 8;
export const PROBE_TEXELS = PROBE_SIDE ** 2;
const NO_WORLD_PROBE = 0xffff;

/** How one drawing gathers light. */
export const GATHER = new Layout('Gather', {
  /** Each has a probe, at this pixel of it. */
  tiles: 'vec2u',
  jitter: 'vec2u',
  /** Each has a reflection and a ray to an emitter, from this pixel of it. */
  squares: 'vec2u',
  squareJitter: 'vec2u',
  /** Where the last drawing's origin lies. */
  originShift: 'vec3f',
  /** The sides of a tile and of a square, in pixels. */
  spacing: 'u32',
  squareSide: 'u32',
  /** The squares, in whole groups of rays. */
  squareRayCount: 'u32',
  /** Room for probes at edges, in whole rows of tiles. */
  extraProbeCount: 'u32',
  worldProbeCount: 'u32',
  worldUpdateCount: 'u32',
  /** In pixels: how far what is drawn may lie from the true surface. */
  surfaceError: 'f32',
  /** How many frames a pixel's mean may span; 1 where there is no history. */
  memory: 'f32',
  isWorldChanging: 'u32',
  isAtRest: 'u32',
  hasOcclusion: 'u32',
  lightsHits: 'u32'
});

export const SCREEN_PROBE = new Layout('ScreenProbe', {
  position: 'vec3f',
  pixelX: 15,
  pixelY: 15,
  isPlaced: 1,
  normal: 'vec3f',
  worldProbe: 16,
  /** Of ambient occlusion at its pixel. */
  openness: 8,
  stir: 8
});

export const gatherBindings = {
  ...illuminationBindings,
  ...gBufferReadBindings,
  gather: bind.uniform(GATHER)
};

/** Needs the binding `probes` too. */
export const probeSource: Source = [
  worldRaySource,
  gBufferReadSource,
  constantsWgsl('', {PROBE_SIDE, NO_WORLD_PROBE}),
  loaderWgsl(SCREEN_PROBE, 'probes'),
  sphereMapWgsl,
  harmonicsWgsl,
  probesWgsl,
  readProbesWgsl
];

export const probeWriteSource: Source = [probeSource, storerWgsl(SCREEN_PROBE, 'probes')];

export const probeBindings = {...gatherBindings, probes: bind.read('array<vec4u>')};

export type GatherPlan = FieldValues<typeof GATHER.declared> & {
  tiles: number[];
  squares: number[];
};

export interface GatherJob extends IlluminationJob {
  plan: GatherPlan;
  resources: IlluminationJob['resources'] & Resources<typeof gatherBindings>;
}
