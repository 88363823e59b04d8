// Only ever imported on demand. Bundlers warn if that is done to a module that `lumanari/clusters`
// imports outright.

export {openClusters} from '../files/open.ts';
