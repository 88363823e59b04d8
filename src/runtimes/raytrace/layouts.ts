import {randomWgsl} from '../../wgsl/raytrace/random.ts';
import {judgeWgsl, surfaceWgsl} from '../../wgsl/raytrace/surface.ts';
import type {Resources, Source} from '../gpu/index.ts';
import {
  hitSource,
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

/** `traverse`, with the materials' say in which hits count. Needs a source of `opacityOf`. */
export const tracingSource: Source = [hitPointSource, traversalSource, randomWgsl, judgeWgsl];
