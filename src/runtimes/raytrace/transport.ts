import {cameraRayWgsl} from '../../wgsl/raytrace/camera-ray.ts';
import {directLightWgsl} from '../../wgsl/raytrace/direct-light.ts';
import {emittersWgsl} from '../../wgsl/raytrace/emitters.ts';
import {gatherWgsl} from '../../wgsl/raytrace/gather.ts';
import {clearPaneWgsl} from '../../wgsl/raytrace/judge.ts';
import {lightReuseWgsl} from '../../wgsl/raytrace/light-reuse.ts';
import {scatterWgsl} from '../../wgsl/raytrace/scatter.ts';
import {bind, Layout, packerWgsl, type Source, unpackerWgsl} from '../gpu/index.ts';
import {lightBindings, lightSource, materialSource, tileRequestBindings} from '../shared/index.ts';
import {EMITTER_PATCH} from './emitter-patches.ts';
import {EMITTER} from './emitters.ts';
import {hitPointSource} from './layouts.ts';

export const TRANSPORT = new Layout('Transport', {
  background: 'vec4f',
  sky: 'vec3f',
  maxBounces: 'u32',
  /** How many lights are weighed for one shadow ray: at the first surface, and at the others. */
  nearCandidates: 'vec2u',
  farCandidates: 'vec2u',
  firstEmitter: 'u32',
  emitterCount: 'u32',
  perEmittedPower: 'f32',
  reusesLights: 'u32',
  hasShadows: 'u32'
});

/** The light that a pixel chose, with enough of its surface to tell whom it suits. */
const KEPT_RESERVOIR = new Layout('KeptReservoir', {
  source: 'u32',
  random: 'u32',
  perProbability: 'f32',
  normal: 16,
  distanceStep: 11,
  count: 5
});

export const RESERVOIR_FORMAT = 'rgba32uint';

export const transportBindings = {
  ...tileRequestBindings,
  ...lightBindings,
  transport: bind.uniform(TRANSPORT),
  emitters: bind.read('array<vec4u>'),
  previousReservoirs: bind.texture('u32'),
  reservoirs: bind.storageTexture(RESERVOIR_FORMAT)
};

/** `advance`, which takes a path from one surface to the next. */
export const transportSource: Source = [
  hitPointSource,
  materialSource,
  lightSource,
  [EMITTER, EMITTER_PATCH, KEPT_RESERVOIR].map(unpackerWgsl),
  packerWgsl(KEPT_RESERVOIR),
  cameraRayWgsl,
  clearPaneWgsl,
  emittersWgsl,
  directLightWgsl,
  lightReuseWgsl,
  gatherWgsl,
  scatterWgsl
];
