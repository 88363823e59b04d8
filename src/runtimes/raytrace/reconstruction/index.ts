export {type FilmResources, filmBindings, filmSource} from './film.ts';
export {
  RECONSTRUCTION_DEBUG_VIEWS,
  type ReconstructionOptions,
  reconstructionParameters
} from './parameters.ts';
export * from './reconstruction.ts';
