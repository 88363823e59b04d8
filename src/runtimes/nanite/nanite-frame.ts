import type {Passes} from '../gpu/index.ts';
import {type Lighting, LitPainter, RasterFrame, type RuntimeContext} from '../shared/index.ts';
import {ClusterVisibility} from './cluster-visibility.ts';
import {DebugViews} from './debug-views.ts';
import type {NaniteState} from './parameters.ts';

/** @param lightingOf A runtime that builds on this one may light the G-buffer in its own way. */
export function newNaniteFrame<State extends NaniteState>(
  context: RuntimeContext,
  lightingOf: (passes: Passes) => Lighting
): RasterFrame<State> {
  return new RasterFrame<State>(context, passes => {
    const lit = new LitPainter<State>(context, passes, lightingOf(passes));
    const debugViews = new DebugViews(context.gpu, passes);
    return {
      visibility: new ClusterVisibility(context, passes, debugViews),
      painters: [lit, debugViews],
      painterOf: ({debugView}) => (debugView === 'none' ? lit : debugViews)
    };
  });
}
