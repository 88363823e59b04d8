import {
  boolean,
  choice,
  type RendererOptions,
  type RendererState,
  type Values
} from '../../device/index.ts';
import {ambientOcclusionParameters, litParameters, sceneParameters} from '../shared/index.ts';

export const DEBUG_VIEWS = [
  'none',
  'clusters',
  'triangles',
  'lodLevel',
  'rasterizer',
  'overdraw'
] as const;

export const naniteParameters = {
  ...sceneParameters({pixelError: 1}),
  occlusionCulling: boolean({
    description: 'Skips what is hidden. The picture is the same either way.',
    default: true
  }),
  ...litParameters,
  ...ambientOcclusionParameters,
  debugView: choice(DEBUG_VIEWS, {
    description: 'Shows how the frame is made instead.',
    default: 'none'
  })
};

/** A runtime that builds on this one may have more debug views. */
export type NaniteState = RendererState &
  Omit<Values<typeof naniteParameters>, 'debugView'> & {debugView: string};

export const naniteOptions: RendererOptions = {
  description: 'Rasterises clusters at the detail that each pixel needs.',
  parameters: naniteParameters
};
