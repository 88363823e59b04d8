import {cameraRayWgsl} from '../../wgsl/raytrace/camera-ray.ts';
import {clearPaneWgsl, judgeWgsl} from '../../wgsl/raytrace/judge.ts';
import {randomWgsl} from '../../wgsl/raytrace/random.ts';
import {surfaceWgsl} from '../../wgsl/raytrace/surface.ts';
import type {Resources, Source} from '../gpu/index.ts';
import {
  hitSource,
  materialSourceWithoutRequests,
  rayBindings,
  surfaceSampleSource,
  textureBindings,
  traversalSource,
  viewBindings
} from '../shared/index.ts';

/** What every kernel that traces a frame's world has. */
export const worldBindings = {...rayBindings, ...viewBindings, ...textureBindings};

export type WorldResources = Resources<typeof worldBindings>;

export const hitPointSource: Source = [hitSource, surfaceSampleSource, surfaceWgsl];

/** `traverse`, with the materials' say in which hits count. */
export const tracingSource: Source = [
  hitPointSource,
  traversalSource,
  randomWgsl,
  materialSourceWithoutRequests,
  cameraRayWgsl,
  clearPaneWgsl,
  judgeWgsl
];
