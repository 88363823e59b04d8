import {float, type RendererOptions} from '../../device/index.ts';
import {ambientOcclusionParameters, litParameters, sceneParameters} from '../shared/index.ts';

export const debugParameters = {
  ...sceneParameters({pixelError: 0}),
  pixelError: float({
    description: 'Applies to translucent surfaces and shadows only. All else has full detail.',
    default: 0,
    minimum: 0
  })
};

export const forwardParameters = {...debugParameters, ...litParameters};

export const deferredParameters = {...forwardParameters, ...ambientOcclusionParameters};

/** By subtype. */
export const forwardOptions = {
  default: {
    description: 'Draws each surface once, instanced, at full detail.',
    parameters: forwardParameters
  },
  deferred: {description: 'As `default`, with ambient occlusion.', parameters: deferredParameters},
  debugNormals: {
    description: 'Shows normals in world space as colours.',
    parameters: debugParameters
  },
  debugDepth: {
    description: 'Shows distance as greys, from white at the nearest.',
    parameters: debugParameters
  }
} satisfies Record<string, RendererOptions>;
