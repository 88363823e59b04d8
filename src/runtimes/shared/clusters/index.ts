export {screenTriangleWgsl} from '../../../wgsl/clusters/screen-triangle.ts';
export {vastTriangleWgsl} from '../../../wgsl/clusters/vast-triangle.ts';
export {visibilityWgsl} from '../../../wgsl/clusters/visibility.ts';
export {
  type ClusterDraw,
  ClusterPipeline,
  type ClusterReport,
  type VisibleClusters
} from './cluster-pipeline.ts';
export {ClusterTarget} from './cluster-target.ts';
export {
  ITEM,
  SETTINGS,
  type SurfaceSet,
  visibleClusterBindings,
  visibleClusterSource
} from './layouts.ts';
export {MAX_SOFTWARE_LIMIT} from './limits.ts';
export {PATCH_SIDE, type PatchJob, PatchRenderer, patchSource} from './patch-renderer.ts';
export {ClusterRasterizer, type RasterOutput} from './rasterizer.ts';
export type {ClusterOptions} from './selection.ts';
