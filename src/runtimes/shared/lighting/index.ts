export {AMBIENT_OCCLUSION_REACH, occlusionBindings, occlusionSource} from './ambient-occlusion.ts';
export {type LayerShading, Lighting, type LightingJob, type LightingOptions} from './lighting.ts';
export {ambientOcclusionParameters} from './parameters.ts';
export {
  lightBindings,
  lightSource,
  skyBindings,
  skySource,
  surfaceLightingBindings,
  surfaceLightingSource
} from './source.ts';
