import type {RuntimeFactory} from '../../device/index.ts';
import type {Passes} from '../gpu/index.ts';
import {naniteParts} from '../nanite/index.ts';
import {
  ClusterTrees,
  litTileMargin,
  RasterFrame,
  type RasterParts,
  type RuntimeContext,
  stagedRuntime
} from '../shared/index.ts';
import {DebugViews, indexOfView} from './debug-views.ts';
import {gatherReach} from './gather/plan.ts';
import {GlobalLighting} from './global-lighting.ts';
import type {LumenState} from './parameters.ts';
import {PAGE_SHARE} from './rays/coarse-cut.ts';

/** Bounces, probes and histories have all converged by then. */
const RESTING_FRAMES = 128;

function lumenParts(
  context: RuntimeContext,
  passes: Passes,
  trees: ClusterTrees
): RasterParts<LumenState> {
  const lighting = new GlobalLighting(context, passes, trees);
  const nanite = naniteParts<LumenState>(context, passes, lighting);
  const debugViews = new DebugViews(context.gpu, passes, lighting);
  return {
    visibility: nanite.visibility,
    painters: [...nanite.painters, debugViews],
    painterOf: options => (indexOfView(options) < 0 ? nanite.painterOf(options) : debugViews)
  };
}

export const createLumenRuntime: RuntimeFactory = stagedRuntime<LumenState>(context => {
  const trees = new ClusterTrees(context.gpu, context.scenes.streamer.pool);
  return {
    newFrame: () => new RasterFrame(context, passes => lumenParts(context, passes, trees)),
    restingFrames: () => RESTING_FRAMES,
    pageShare: PAGE_SHARE,
    tileMargin: (options, world) => litTileMargin(options, world) + gatherReach(options.quality),
    destroy: () => trees.destroy()
  };
});
