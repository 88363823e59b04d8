export {Lighting} from './lighting.ts';
export {shadingSource} from './source.ts';
