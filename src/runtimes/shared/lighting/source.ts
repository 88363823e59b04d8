import {lightWgsl} from '../../../wgsl/common/light.ts';
import {environmentWgsl} from '../../../wgsl/lighting/environment.ts';
import {hitLightsWgsl} from '../../../wgsl/lighting/hit-lights.ts';
import {lightTreeWgsl} from '../../../wgsl/lighting/light-tree.ts';
import {sampleLightsWgsl} from '../../../wgsl/lighting/sample-lights.ts';
import {shapesWgsl} from '../../../wgsl/lighting/shapes.ts';
import {constantsWgsl, loaderWgsl, type Source} from '../../gpu/index.ts';
import {bsdfSource} from '../materials/source.ts';
import {sceneSource} from '../scene/layouts.ts';
import {environmentBindings, STORE_SIDE} from './environment-store.ts';
import {ENVIRONMENT, LIGHT_KINDS, LIGHT_NODE, LIGHT_SUMMARY} from './layouts.ts';

/** Their resources are `scene.lights.resources`. */
export const lightBindings = environmentBindings;

/** Reads lights as points, with the scene's bindings alone. */
export const lightTableSource: Source = [
  sceneSource,
  constantsWgsl('LIGHT', LIGHT_KINDS),
  [LIGHT_SUMMARY, LIGHT_NODE].map(layout => loaderWgsl(layout, 'tables')),
  lightWgsl
];

/** Picks, samples and hits lights. Needs `lightBindings` and the scene's features too. */
export const lightSource: Source = [
  lightTableSource,
  loaderWgsl(ENVIRONMENT, 'tables'),
  constantsWgsl('', {storeSide: STORE_SIDE}),
  shapesWgsl,
  environmentWgsl,
  lightTreeWgsl,
  sampleLightsWgsl,
  hitLightsWgsl
];

/** Evaluates lights and the BSDF. */
export const shadingSource: Source = [lightTableSource, bsdfSource];
