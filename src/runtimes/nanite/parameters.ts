import {
  boolean,
  choice,
  float,
  integer,
  type RendererState,
  type Values
} from '../../device/index.ts';
import {MAX_SOFTWARE_LIMIT} from '../shared/index.ts';

export const DEBUG_VIEWS = [
  'none',
  'clusters',
  'triangles',
  'lodLevel',
  'rasterizer',
  'overdraw'
] as const;

export const naniteParameters = {
  pixelError: float({
    description:
      'How far, in pixels, the drawn surface may be from the true one. 0 is full detail.',
    default: 1,
    minimum: 0
  }),
  lodLevel: integer({
    description: 'Draws this level everywhere: 0 is full detail. -1 selects by `pixelError`.',
    default: -1,
    minimum: -1,
    maximum: 0xffff
  }),
  occlusionCulling: boolean({
    description: 'Skips what is hidden. The picture is the same either way.',
    default: true
  }),
  geometryBudgetBytes: float({
    description: 'GPU memory for cluster pages, if the device allows as much in one buffer.',
    default: 512 << 20,
    minimum: 0
  }),
  textureBudgetBytes: float({
    description: 'GPU memory for the tiles of images. Past it, their detail is lowered evenly.',
    default: 512 << 20,
    minimum: 0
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
