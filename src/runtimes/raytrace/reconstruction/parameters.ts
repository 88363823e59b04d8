import {
  boolean,
  float,
  integer,
  positive,
  type RendererState,
  type Values
} from '../../../device/index.ts';

/** The values of the renderer's `debugView` that reconstruction draws. */
export const RECONSTRUCTION_DEBUG_VIEWS = ['history', 'variance'] as const;

export const reconstructionParameters = {
  samplesPerPixel: integer({
    description: 'Paths that a frame traces for each pixel that it samples.',
    default: 1,
    minimum: 1,
    maximum: 4096
  }),
  resolutionScale: float({
    description: 'Sampled pixels along each axis, as a share of all, while anything changes.',
    default: 1,
    minimum: 1 / 8,
    maximum: 1
  }),
  adaptiveResolution: boolean({
    description: 'Samples fewer pixels a frame where that keeps to `targetFrameTimeMilliseconds`.',
    default: true
  }),
  minimumResolutionScale: float({
    description: 'The least that `adaptiveResolution` lowers the scale to.',
    default: 0.25,
    minimum: 1 / 8,
    maximum: 1
  }),
  targetFrameTimeMilliseconds: positive({
    description: 'The time a frame may take under `adaptiveResolution`.',
    default: 33.3
  }),
  denoise: boolean({
    description: 'Reuses earlier frames and neighbouring pixels. It fades out as the view rests.',
    default: true
  }),
  historySampleLimit: integer({
    description: 'Older samples than this many fade out of a pixel. Unset, none do.',
    minimum: 1
  }),
  samplingSeed: integer({
    description: 'Pictures of different seeds have independent noise.',
    default: 0,
    minimum: 0,
    maximum: 0xffffffff
  })
};

export type ReconstructionOptions = RendererState &
  Values<typeof reconstructionParameters> & {debugView?: string};
