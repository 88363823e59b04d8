import {Layout} from '../../gpu/index.ts';

export const LIGHT_KINDS = ['directional', 'point', 'spot'];

export const LIGHT = new Layout('Light', {
  positionHigh: 'vec3f',
  kind: 'u32',
  positionLow: 'vec3f',
  radius: 'f32',
  direction: 'vec3f',
  outerCosine: 'f32',
  emission: 'vec3f',
  innerCosine: 'f32'
});
