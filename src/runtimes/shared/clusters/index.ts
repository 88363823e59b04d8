export {screenTriangleWgsl} from '../../../wgsl/clusters/screen-triangle.ts';
export {
  type ClusterDraw,
  type ClusterOptions,
  ClusterPipeline,
  type ClusterReport,
  type VisibleClusters
} from './cluster-pipeline.ts';
export {ClusterTarget} from './cluster-target.ts';
export {ITEM, SETTINGS, visibleClusterBindings, visibleClusterSource} from './layouts.ts';
export {ClusterRasterizer, MAX_SOFTWARE_LIMIT, type RasterOutput} from './rasterizer.ts';
