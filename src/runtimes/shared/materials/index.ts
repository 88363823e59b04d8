export {bsdfSource, materialSource} from './source.ts';
