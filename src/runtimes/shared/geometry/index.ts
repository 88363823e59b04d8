export {clusterSource, poolBindings} from './cluster-source.ts';
export type {PageStreamer} from './page-streamer.ts';
