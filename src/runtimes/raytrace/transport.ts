import {cameraRayWgsl} from '../../wgsl/raytrace/camera-ray.ts';
import {directLightWgsl, reservoirWgsl} from '../../wgsl/raytrace/direct-light.ts';
import {emittersWgsl} from '../../wgsl/raytrace/emitters.ts';
import {gatherWgsl} from '../../wgsl/raytrace/gather.ts';
import {clearPaneWgsl} from '../../wgsl/raytrace/judge.ts';
import {lightReuseWgsl} from '../../wgsl/raytrace/light-reuse.ts';
import {crossMediaWgsl} from '../../wgsl/raytrace/media.ts';
import {randomWgsl} from '../../wgsl/raytrace/random.ts';
import {scatterWgsl} from '../../wgsl/raytrace/scatter.ts';
import {bind, Layout, packerWgsl, type Source, unpackerWgsl} from '../gpu/index.ts';
import {lightBindings, lightSource, materialSource, tileRequestBindings} from '../shared/index.ts';
import {EMITTER_PATCH} from './emitter-patches.ts';
import {EMITTER, EMITTER_SUMMARY} from './emitters.ts';
import {hitPointSource} from './layouts.ts';

export const TRANSPORT = new Layout('Transport', {
  background: 'vec4f',
  sky: 'vec3f',
  maxBounces: 'u32',
  /** How many lights are weighed for one shadow ray: at the first surface, and at the others. */
  nearCandidates: 'vec2u',
  farCandidates: 'vec2u',
  reusesLights: 'u32',
  hasShadows: 'u32',
  hasSharpLight: 'u32'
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

export const lightChoiceBindings = {...lightBindings, emitters: bind.read('array<vec4u>')};

/** Weighs points on lights and emitters against each other. Needs a source of materials too. */
export const lightChoiceSource: Source = [
  hitPointSource,
  lightSource,
  [EMITTER, EMITTER_PATCH, EMITTER_SUMMARY].map(unpackerWgsl),
  randomWgsl,
  emittersWgsl,
  reservoirWgsl
];

export const transportBindings = {
  ...tileRequestBindings,
  ...lightChoiceBindings,
  transport: bind.uniform(TRANSPORT),
  previousReservoirs: bind.texture('u32'),
  reservoirs: bind.storageTexture(RESERVOIR_FORMAT)
};

/** `advance`, which takes a path from one surface to the next. */
export const transportSource: Source = [
  lightChoiceSource,
  materialSource,
  unpackerWgsl(KEPT_RESERVOIR),
  packerWgsl(KEPT_RESERVOIR),
  cameraRayWgsl,
  clearPaneWgsl,
  directLightWgsl,
  lightReuseWgsl,
  crossMediaWgsl,
  gatherWgsl,
  scatterWgsl
];
