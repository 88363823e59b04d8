export {DENOISE_REACH} from './denoiser.ts';
export type * from './frame.ts';
export {type FilmResources, filmBindings, filmSource} from './layouts.ts';
export {
  RECONSTRUCTION_DEBUG_VIEWS,
  type ReconstructionOptions,
  reconstructionParameters
} from './parameters.ts';
export {Reconstruction} from './reconstruction.ts';
