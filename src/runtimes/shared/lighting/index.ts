export {Lighting} from './lighting.ts';
export {lightBindings, lightSource, lightTableSource, shadingSource} from './source.ts';
