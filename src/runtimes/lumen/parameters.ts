import {choice, type RendererOptions, type RendererState, type Values} from '../../device/index.ts';
import {DEBUG_VIEWS as NANITE_DEBUG_VIEWS, naniteParameters} from '../nanite/parameters.ts';

/** Those that show the world as rays from the camera find it. */
export const SIGHT_DEBUG_VIEWS = [
  'tracedScene',
  'meshFields',
  'globalField',
  'cards',
  'cardAlbedo',
  'surfaceCache'
] as const;

export const LUMEN_DEBUG_VIEWS = [
  ...SIGHT_DEBUG_VIEWS,
  'indirectLight',
  'reflections',
  'screenProbes',
  'radianceCache',
  'rayStages',
  'depthPyramid',
  'froxels'
] as const;

export const lumenParameters = {
  ...naniteParameters,
  tracing: choice(['triangles', 'distanceField'], {
    description: 'What rays meet once they leave the screen: a coarse cut, or distance fields.',
    default: 'triangles'
  }),
  quality: choice(['low', 'medium', 'high'], {
    description: 'How many rays indirect light gets, and how fine its caches are.',
    default: 'medium'
  }),
  debugView: choice([...NANITE_DEBUG_VIEWS, ...LUMEN_DEBUG_VIEWS], {
    description: 'Shows how the frame is made instead.',
    default: 'none'
  })
};

export type LumenState = RendererState & Values<typeof lumenParameters>;
export type Quality = LumenState['quality'];

export const lumenOptions: RendererOptions = {
  description: 'Adds dynamic indirect light and reflections to `nanite`.',
  parameters: lumenParameters
};
