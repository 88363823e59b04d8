import {float, integer, type Values} from '../../../device/index.ts';
import {MAX_SOFTWARE_LIMIT} from '../clusters/index.ts';
import type {LightingOptions} from '../lighting/index.ts';
import {antialiasingParameters} from '../post/index.ts';
import type {SceneOptions} from '../runtime/index.ts';
import {shadowParameters} from '../shadows/index.ts';
import {translucencyParameters} from '../translucency/index.ts';

export const litParameters = {
  ...shadowParameters,
  ...antialiasingParameters,
  ...translucencyParameters,
  maxVisibleClusters: integer({
    description: 'Bounds the lists of clusters, at 64 bytes each. Past it, detail is lowered.',
    default: 1 << 22,
    minimum: 1
  }),
  softwareRasterLimit: float({
    description: 'Triangles wider or taller than this many pixels go to the hardware rasteriser.',
    default: MAX_SOFTWARE_LIMIT,
    minimum: 0,
    maximum: MAX_SOFTWARE_LIMIT
  })
};

export type LitOptions = SceneOptions & LightingOptions & Values<typeof litParameters>;
