import {boolean, choice, integer, type RendererOptions, type Values} from '../../device/index.ts';
import {type SceneOptions, sceneParameters} from '../shared/index.ts';
import {RECONSTRUCTION_DEBUG_VIEWS, reconstructionParameters} from './reconstruction/index.ts';

/** Those that show the centre rays' hits, and trace no paths. */
export const HIT_DEBUG_VIEWS = ['clusters', 'triangles', 'lodLevel', 'traversalCost'] as const;

export const raytraceParameters = {
  ...sceneParameters({pixelError: 0}),
  maxBounces: integer({
    description:
      'Times that light may be reflected on its way to a surface. 0 is direct light only.',
    default: 8,
    minimum: 0,
    maximum: 256
  }),
  ...reconstructionParameters,
  shadows: boolean({
    description:
      'Without them, lights shine through all surfaces. The sky and sharp reflections are still hidden.',
    default: true
  }),
  debugView: choice(['none', ...HIT_DEBUG_VIEWS, ...RECONSTRUCTION_DEBUG_VIEWS], {
    description: 'Shows how the frame is made instead.',
    default: 'none'
  })
};

export type RaytraceState = SceneOptions & Values<typeof raytraceParameters>;

export const raytraceOptions: RendererOptions = {
  description: 'Traces paths of light through the same clusters.',
  parameters: raytraceParameters
};
