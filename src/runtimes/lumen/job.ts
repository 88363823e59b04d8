// What the parts of a frame's illumination have in common.

import type {Vector3} from '../../device/index.ts';
import {radianceWgsl} from '../../wgsl/lumen/radiance.ts';
import {bind, Layout, type Resources, type Source} from '../gpu/index.ts';
import {lightChoiceBindings, worldBindings} from '../raytrace/index.ts';
import {
  gBufferReadBindings,
  type PaintJob,
  type SceneTables,
  sceneBindings,
  sceneSource,
  skyBindings,
  viewBindings
} from '../shared/index.ts';
import type {LumenState} from './parameters.ts';

/** Where detail is wanted, in place of any unit. It holds still while the camera does. */
export interface Focus {
  /** In world space: the camera, or the middle of what a narrow or orthographic one sees. */
  center: Vector3;
  /**
   * A power of two, about the distance of what is seen. Within it detail is finest, and beyond it
   * may fall in proportion to the distance.
   */
  radius: number;
}

export const ILLUMINATION = new Layout('Illumination', {
  /** Relative to the view. */
  focusCenter: 'vec3f',
  focusRadius: 'f32',
  frameIndex: 'u32',
  /** As `IlluminationJob.memory`. */
  memory: 'f32',
  /** One over the luminance that all emitters give off times their area. */
  perEmittedPower: 'f32',
  hasShadows: 'u32',
  /** Whether the last picture was of another world, or from too far off to say much about this one. */
  isCut: 'u32'
});

export const illuminationBindings = {
  ...sceneBindings,
  ...viewBindings,
  illumination: bind.uniform(ILLUMINATION)
};

/** Reads the scene's tables, and packs radiance. */
export const illuminationSource: Source = [sceneSource, radianceWgsl];

/** All that a job has resources for. A kernel declares only those that it needs. */
const jobBindings = {
  ...illuminationBindings,
  ...worldBindings,
  ...lightChoiceBindings,
  ...skyBindings,
  ...gBufferReadBindings
};

export interface IlluminationJob extends PaintJob<LumenState> {
  focus: Focus;
  /** Counts the drawings, refining ones too. */
  frameIndex: number;
  /** How many frames a running mean may span: few just after light has changed, and more at rest. */
  memory: number;
  /** Drawings since a light, the sky, a material or the set of objects changed. */
  lightAge: number;
  /** Whether anything has moved, come or gone since the last drawing. */
  hasMoved: boolean;
  /** Whether light has changed or anything has moved in the last few drawings. */
  isWorldChanging: boolean;
  resources: Resources<typeof jobBindings>;
}

/** Its members are those of `FrameStages`, for one structure. */
export interface Structure {
  /** Its GPU memory. */
  readonly bytes: number;
  readonly pageViews?: readonly object[];
  prepare(scene: SceneTables, options: LumenState): void;
  refine?(): Promise<boolean>;
  settleTextures?(): Promise<void>;
  release?(): void;
  destroy(): void;
}
