export {shadowBindings, shadowSource} from './layouts.ts';
export {type ShadowOptions, shadowParameters} from './parameters.ts';
export {type LightVisitor, type ShadowJob, Shadows} from './shadows.ts';
