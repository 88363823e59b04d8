export {AMBIENT_OCCLUSION_REACH, ambientOcclusionParameters} from './ambient-occlusion.ts';
export {Lighting, type LightingJob, type LightingOptions} from './lighting.ts';
export {
  lightBindings,
  lightSource,
  surfaceLightingBindings,
  surfaceLightingSource
} from './source.ts';
