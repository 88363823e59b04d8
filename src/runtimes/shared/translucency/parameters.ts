import {integer, type Values} from '../../../device/index.ts';
import type {ClusterOptions} from '../clusters/index.ts';

export const translucencyParameters = {
  translucentLayers: integer({
    description:
      'Translucent surfaces that a pixel shades, at 8 bytes each. Those behind count as the last one.',
    default: 8,
    minimum: 1,
    maximum: 64
  })
};

export type TranslucencyOptions = Values<typeof translucencyParameters> &
  Omit<ClusterOptions, 'occlusionCulling'>;
