import type {RendererOptions, RuntimeFactory} from '../../device/index.ts';
import {Lighting, litTileMargin, stagedRuntime} from '../shared/index.ts';
import {newNaniteFrame} from './nanite-frame.ts';
import {type NaniteState, naniteParameters} from './parameters.ts';

export const createNaniteRuntime: RuntimeFactory = stagedRuntime<NaniteState>(context => ({
  newFrame: () => newNaniteFrame(context, passes => new Lighting(context.scenes, passes)),
  tileMargin: litTileMargin
}));

export const naniteOptions: RendererOptions = {
  description: 'Rasterises clusters at the detail that each pixel needs.',
  parameters: naniteParameters
};

export {naniteParameters};
