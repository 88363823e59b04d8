export {ALWAYS_REFINED, RECORD, ROOT_PAGE} from '../../../clusters/format.ts';
export {debugColorsWgsl, debugPaletteWgsl} from '../../../wgsl/common/debug-colors.ts';
export {clusterSource, poolBindings} from './cluster-source.ts';
export type {Page, PagePool, PooledMesh} from './page-pool.ts';
export type {PageStreamer} from './page-streamer.ts';
export * from './resident-cut.ts';
