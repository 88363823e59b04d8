import {
  boolean,
  choice,
  float,
  integer,
  type RendererState,
  type Values
} from '../../device/index.ts';
import {MAX_SOFTWARE_LIMIT, sceneParameters} from '../shared/index.ts';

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
  maxVisibleClusters: integer({
    description: 'Bounds the lists of clusters, at 64 bytes each. Past it, detail is lowered.',
    default: 1 << 22,
    minimum: 1
  }),
  softwareRasterLimit: float({
    description: 'Triangles wider or taller than this many pixels go to the hardware rasteriser.',
    default: 32,
    minimum: 0,
    maximum: MAX_SOFTWARE_LIMIT
  }),
  debugView: choice(DEBUG_VIEWS, {
    description: 'Shows how the frame is made instead.',
    default: 'none'
  }),
  shadows: boolean({
    description: 'Not drawn by this renderer, which reports a request.',
    default: false
  }),
  temporalAntialiasing: boolean({
    description: 'Not drawn by this renderer, which reports a request.',
    default: false
  })
};

export type NaniteState = RendererState & Values<typeof naniteParameters>;
