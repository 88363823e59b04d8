export {shadowBindings, shadowSource} from './layouts.ts';
export type {LightVisitor} from './page-chooser.ts';
export {type ShadowOptions, shadowParameters} from './parameters.ts';
export {type ShadowJob, Shadows} from './shadows.ts';
