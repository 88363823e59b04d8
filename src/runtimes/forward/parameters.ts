import {float} from '../../device/index.ts';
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
