export {type BloomOptions, bloomReach} from './bloom.ts';
export {filterSource, reprojectionSource} from './source.ts';
export * from './temporal-antialiasing.ts';
export {TextureHistory} from './texture-history.ts';
