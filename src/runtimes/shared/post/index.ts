export {type BloomOptions, bloomReach} from './bloom.ts';
export {type AntialiasingOptions, antialiasingParameters} from './parameters.ts';
export {filterSource, reprojectionSource} from './source.ts';
export * from './temporal-antialiasing.ts';
export {TextureHistory} from './texture-history.ts';
