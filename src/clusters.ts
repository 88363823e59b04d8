// `lumanari/clusters`: building and reading cluster meshes without a GPU.

export {type BuildOptions, buildClusters} from './building/build-clusters.ts';
export {
  type DecodedCluster,
  decodeCluster,
  type PlacedRecord,
  readChildren,
  readRoot,
  selectCut
} from './clusters/decode.ts';
export {
  type ClusterMesh,
  MAX_CLUSTER_TRIANGLES,
  MAX_CLUSTER_VERTICES,
  PAGE_WORDS,
  type RecordValues
} from './clusters/format.ts';
export {type ImageTexels, tileCountOf, tileImage} from './clusters/image-tiles.ts';
export type {SourceMesh} from './clusters/source-mesh.ts';
export {type StreamedMesh, TILE_SIZE, type TiledImage} from './clusters/streamed.ts';
export type {ClusterStream} from './files/cluster-stream.ts';
export {FORMAT_VERSION, isClusterFile} from './files/container/header.ts';
export type {ImageOptions} from './files/encode-image.ts';
export {ClusterFileError, type ClusterFileErrorCode} from './files/errors.ts';
export {
  type ClusterModel,
  isModelSampler,
  type ModelInstance,
  type ModelMaterial,
  type ModelSampler,
  type ModelSurface,
  type PlainParameter
} from './files/model.ts';
export {
  type ClusterFile,
  type OpenOptions,
  openClusters,
  streamClusters
} from './files/open.ts';
export type {ByteSource} from './files/sources/byte-source.ts';
export type {ClusterSource} from './files/sources/parts.ts';
export {
  type ClusterContent,
  encodeClusters,
  type PartInfo,
  type PartSink,
  saveClusters,
  type WriteOptions,
  type WriteProgress,
  type WriteSummary,
  writeClusters
} from './files/write.ts';
