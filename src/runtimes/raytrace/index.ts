import type {RuntimeFactory} from '../../device/index.ts';
import {bloomReach, ClusterTrees, stagedRuntime} from '../shared/index.ts';
import type {RaytraceState} from './parameters.ts';
import {PAGE_SHARE, RaytraceFrame} from './raytrace-frame.ts';
import {DENOISE_REACH} from './reconstruction/index.ts';

export const createRaytraceRuntime: RuntimeFactory = stagedRuntime<RaytraceState>(context => {
  const trees = new ClusterTrees(context.gpu, context.scenes.streamer.pool);
  return {
    newFrame: () => new RaytraceFrame(context, trees),
    pageShare: PAGE_SHARE,
    tileMargin: options => bloomReach(options) + (options.denoise ? DENOISE_REACH : 0),
    destroy: () => trees.destroy()
  };
});

export {Emitters} from './emitters.ts';
export {hitPointSource, tracingSource, worldBindings} from './layouts.ts';
export {lightChoiceBindings, lightChoiceSource} from './transport.ts';
