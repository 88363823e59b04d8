import type {RuntimeFactory} from '../../device/index.ts';
import {antialiasingFrames, Lighting, litTileMargin, stagedRuntime} from '../shared/index.ts';
import {newNaniteFrame} from './nanite-frame.ts';
import type {NaniteState} from './parameters.ts';

export const createNaniteRuntime: RuntimeFactory = stagedRuntime<NaniteState>(context => ({
  newFrame: () => newNaniteFrame(context, passes => new Lighting(context.scenes, passes)),
  restingFrames: antialiasingFrames,
  tileMargin: litTileMargin
}));
