import {boolean, limit, type Values} from '../../../device/index.ts';

export const shadowParameters = {
  shadows: boolean({description: 'Whether surfaces block direct light.', default: true}),
  shadowBudgetBytes: limit({
    description: "GPU memory for the pages of a frame's shadow maps. Past it, shadows are coarser.",
    default: 256 << 20,
    minimum: 0
  })
};

/** With the detail of the view, which shadows follow, where the renderer has a choice of it. */
export type ShadowOptions = Values<typeof shadowParameters> & {
  pixelError?: number;
  lodLevel?: number;
  maxVisibleClusters?: number;
};
