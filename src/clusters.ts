// `lumanari/clusters`: building and reading cluster meshes without a GPU.

export {buildClusters} from './clusters/build.ts';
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
export type {BuildOptions, SourceMesh} from './clusters/source-mesh.ts';
export {TILE_SIZE, type TiledImage} from './clusters/streamed.ts';
