import {lightWgsl} from '../../../wgsl/common/light.ts';
import {constantsWgsl, type Source} from '../../gpu/index.ts';
import {bsdfSource} from '../materials/source.ts';
import {sceneSource} from '../scene/layouts.ts';
import {LIGHT_KINDS} from './layouts.ts';

/** Evaluates lights and the BSDF. */
export const shadingSource: Source = [
  sceneSource,
  constantsWgsl('LIGHT', LIGHT_KINDS),
  bsdfSource,
  lightWgsl
];
