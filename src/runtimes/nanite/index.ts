import type {RendererOptions, RuntimeFactory} from '../../device/index.ts';
import {stagedRuntime} from '../shared/index.ts';
import {NaniteFrame} from './nanite-frame.ts';
import {naniteParameters} from './parameters.ts';

export const createNaniteRuntime: RuntimeFactory = stagedRuntime(context => ({
  newFrame: () => new NaniteFrame(context)
}));

export const naniteOptions: RendererOptions = {
  description: 'Rasterises clusters at the detail that each pixel needs.',
  parameters: naniteParameters
};

export {naniteParameters};
