import type {Passes} from '../gpu/index.ts';
import {type Lighting, LitPainter, type RasterParts, type RuntimeContext} from '../shared/index.ts';
import {ClusterVisibility} from './cluster-visibility.ts';
import {DebugViews} from './debug-views.ts';
import type {NaniteState} from './parameters.ts';

/** @param lighting A runtime that builds on this one may light the G-buffer in its own way. */
export function naniteParts<State extends NaniteState>(
  context: RuntimeContext,
  passes: Passes,
  lighting: Lighting
): Required<RasterParts<State>> {
  const lit = new LitPainter<State>(context, passes, lighting);
  const debugViews = new DebugViews(context.gpu, passes);
  return {
    visibility: new ClusterVisibility(context, passes, debugViews),
    painters: [lit, debugViews],
    painterOf: ({debugView}) => (debugView === 'none' ? lit : debugViews)
  };
}
