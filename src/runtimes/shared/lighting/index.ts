export {AMBIENT_OCCLUSION_REACH} from './ambient-occlusion.ts';
export {Lighting, type LightingJob, type LightingOptions} from './lighting.ts';
export {ambientOcclusionParameters} from './parameters.ts';
export {
  lightBindings,
  lightSource,
  skyBindings,
  skySource,
  surfaceLightingBindings,
  surfaceLightingSource
} from './source.ts';
