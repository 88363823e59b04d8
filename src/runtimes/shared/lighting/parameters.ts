import {boolean, positive, type Values} from '../../../device/index.ts';

export const ambientOcclusionParameters = {
  ambientOcclusion: boolean({
    description: 'Whether nearby surfaces on screen block sky and environment light.',
    default: true
  }),
  ambientOcclusionRadius: positive({
    description:
      'How far they may be, in scene units. Unset, it follows the distance to the camera.'
  })
};

export type AmbientOcclusionOptions = Partial<Values<typeof ambientOcclusionParameters>>;
