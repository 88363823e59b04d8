import type {RendererOptions, RuntimeFactory} from '../../device/index.ts';
import {NaniteRuntime} from './nanite-runtime.ts';
import {naniteParameters} from './parameters.ts';

export const createNaniteRuntime: RuntimeFactory = (graphics, services) =>
  new NaniteRuntime(graphics, services);

export const naniteOptions: RendererOptions = {
  description: 'Rasterises clusters at the detail that each pixel needs.',
  parameters: naniteParameters
};

export {naniteParameters};
