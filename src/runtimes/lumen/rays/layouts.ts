// Every part queues its rays in one buffer, and one kernel traces them all.

import {directSampleWgsl, emitterShareWgsl} from '../../../wgsl/lumen/rays/direct-sample.ts';
import {queueWgsl, worldRayWgsl} from '../../../wgsl/lumen/rays/queue.ts';
import {
  type Bindings,
  bind,
  constantsWgsl,
  Layout,
  loaderWgsl,
  MOST_WORKGROUPS,
  type Passes,
  type Resource,
  type Source,
  storerWgsl,
  WORD_BYTES
} from '../../gpu/index.ts';
import {lightChoiceBindings, lightChoiceSource, worldBindings} from '../../raytrace/index.ts';
import {gBufferSource, opacitySource} from '../../shared/index.ts';
import {
  type IlluminationJob,
  illuminationBindings,
  illuminationSource,
  type Structure
} from '../job.ts';

export const RAY_KINDS = [
  'none',
  /** Brings its payload, a packed radiance, if nothing is in the way. */
  'shadow',
  /** The same, to a point on a surface. */
  'emitterShadow',
  /** Brings radiance, less that of emitters which are sampled directly. */
  'gather',
  /** Brings all radiance but that of lights. */
  'reflection',
  /** The same, but leaves a triangle that it meets for hit lighting. */
  'mirror'
] as const;

/** What ended a ray. */
export const RAY_STAGES = [
  'none',
  'screen',
  'meshField',
  'globalField',
  'triangles',
  /** It met nothing within a reach less than `FAR_AWAY`, and brings its payload, a packed radiance. */
  'radianceCache',
  'sky',
  'hitLighting'
] as const;

const QUEUED_RAY = new Layout('QueuedRay', {
  origin: 'vec3f',
  reach: 'f32',
  direction: 'u32',
  kind: 3,
  startsOnScreen: 1,
  hasNormal: 1,
  normal: 24,
  clearance: 'f32',
  payload: 'u32'
});

/** Takes its ray's place. Its `kind` is none, so tracing again leaves it alone. */
const RAY_OUTCOME = new Layout('RayOutcome', {
  radiance: 'vec3f',
  distance: 'f32',
  direction: 'u32',
  kind: 3,
  stage: 3,
  hitPlacement: 'u32',
  payload: 'u32'
});

/** The outcome of a ray whose stage is `hitLighting`. */
const UNLIT_HIT = new Layout('UnlitHit', {
  weights: 'vec2f',
  primitive: 'u32',
  distance: 'f32',
  direction: 'u32',
  kind: 3,
  stage: 3,
  hitPlacement: 'u32',
  payload: 'u32'
});

export const RAY_BYTES = QUEUED_RAY.words * WORD_BYTES;
/** Rays are traced in whole groups of this many. */
export const RAY_GROUP = 64;
/** What a default device allows in one dimension of a dispatch, and in one binding. */
export const MOST_RAYS = MOST_WORKGROUPS * RAY_GROUP;

/** The structs `WorldRay` and `WorldHit`. */
export const worldRaySource: Source = [
  illuminationSource,
  constantsWgsl('RAY', RAY_KINDS),
  constantsWgsl('STAGE', RAY_STAGES),
  worldRayWgsl
];

export const queueBindings = {...illuminationBindings, rays: bind.write('array<vec4u>')};

/** `queueRay`, `queueNothing` and `outcomeAt`. */
export const queueSource: Source = [
  worldRaySource,
  gBufferSource,
  constantsWgsl('', {RAY_GROUP}),
  [QUEUED_RAY, RAY_OUTCOME, UNLIT_HIT].flatMap(layout => [
    loaderWgsl(layout, 'rays'),
    storerWgsl(layout, 'rays')
  ]),
  queueWgsl,
  emitterShareWgsl
];

/** Six storage buffers. */
export const directSampleBindings = {...queueBindings, ...worldBindings, ...lightChoiceBindings};

/** Adds `sampleDirectLight` and `queueShadowRay`. Needs the scene's features and a source of materials. */
export const lightSampleSource: Source = [queueSource, lightChoiceSource, directSampleWgsl];
export const directSampleSource: Source = [lightSampleSource, opacitySource];

/** What rays meet once they have left the screen. */
export interface Tracer extends Structure {
  /** Tells its kernels from those of other tracers. */
  readonly name: string;
  /** Beyond `illuminationBindings`: at most three storage buffers and four textures. */
  readonly bindings: Bindings;
  /**
   * Defines `traceWorld(view: View, ray: WorldRay, seed: u32) -> WorldHit`, and for debug views
   * `sightWorld(view: View, ray: WorldRay, stage: u32) -> WorldHit`, which uses that stage alone,
   * or all with `STAGE_NONE`.
   */
  readonly source: Source;
  /** Beyond the job's. Read it after `update`. */
  readonly resources: Record<string, Resource>;
  /** Rises when rays begin to meet a mesh, where that is later than it is first drawn. */
  readonly arrivalCount?: number;
  update(passes: Passes, job: IlluminationJob): void;
}
