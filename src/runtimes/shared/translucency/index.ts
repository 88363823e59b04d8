export {REFRACTION_REACH} from './backdrop.ts';
export {type TranslucencyOptions, translucencyParameters} from './parameters.ts';
export {Translucency} from './translucency.ts';
