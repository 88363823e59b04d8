// The stages that runtimes compose.

export {screenTriangleWgsl} from '../../wgsl/clusters/screen-triangle.ts';
export {
  type ClusterDraw,
  type ClusterOptions,
  ClusterPipeline,
  type ClusterReport,
  type VisibleClusters
} from './clusters/cluster-pipeline.ts';
export {ClusterTarget} from './clusters/cluster-target.ts';
export {visibleClusterBindings, visibleClusterSource} from './clusters/layouts.ts';
export {ClusterRasterizer, MAX_SOFTWARE_LIMIT, type RasterOutput} from './clusters/rasterizer.ts';
export {mapChannel, pickPixel, type RenderedFrame} from './g-buffer/channels.ts';
export * from './g-buffer/g-buffer.ts';
export {clusterSource, poolBindings} from './geometry/cluster-source.ts';
export type {PageStreamer} from './geometry/page-streamer.ts';
export {Lighting} from './lighting/lighting.ts';
export {type PresentationOptions, Presenter} from './presentation/presenter.ts';
export {materialSource, sceneBindings, sceneSource, shadingSource} from './scene/layouts.ts';
export {SceneCache} from './scene/scene-cache.ts';
export type {SceneTables} from './scene/scene-tables.ts';
export type {Budgets} from './scene/shared-budgets.ts';
export {type TextureStore, textureBindings} from './textures/texture-store.ts';
export {TileRequests, tileRequestBindings} from './textures/tile-requests.ts';
export {type View, viewOf} from './view/view.ts';
export {ViewBuffer, viewBindings, viewSource} from './view/view-buffer.ts';
