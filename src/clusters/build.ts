import {MeshoptClusterizer} from 'meshoptimizer/clusterizer';
import {MeshoptSimplifier} from 'meshoptimizer/simplifier';
import {restoreCoverage} from './coverage.ts';
import {buildDag} from './dag.ts';
import {largestClusterWords} from './encode-cluster.ts';
import {type ClusterMesh, PAGE_WORDS} from './format.ts';
import {chooseGrid} from './grid.ts';
import {writePages} from './pages.ts';
import {quantize} from './quantize.ts';
import type {BuildOptions, SourceMesh} from './source-mesh.ts';

const MAX_GROUP_CLUSTERS = 24;

/** Resolves once meshoptimizer's WebAssembly has loaded. */
export const builderReady: Promise<unknown> = Promise.all([
  MeshoptClusterizer.ready,
  MeshoptSimplifier.ready
]);

/** `buildClusters`, for callers that have seen `builderReady` resolve. */
export function buildClustersNow(source: SourceMesh, options: BuildOptions = {}): ClusterMesh {
  const grid = chooseGrid(source, options.positionPrecision);
  const mesh = quantize(source, grid, options);
  const triangleCount = mesh.primitives.length;
  if (triangleCount === 0) {
    const nothing = {pages: [], dependencies: [], depth: 0, clusterCount: 0, levelCount: 0};
    return {...grid, ...nothing, triangleCount};
  }

  const clustersPerPage = Math.floor(PAGE_WORDS / largestClusterWords(mesh.vertices));
  const dag = buildDag(mesh, Math.min(MAX_GROUP_CLUSTERS, clustersPerPage));
  restoreCoverage(dag, mesh.vertices);
  const withPrimitiveIds = options.primitiveIds ?? true;
  return {
    ...grid,
    ...writePages(dag, {table: mesh.vertices, step: grid.step, withPrimitiveIds}),
    clusterCount: dag.groups.reduce((sum, {clusters}) => sum + clusters.length, 1),
    levelCount: 1 + (dag.root.source?.level ?? 0),
    triangleCount
  };
}

/**
 * Builds a mesh's cluster DAG and packs it into pages. The same input gives the same bytes.
 * A device does this by itself for the geometry that it draws.
 *
 * @example
 * const mesh = await buildClusters({positions, indices});
 * const coarse = selectCut(mesh, record => record.error * record.step > 0.01);
 * const {positions, indices} = decodeCluster(mesh, coarse[0]);
 */
export async function buildClusters(
  source: SourceMesh,
  options?: BuildOptions
): Promise<ClusterMesh> {
  await builderReady;
  return buildClustersNow(source, options);
}
