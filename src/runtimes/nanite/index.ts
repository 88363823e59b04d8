import type {RuntimeFactory} from '../../device/index.ts';
import {
  antialiasingFrames,
  Lighting,
  litTileMargin,
  RasterFrame,
  stagedRuntime
} from '../shared/index.ts';
import type {NaniteState} from './parameters.ts';
import {naniteParts} from './parts.ts';

export const createNaniteRuntime: RuntimeFactory = stagedRuntime<NaniteState>(context => ({
  newFrame: () =>
    new RasterFrame(context, passes =>
      naniteParts(context, passes, new Lighting(context.scenes, passes))
    ),
  restingFrames: antialiasingFrames,
  tileMargin: litTileMargin
}));

export {naniteParts};
